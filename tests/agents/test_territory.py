import numpy as np
import pytest
import torch

import qscope
from agents import threads
from agents.deep import networked
from agents.deep.descent import orthogonal
from agents.territory import sight
from agents.territory.steps import outlook_returns


def test_returns_change_sides_and_stop_where_a_game_does():
    ahead = np.array([0.2, -0.4, 1.0, 0.3], np.float32)[:, None, None].repeat(2, axis=2)
    signs = np.array([[-1], [-1], [0], [-1]], np.float32)
    assert outlook_returns(ahead, signs, 1, 0.5)[:, 0, 0] == pytest.approx([0.45, -0.7, 1, 0.3])
    assert outlook_returns(ahead, signs, 0.5, 0)[0, 0] == pytest.approx([0.2, 0.1])


def test_its_planes_agree_with_the_rules():
    game, rng = qscope.make_game("go:5"), np.random.default_rng(0)
    position, room = game.start(), sight.make_room(game)
    planes = np.zeros((1, 25, sight.PLANES), np.uint8)
    for _ in range(120):
        position = game.start() if position.is_over else position
        sight.see_all(game.rules, position.state[None], room, planes)
        assert (sight.allowed_moves(planes) == game.move_mask(position.state[None], True)).all()
        board = np.pad(position.board, 1, constant_values=3)
        for cell in np.flatnonzero(position.board):
            places = [np.add(divmod(stone, 5), 1) for stone in game.group(position, cell)]
            near = {tuple(p + way) for p in places for way in ((0, 1), (1, 0), (0, -1), (-1, 0))}
            liberties = sum(board[place] == 0 for place in near)
            side = int(position.board.flat[cell] != 1 + position.to_move)
            seen = planes[0, cell, sight.FEW + side : sight.AFTER : 2]
            assert seen.tolist() == [liberties == count for count in (1, 2, 3)]
        position = position.play(str(rng.choice(position.legal_moves())))


@pytest.mark.parametrize("method", ["territory-td", "dqn"])
def test_a_network_goes_on_learning_on_a_larger_board(method, tmp_path):
    small = {"games": 8, "blocks": 1, "filters": 8}
    qscope.train("go:5", method, steps=300, seed=0, **small).save(tmp_path / "a.safetensors")
    before = qscope.load_agent(tmp_path / "a.safetensors")._player.pack()
    moved = qscope.load_agent(tmp_path / "a.safetensors", "go:7")._player.pack()
    assert (before["network.stem.weight"] == moved["network.stem.weight"]).all()
    grown = qscope.train("go:7", method, steps=300, resume=tmp_path / "a.safetensors")
    assert (grown.steps, grown.game.name) == (600, "go:7")
    assert (grown._player.pack()["network.stem.weight"] != moved["network.stem.weight"]).any()


def test_muons_step_has_singular_values_near_one():
    matrix = torch.randn(1, 8, 30, generator=torch.Generator().manual_seed(0))
    values = torch.linalg.svdvals(orthogonal(matrix * torch.logspace(0, 1.5, 8)[:, None]))
    assert values.min() > 0.6 and values.max() < 1.3


@pytest.mark.parametrize(("resume", "wanted"), [("champion", True), (None, False)])
def test_a_gpu_is_wanted_only_for_large_batches(resume, wanted):
    agent = qscope.train("go:9", "territory-td", steps=0, device="cpu", resume=resume)
    assert agent._player._suits_a_gpu() == wanted


@pytest.mark.parametrize("method", ["territory-td", "dqn"])
def test_sharing_the_games_among_cores_changes_nothing(method, monkeypatch):
    def learned():
        small = {"games": 11, "blocks": 1, "filters": 8}
        return qscope.train("go:5", method, steps=600, seed=0, **small)._player.pack()

    alone, helpers = learned(), []
    monkeypatch.setattr(networked, "WORTH_A_THREAD", 50)
    monkeypatch.setattr(networked.Networked, "_free_cores", 3)
    monkeypatch.setattr(threads, "pool", lambda n, real=threads.pool: helpers.append(n) or real(n))
    shared = learned()
    assert helpers
    assert all(np.array_equal(alone[name], shared[name]) for name in alone)
