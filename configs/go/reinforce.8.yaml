version: 1
games: 32
gamma: 0.98
