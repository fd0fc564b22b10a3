"""A learner of your own. As it stands, it is Q-learning.

    qscope check THIS_FILE.py
    qscope learn tictactoe THIS_FILE.py      it starts again each time you save

Q[state][move] is a value, 0 until you change it. A step has:

    state, move, reward      what was done, and what the mover got for it
    next_state, next_moves   where it led, and the moves allowed there
    next_move                the one that will be played there: Sarsa's a′
    done                     the game is over, so there are no next moves
    opponent_next            the next state is the opponent's, and so are its values
    epsilon                  the chance of a move at random
"""

METHOD = "q-learning"  # what `qscope check` expects; or "sarsa", "expected-sarsa", "other"


def update(Q, step, alpha, gamma):
    ahead = 0.0
    if not step.done:
        ahead = max(Q[step.next_state][move] for move in step.next_moves)
    if step.opponent_next:
        ahead = -ahead
    target = step.reward + gamma * ahead
    Q[step.state][step.move] += alpha * (target - Q[step.state][step.move])
