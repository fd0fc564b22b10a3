version: 1
seconds: 10
entropy: 0.2
opening: 5
games: 512
decay_steps: 1000000
