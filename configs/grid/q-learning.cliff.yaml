version: 1
alpha: 0.5
gamma: 1
