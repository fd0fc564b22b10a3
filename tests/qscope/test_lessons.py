"""Lesson files, the results of the shipped ones, and their export."""

import csv
from dataclasses import replace

import numpy as np
import pygame
import pytest

from game.errors import QscopeError
from qscope.cli import main
from qscope.formats.lesson_file import find_lesson, lesson_paths, read_lesson
from qscope.lab.lessons.experiment import Experiment, run_lesson
from qscope.render.figures import lesson_picture

MINE = """title: Mine
settings: {epsilon: 0.1}
figures:
- title: "=1+1"
  show: return
  game: grid:cliff
  episodes: 20
  seeds: 3
  runs:
  - {label: "@one", learner: sarsa}
"""


def figure(name, number, **changes):
    lesson = read_lesson(find_lesson(name))
    shorter = replace(lesson, figures=[replace(lesson.figures[number], **changes)])
    experiment = Experiment(shorter, 0, {}, 0)
    list(experiment.work())
    return experiment.outcome()


def means(name, number, **changes):
    return {series.label: series.mean for series in figure(name, number, **changes).drawing.series}


@pytest.mark.parametrize("number", range(12))
def test_every_shipped_lesson_runs_and_draws(number):
    lesson = read_lesson(lesson_paths()[number])
    brief = [
        replace(f, seeds=min(2, f.seeds), budget=min(f.budget, 2000), points=4)
        for f in lesson.figures
    ]
    lesson = replace(lesson, figures=brief)
    outcomes = run_lesson(lesson, {}, 0)
    assert (
        lesson.text and lesson.tries and lesson_picture(lesson, outcomes, {}).startswith(b"\x89PNG")
    )
    for outcome in outcomes:
        assert outcome.progress == 1 and any(np.isfinite(row[2]) for row in outcome.drawing.rows())


def test_the_tabular_lessons_show_what_they_say():
    td, *monte_carlo = means("monte-carlo", 0, seeds=20).values()
    assert td[-1] < 0.7 * min(curve[-1] for curve in monte_carlo)
    ways = means("exploration", 0, seeds=10)
    assert ways.pop("ε-greedy")[-1] < 0.3 and min(curve[-1] for curve in ways.values()) > 0.9
    bias, variance = means("n-step", 0, seeds=5).values()
    assert bias[0] > 10 * bias[-1] and variance[-1] > 10 * variance[0]
    views = means("lambda", 0, seeds=5)
    assert views["Forward"] == pytest.approx(views["Backward"], abs=1e-4)
    plot = figure("lambda", 2).drawing
    (likelihood,) = plot.series
    assert likelihood.x[likelihood.mean.argmax()] == pytest.approx(plot.mark[0], abs=0.01)


def test_exactly_the_cells_without_a_guarantee_diverge():
    outcomes = [figure("convergence", number, seeds=1) for number in range(9)]
    assert ["diverged" in outcome.warning for outcome in outcomes] == [False] * 5 + [True] * 4
    assert all(outcome.drawing.series[0].mean[-1] < 0.03 for outcome in outcomes[:3])


def test_the_regularised_policy_settles_on_thirds_and_the_greedy_one_never():
    runs = read_lesson(find_lesson("rps")).figures[1].runs[:2]
    greedy, regular = (curve[-10:].mean() for curve in means("rps", 1, seeds=1, runs=runs).values())
    assert greedy == 1 and regular < 0.05


def test_export_writes_a_picture_and_a_table_and_replaces_nothing(tmp_path, capsys):
    (tmp_path / "mine.yaml").write_text(MINE)
    for _ in range(2):
        with pytest.raises(SystemExit) as exit:
            main(["lesson", str(tmp_path / "mine.yaml"), "--export", str(tmp_path / "out")])
        assert not exit.value.code
    names = sorted(path.name for path in (tmp_path / "out").iterdir())
    assert names == ["mine-2.csv", "mine-2.png", "mine.csv", "mine.png"]
    assert pygame.image.load(tmp_path / "out" / "mine.png").get_width() > 1000
    text = (tmp_path / "out" / "mine.csv").read_text("utf-8-sig")
    assert text == (tmp_path / "out" / "mine-2.csv").read_text("utf-8-sig")
    first, *rest = csv.DictReader(text.splitlines())
    assert (first["title"], first["series"], len(rest)) == ("'=1+1", "'@one", 19)
    assert float(rest[-1]["low"]) < float(rest[-1]["mean"]) < float(rest[-1]["high"])


def test_a_learner_that_diverges_is_named_and_leaves_a_gap(tmp_path):
    wild = "sarsa-lambda, lam: 1, alpha: 1, decay_steps: 0"
    (tmp_path / "a.yaml").write_text(MINE.replace("sarsa", wild).replace("20", "500"))
    (outcome,) = run_lesson(read_lesson(tmp_path / "a.yaml"), {}, 0)
    assert "@one diverged" in outcome.warning and np.isnan(outcome.drawing.series[0].mean[-1])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seeds: 3", "seed: 3", "line 8: Unknown figure entry 'seed'. Did you mean 'seeds'"),
        ("seeds: 3", "seeds: 1e9", "line 8: seeds must be a whole number from 1 to 1,000"),
        ("sarsa}", "sarsa, alpa: 1}", "line 10: Unknown setting 'alpa'"),
        ("sarsa}", "sarsa, alpha: 7}", "line 10: The setting alpha must be"),
        ("{epsilon", "{epsilom", "line 2: .* Did you mean 'epsilon'"),
        ("sarsa}", "sarsa, alpha: 1}\n  vary: {alpha: [0.1]}", "the figure varies alpha"),
        ("title: Mine", "title: Lecture 3: TD", "line 1: .* in quotes"),
        ("show: return", "show: simplex", "line 10: this run cannot show simplex"),
        ("grid:cliff", "gym:os:system", "line 6: A gym: environment"),
        ("  episodes: 20\n", "", "line 4: give a figure either steps or episodes"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, message, tmp_path):
    (tmp_path / "bad.yaml").write_text(MINE.replace(old, new))
    with pytest.raises(QscopeError, match=message):
        run_lesson(read_lesson(tmp_path / "bad.yaml"), {}, 0)
