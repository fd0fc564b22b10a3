version: 1
seconds: 2
epsilon: 0.2
alpha: 0.01
gamma: 0.3
games: 16
