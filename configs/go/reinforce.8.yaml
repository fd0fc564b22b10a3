version: 1
games: 32
gamma: 0.98
entropy: 0.005
