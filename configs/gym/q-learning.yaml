version: 1
seconds: 10
epsilon: 0.1
alpha: 0.1
gamma: 0.99
games: 64
