"""Puts the packages into a wheel or, for `uv run` and `pip install -e`, the path of the clone.

Hatchling would write that path as UTF-8, which Python 3.11 reads in the locale's encoding. A letter such as é
in it then stops Python under LC_ALL=C, and hides the packages on Windows.
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from pathspec import GitIgnoreSpec


class Contents(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            self._folder = TemporaryDirectory()
            pointer = Path(self._folder.name, "headword.pth")
            pointer.write_text(f"import sys; sys.path.append({self.root!a})\n", encoding="ascii")
            build_data["force_include_editable"] = {str(pointer): pointer.name}
        else:
            ignored = GitIgnoreSpec.from_lines(self.build_config.load_vcs_exclusion_patterns())
            paths = (
                path for package in self.config["packages"] for path in Path(self.root, package).rglob("*")
            )
            names = (path.relative_to(self.root).as_posix() for path in paths if path.is_file())
            build_data["force_include"] = {
                name: name for name in names if not ignored.match_file(name) and "__pycache__" not in name
            }
