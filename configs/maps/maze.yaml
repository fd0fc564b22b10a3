# The maze of Sutton and Barto's Dyna example.
version: 1
name: Maze
map: |
  .......#G
  ..#....#.
  S.#....#.
  ..#......
  .....#...
  .........
rewards: {floor: 0, goal: 1}
