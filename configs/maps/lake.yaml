# The same as Gymnasium's slippery FrozenLake 4×4.
version: 1
name: Frozen lake
map: |
  S...
  .H.H
  ...H
  H..G
rewards: {floor: 0, goal: 1, hole: 0}
slip: 2/3
