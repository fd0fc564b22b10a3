version: 1
games: 8
batch: 512
gamma: 0.99
entropy: 0.05
