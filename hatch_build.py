"""Puts the packages into a wheel or, for `uv run` and `pip install -e`, the path of the clone.

Hatchling would write that path as UTF-8, which Python 3.11 reads in the locale's encoding. A letter such as é
in it then stops Python under LC_ALL=C, and hides the packages on Windows.
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Contents(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            self._folder = TemporaryDirectory()
            pointer = Path(self._folder.name, "headword.pth")
            pointer.write_text(f"import sys; sys.path.append({self.root!a})\n", encoding="ascii")
            build_data["force_include_editable"] = {str(pointer): pointer.name}
        else:
            build_data["force_include"] = {package: package for package in self.config["packages"]}
