version: 1
alpha: 0.5
gamma: 0.95
epsilon: 0.2
