version: 1
games: 32
horizon: 32
batch: 128
lam: 0.95
gamma: 0.98
