version: 1
entropy: 0.12
kl: 0.05
q_weight: 30
lam: 0.65
opening: 6
