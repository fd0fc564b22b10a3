version: 1
seconds: 15
epsilon: 0.1
alpha: 0.5
margin: 0.5
