version: 1
seconds: 2
epsilon: 0.1
alpha: 0.3
gamma: 0.99
games: 1
