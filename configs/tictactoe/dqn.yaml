version: 1
seconds: 15
epsilon: 0.25
gamma: 0.97
lam: 0.3
opening: 5
horizon: 8
decay_steps: 1000000
