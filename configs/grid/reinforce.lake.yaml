version: 1
entropy: 0.05
gamma: 0.97
