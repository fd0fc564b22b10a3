import random

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image
from sgfmill import sgf, sgf_moves

import qscope
from game.errors import QscopeError

TREE = (
    "(;SZ[9]HA[2]AB[cc][gg]C[root];W[ee]C[a\\]b\\\\](;B[de](;W[dd])(;W[df]C[deep]))"
    "(;AE[cc]AW[aa:bb]PL[W]C[edit];W[hh];W[hi])(;B[];W[tt];B[ia]))"
)


@pytest.fixture
def read(tmp_path):
    def read(content, number=1):
        path = tmp_path / "game.SGF"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return qscope.load_replay(path, number)

    return read


def stones(replay):
    board = replay.positions[-1].board
    return int(np.sum(board == 1)), int(np.sum(board == 2))


def every_line(replay):
    lines = map(replay.variation, range(len(replay.variations) + 1))
    return [(v.moves, v.comments, [(str(p), p.to_move) for p in v.positions]) for v in lines]


@pytest.mark.parametrize(
    ("content", "moves", "counts"),
    [
        ("mail (text)\r\n( ; SiZe[9] Black[aa] ; White[ii] )", ["a9", "j1"], (1, 1)),
        (
            "(;SZ[9];B[aa]" + "(;W[](;B[tt]" * 300 + "))" * 300 + ")",
            ["a9"] + ["pass"] * 600,
            (1, 0),
        ),
        ("(;SZ[5]AW[ba][ab];B[aa])", ["a5"], (0, 2)),  # suicide
        ("(;SZ[5]AB[ba][ab][bc]AW[ca][db][cc][bb];B[cb];W[bb])", ["c4", "b4"], (3, 4)),  # ko
        ("(;SZ[9]HA[3];W[aa])", ["a9"], (3, 1)),
        ("(;SZ[9]HA[2];B[aa];B[bb];W[cc])", ["a9", "b8", "c7"], (2, 1)),
        ("(;GM[11]SZ[5];B[b1];W[SWAP];W[c3])", ["b1", "swap", "c3"], (1, 1)),
        ("(;GM[11]SZ[5];B[b1];W[swap];B[b1])", ["b1", "swap", "b1"], (1, 1)),
        ("(;GM[11]SZ[5];B[B1];W[swap-pieces];B[resign])", ["b1", "swap"], (0, 1)),
        ("(;GM[2]AB[e4][d5]AW[d4][e5]PL[B];B[d3];W[cc])", ["d3", "c3"], (3, 3)),
        ("(;GM[2]AE[a1:h8]AB[a1][a3]AW[b1][b3];B[c1];B[c3])", ["c1", "pass", "c3"], (6, 0)),
        ("(;GM[4]SZ[9]AB[aa:ea];W[ii])", ["j1"], (5, 1)),
    ],
    ids=range(12),
)
def test_each_kind_of_record_gives_its_board_and_survives_export(
    read, tmp_path, content, moves, counts
):
    replay = read(content)
    assert (replay.moves, stones(replay)) == (moves, counts)
    qscope.export_replay(replay, tmp_path / "again.sgf")
    assert every_line(qscope.load_replay(tmp_path / "again.sgf")) == every_line(replay)


@pytest.mark.parametrize(
    ("written", "komi"),
    [("375", 7.5), ("650", 6.5), ("2.75", 5.5), ("6,5", 6.5), ("", 0), ("-1.5", -1.5)],
)
def test_komi_as_servers_write_it(read, written, komi):
    assert read(f"(;KM[{written}])").game.rules.komi == komi


@pytest.mark.parametrize(
    ("name", "encoding", "declared"),
    [
        ("表ゾ十", "shift_jis", True),
        ("柯洁", "gb2312", True),
        ("本因坊秀策の能", "shift_jis", False),
        ("José", "utf-16", False),
        ("이세돌", "utf-8-sig", False),
    ],
)
def test_names_in_any_character_set(read, name, encoding, declared):
    replay = read(f"(;PB[{name}]{f'CA[{encoding}]' * declared};B[aa];W[bb])".encode(encoding))
    assert replay.players[0] == name and replay.moves == ["a19", "b18"]


@pytest.mark.parametrize("suffix", ["sgf", "json"])
def test_variations_setup_and_comments_survive(read, tmp_path, suffix):
    replay = read(TREE)
    assert [replay.variation(n).moves for n in range(4)] == [
        ["e5", "d5", "d6"],
        ["e5", "h2", "h1"],
        ["e5", "pass", "pass", "j9"],
        ["e5", "d5", "d4"],
    ]
    assert stones(replay.variation(1)) == (1, 7) and replay.comments[1] == "a]b\\"
    assert replay.branches(3) == {1: [(0, "d5"), (1, "h2"), (2, "pass")], 2: [(0, "d6"), (3, "d4")]}
    qscope.export_replay(replay, tmp_path / f"again.{suffix}")
    assert every_line(qscope.load_replay(tmp_path / f"again.{suffix}")) == every_line(replay)


def test_a_variation_has_its_own_setup_and_comment(read):
    other = read("(;SZ[9]C[both](;AW[aa];B[cc])(;AW[bb]C[own];B[dd]))").variation(1)
    assert other.positions[0].board[:2, :2].tolist() == [[0, 0], [0, 2]]
    assert other.comments == {0: "both\n\nown"}


def test_a_collection_is_read_by_number(read):
    assert read("(;B[aa]) and (;SZ[9];B[bb])", 2).moves == ["b8"]
    with pytest.raises(QscopeError, match="from 1 to 2"):
        read("(;)(;)", 3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("(;B[aa];W[bb]", "unexpected end"),
        ("(;B[aa];W[aa])", "move 2: a19 cannot be played: that point is taken"),
        ("(;SZ[9];B[jj])", "not a point"),
        ("(;SZ[9:13])", "not square"),
        ("(;SZ[25])", "from 5 to 19"),
        ("(;GM[3])", "is not Go"),
        ("(;B[aa]W[bb])", "two moves"),
        ("(;SZ[5];B[aa](;W[bb])(;W[cc];B[zz]))", "at move 3 of a variation, 'zz'"),
        ("(;CA[rot13])", "character set"),
        ("(;SZ[5]" + ";B[];W[]" * 200 + ")", "move 251"),
        ("(;SZ[5]" + ";B[];W[]" * 125 + ";PL[B];B[];W[]" * 99 + ")", "move 251"),
        ("(;CA[cp1252]C[能];B[aa])".encode("shift_jis"), "runs into its moves"),
        ("(" + ";AB[aa:ss]" * 3000 + ")", "more than the limit"),
        ("(;C[" + "x" * 2**22 + "])", "larger than the limit"),
    ],
    ids=range(14),
)
def test_a_bad_record_is_refused_with_its_cause(read, content, message):
    with pytest.raises(QscopeError, match=message):
        read(content)


def test_a_mangled_record_is_refused_or_else_survives_export(read, tmp_path):
    rng, opened = random.Random(0), 0
    pieces = [
        *"()[];:\\",
        "B[ab]",
        ";W[swap]",
        "AB[cc]",
        "PL[B]",
        "GM[11]",
        "GM[2]",
        "é",
        ";",
        "(;)",
        "",
    ]
    for _ in range(600):
        text = TREE
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(pieces) + text[at + rng.choice((0, 0, 1, 5)) :]
        try:
            replay = read(text)
            lines = every_line(replay)
        except QscopeError as error:
            assert "\n" not in str(error)
            continue
        opened += 1
        qscope.export_replay(replay, tmp_path / "again.sgf", overwrite=True)
        again = every_line(qscope.load_replay(tmp_path / "again.sgf"))
        assert sorted(line[::2] for line in again) == sorted(line[::2] for line in lines), text
    assert opened > 50


@pytest.mark.parametrize("name", ["go:7,handicap=2", "gomoku:7", "hex:3,swap=1", "othello:6"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=6)
@given(seed=st.integers(0, 10**6))
def test_our_games_read_back_from_sgf(name, seed, tmp_path):
    folder = tmp_path / str(seed)
    qscope.play_match(name, "random", "random", games=1, seed=seed, record=folder)
    replay, path = qscope.load_replay(next(folder.glob("*.json"))), folder / "game.sgf"
    qscope.export_replay(replay, path, overwrite=True)
    again, board = qscope.load_replay(path), replay.positions[-1].board
    assert again.moves == replay.moves and (again.positions[-1].board == board).all()
    if name.startswith("go:"):
        theirs, moves = sgf_moves.get_setup_and_moves(sgf.Sgf_game.from_bytes(path.read_bytes()))
        for colour, point in moves:
            point and theirs.play(*point, colour)
        assert len(theirs.list_occupied_points()) == np.count_nonzero(board)


@pytest.mark.parametrize("name", ["tictactoe", "rps:3", "grid:walk"])
def test_pictures_have_a_frame_a_move_and_values_only_if_wanted(name, tmp_path):
    qscope.play_match(name, "champion", "champion", games=1, seed=0, record=tmp_path)
    replay = qscope.load_replay(next(tmp_path.glob("*.json")))
    qscope.export_replay(replay, tmp_path / "a.gif")
    assert Image.open(tmp_path / "a.gif").n_frames == len(replay.positions)
    for overlay in ("q", "none"):
        qscope.export_replay(replay, tmp_path / f"{overlay}.png", overlay=overlay, move=1)
    assert (tmp_path / "q.png").read_bytes() != (tmp_path / "none.png").read_bytes()
    with pytest.raises(QscopeError, match="already exists"):
        qscope.export_replay(replay, tmp_path / "a.gif")
    with pytest.raises(QscopeError, match="SGF is for"):
        qscope.export_replay(replay, tmp_path / "a.sgf")
