version: 1
games: 32
batch: 64
blocks: 3
looks: 4
