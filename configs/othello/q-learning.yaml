version: 1
seconds: 15
epsilon: 0.15
alpha: 0.5
gamma: 0.98
