import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_is_one_package_that_works_among_decoys(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    assert {path.name.split("-")[0] for path in (tmp_path / "site").iterdir()} == {"qscope"}

    work = tmp_path / "work"
    work.mkdir()
    for name in ("game", "agents", "assets", "configs"):
        (work / f"{name}.py").write_text(f"raise SystemExit('the decoy {name} was imported')")
    script = """
import qscope.cli, qscope.ui.window
assert "site" in qscope.__file__
window = qscope.ui.window.Window()
window.start_play(qscope.make_game("rps"), "random")
while not window.play.view and not window.play.failure:
    window.update()
window.draw()
window.close()
assert window.play.view
qscope.cli.main("train rps q-learning --steps 0 --json".split())
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=work, env=environment, timeout=120
    )
    assert json.loads(output)["agent"] == "rps-q-learning"
