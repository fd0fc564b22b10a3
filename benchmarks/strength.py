"""How strong each learner is after its stated time, by self-play with its preset.

    python benchmarks/strength.py [SEEDS]

Each row also gives the same agent untrained, and its score against a search, because beating a
random player can take very little: in Go, sparing one's own eyes nearly does it.
"""

import random
import sys
from functools import cache

import qscope

TICTACTOE = qscope.make_game("tictactoe")
POSITIONS = {}


def key_of(position):
    key = position.board.tobytes()
    POSITIONS[key] = position
    return key


@cache
def true_value(key):
    """The first player's result under perfect play."""
    position = POSITIONS[key]
    if position.is_over:
        return position.returns[0]
    values = [true_value(key_of(position.play(move))) for move in position.legal_moves()]
    return (max, min)[position.to_move](values)


def losses_to_perfect_play(agent, games=2000):
    """Perfect play picks at random among the optimal moves."""
    rng, lost = random.Random(0), 0
    for number in range(games):
        position, seat = TICTACTOE.start(), number % 2
        while not position.is_over:
            if position.to_move == seat:
                position = position.play(agent.choose(position))
            else:
                value = true_value(key_of(position))
                after = [position.play(move) for move in position.legal_moves()]
                position = rng.choice([p for p in after if true_value(key_of(p)) == value])
        lost += position.returns[seat] < 0
    return f"loses {lost / games:.2%} to perfect play"


def losing_lines(agent):
    """Every line that an opponent can play, and every move that the agent might."""

    @cache
    def count(key, seat):
        position = POSITIONS[key]
        if position.is_over:
            return int(position.returns[seat] < 0)
        moves = position.legal_moves()
        if position.to_move == seat:
            moves = [move for move, value in agent.analyze(position).items() if value.probability]
        return sum(count(key_of(position.play(move)), seat) for move in moves)

    return f"{sum(count(key_of(TICTACTOE.start()), seat) for seat in (0, 1)):,} lines beat it"


def against_random_and_search(agent):
    result = qscope.play_match(agent.game, agent, "random", games=1000, seed=0)
    search = qscope.play_match(agent.game, agent, "mcts:300", games=400, seed=0)
    return (
        f"wins {result.wins / result.games:.1%} against random, "
        f"scores {search.score:.1%} against mcts:300"
    )


ROWS = [
    ("tictactoe", "q-learning", 1, losing_lines),
    ("tictactoe", "dqn", 20, losses_to_perfect_play),
    ("connect4", "dqn", 60, against_random_and_search),
    ("connect4", "reinforce", 60, against_random_and_search),
    ("go:5", "dqn", 60, against_random_and_search),
    ("go:5", "reinforce", 60, against_random_and_search),
]

if __name__ == "__main__":
    for game, learner, seconds, judge in ROWS:
        print(
            f"{game} {learner}\n  at 0 s: {judge(qscope.train(game, learner, steps=0, seed=100))}"
        )
        for seed in range(100, 100 + int(sys.argv[1] if sys.argv[1:] else 3)):
            agent = qscope.train(game, learner, seconds=seconds, seed=seed)
            print(f"  {seconds} s, {agent.steps:,} moves: {judge(agent)}", flush=True)
