version: 1
seconds: 3
epsilon: 0.3
alpha: 0.5
gamma: 0.95
