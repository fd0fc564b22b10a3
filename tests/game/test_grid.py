import random
from collections import Counter

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qscope
from game.errors import QscopeError
from game.grid import Grid
from game.grid_map import DEFAULT_REWARDS, GridMap, read_map
from game.position import Position
from game.registry import make_game


def transitions(game, cell, move):
    found = Counter()
    for chance, after, reward in Position(game, game.every_state()[cell]).outcomes(move):
        found[after.last_cell, reward, after.is_over] += chance
    return found


def standing_cells(game):
    return [cell for cell, kind in enumerate(game.plan.cells) if kind in ".S"]


@pytest.mark.parametrize(
    ("ours", "theirs", "actions"),
    [
        ("grid:cliff", "CliffWalking-v1", "up right down left"),
        ("grid:lake", "FrozenLake-v1", "left down right up"),
    ],
)
def test_every_transition_matches_gymnasium(ours, theirs, actions):
    game, env = make_game(ours), gymnasium.make(theirs)
    assert game.start().last_cell == env.reset(seed=0)[0]
    for cell in standing_cells(game):
        for action, move in enumerate(actions.split()):
            expected = Counter()
            for chance, *outcome in env.unwrapped.P[cell][action]:
                expected[tuple(outcome)] += chance
            assert transitions(game, cell, move) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "gamma", "best"),
    [("cliff", 1, -13), ("windy", 1, -15), ("lake", 0.99, 0.5420), ("maze", 0.95, 0.95**13)],
)
def test_the_optimal_values_are_the_known_ones(name, gamma, best):
    game = make_game(f"grid:{name}")
    model = {
        c: [transitions(game, c, move) for move in game.move_names] for c in standing_cells(game)
    }
    value = np.zeros(game.state_count)
    for _ in range(400):
        for cell, moves in model.items():
            value[cell] = max(
                sum(p * (r + gamma * value[c]) for (c, r, _), p in m.items()) for m in moves
            )
    assert value[game.start().last_cell] == pytest.approx(best, abs=1e-4)


def test_slipping_follows_the_given_generator():
    start = Position(make_game("grid:lake"), make_game("grid:lake").every_state()[9])

    def landings(rng):
        return [start.play("down", rng=rng).last_cell for _ in range(3000)]

    assert landings(random.Random(1)) == landings(random.Random(1))
    shares = {cell: n / 3000 for cell, n in Counter(landings(np.random.default_rng(0))).items()}
    assert shares == pytest.approx({8: 1 / 3, 10: 1 / 3, 13: 1 / 3}, abs=0.03)


def test_a_wall_stops_the_wind_and_a_cells_own_reward_counts():
    text = (
        "map: |\n .#\n ..\n ..\n S.\nwind: [9, 0]\ncell_rewards: [{row: 2, column: 2, reward: 7}]"
    )
    after = Grid(read_map(text, "test", "test"), "test").start().play("right")
    assert (after.last_cell, after.returns) == (3, (7,))


def test_q_learning_finds_the_cliffs_edge_and_its_replays_keep_what_chance_did(tmp_path):
    agent = qscope.train("grid:cliff", "q-learning", steps=50_000, seed=0)
    assert qscope.play_match("grid:cliff", agent, "random", games=3).mean_returns[0] == -13
    result = qscope.play_match("grid:lake", "biased:down", "random", 150, seed=0, record=tmp_path)
    finals = [qscope.load_replay(path).positions[-1] for path in tmp_path.glob("*.json")]
    assert len(finals) == 300 and all(final.is_over for final in finals)
    assert sum(final.returns[0] for final in finals) == pytest.approx(
        150 * sum(result.mean_returns)
    )


@st.composite
def maps(draw):
    rows, columns = draw(st.integers(1, 5)), draw(st.integers(1, 5))
    cells = draw(st.text(".#GCH", min_size=rows * columns, max_size=rows * columns))
    name = " ".join(draw(st.text(max_size=12)).split()) or "map"
    wind = tuple(draw(st.lists(st.integers(-2, 2), min_size=columns, max_size=columns)))
    plan = GridMap(
        name, cells, columns, DEFAULT_REWARDS, {}, wind * any(wind), draw(st.floats(0, 1))
    )
    cell = st.integers(0, rows * columns - 1)
    return plan.painted(draw(cell), "S").rewarding(draw(cell), draw(st.floats(-1e6, 1e6)))


@given(plan=maps())
def test_a_map_reads_back_as_it_was_written(plan):
    assert read_map(plan.text().encode(), "test", "other") == plan


def test_a_map_as_people_type_it_reads_like_a_clean_one():
    clean = read_map("map: |\n  #S.\n  .#G\nslip: 0.5\nrewards: {floor: -0.001}", "a", "a")
    typed = "\ufeffMap: |\r\n    # s .  \r\n\r\n    . # g\r\n"
    typed += "SLIP: 1/2 \r\nRewards:\r\n  Floor: −1e-3\r\n"
    assert read_map(typed.encode(), "a", "a") == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("map: |\n  S..\n  ..", "line 3: this row has 2 cells"),
        ("name: x\nmap: |\n  S..\n\n  .?.", r"line 5: '\?' is not a kind of cell"),
        ("map: |\n  ...", "line 1: the map has no start"),
        ("map: |\n  S..\n  .S.", "line 3: this is a second start"),
        ("map:\n  S..\n  ..G", "write 'map: |'"),
        ("map: |\n  S.\n#.\n", "line 3"),
        ("slip: 0", "there is no map"),
        ("map: |\n  S\nslipp: 1", "line 3: Unknown map entry 'slipp'. Did you mean 'slip'"),
        ("map: |\n  S\nslip: 1/0", "line 3: slip must be a number from 0 to 1"),
        ("map: |\n  S.\nwind: [1]", "line 3: wind needs 2"),
        ("map: |\n  S\nrewards: {gaol: 1}", "Did you mean 'goal'"),
        ("map: |\n  S\ncell_rewards:\n- {row: 2, column: 1, reward: 1}", "line 4: row must be"),
        ("version: 2\nmap: |\n  S", "reads version 1"),
        ("map: |\n  S" + "." * 128, "limit of 128×128"),
        ("map: |\n  S\n" + "  .\n" * 128, "line 130: the map is larger"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_map_is_refused_with_its_line_and_cause(text, message):
    with pytest.raises(QscopeError, match=message):
        read_map(text, "my.yaml", "my")


def test_the_largest_map_is_learned_and_its_agent_needs_no_map_file(tmp_path):
    path = tmp_path / "Big Map.yaml"
    path.write_text(
        "rewards: {floor: -1}\nmap: |\n  S.G" + "." * 125 + "\n" + f"  {'.' * 128}\n" * 127
    )
    qscope.train(f"grid:{path}", "q-learning", steps=2_000_000, seed=0).save(tmp_path / "agent")
    path.unlink()
    agent = qscope.load_agent(tmp_path / "agent")
    assert agent.game.title == "Big Map" and agent.choose(agent.game.start()) == "right"
