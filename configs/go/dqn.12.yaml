version: 1
games: 32
horizon: 32
batch: 128
lam: 0.9
