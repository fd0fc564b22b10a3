"""Build hook: the wheel installs one package, `qscope`, with the other folders nested inside it.

Students have a `game.py` or `agents.py` of their own, so neither may be a top-level name.
"""

import re
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NESTED = ("game", "agents", "assets", "configs")
SIBLING_IMPORT = re.compile(rb"^(\s*from )(game|agents)\b", re.MULTILINE)


class NestPackages(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.staging = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        for folder in ("qscope", *NESTED):
            for source in Path(self.root, folder).rglob("*"):
                if source.is_dir() or "__pycache__" in source.parts:
                    continue
                relative = source.relative_to(self.root)
                inside = Path("qscope", relative) if folder in NESTED else relative
                content = source.read_bytes()
                if source.suffix == ".py":
                    content = SIBLING_IMPORT.sub(rb"\1qscope.\2", content)
                copy = Path(self.staging.name, inside)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(content)
                build_data["force_include"][str(copy)] = inside.as_posix()

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.staging.cleanup()
