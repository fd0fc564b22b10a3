"""Set Qscope up in `.venv`, then run it.

python tools/start.py          open the window
python tools/start.py test     run the tests; further arguments go to pytest
"""

import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def install(target: str, stamp: Path) -> None:
    """Install `target`, unless `stamp` shows that it was done for this very pyproject.toml."""
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up .venv. This happens once and takes a few minutes.", flush=True)
    venv.create(VENV, with_pip=True, symlinks=sys.platform != "win32")
    if subprocess.call([PYTHON, "-m", "pip", "install", "-e", target], cwd=ROOT):
        sys.exit("The installation failed; pip's reason is above.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        install(".[dev]", VENV / "installed-dev")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install(".", VENV / "installed")
    return subprocess.call([PYTHON, ROOT / "main.py", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
