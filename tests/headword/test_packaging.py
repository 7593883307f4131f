"""What an installer gets. The builds run in this process, so they need no network."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

from hatchling.build import build_editable, build_wheel

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PACKAGES = PROJECT["tool"]["importlinter"]["root_packages"]


def test_the_wheel_holds_every_file_of_every_package_and_no_other(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    with ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    files = [path for package in PACKAGES for path in (ROOT / package).rglob("[!.]*") if path.is_file()]
    assert held == {path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts}
    assert {"headword/sample/pages/page-0001.png", "studio/local/constraints.txt"} <= held


def test_the_wheel_leaves_out_what_git_ignores(tmp_path, monkeypatch):
    for name in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "studio" / "headword-workspace").mkdir(parents=True)
    for name in ("__init__.py", ".env", "headword-workspace/secrets.yaml"):
        (tmp_path / "studio" / name).touch()
    monkeypatch.chdir(tmp_path)
    with ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
        assert [name for name in wheel.namelist() if name.startswith("studio/")] == ["studio/__init__.py"]


def test_a_clone_is_found_whatever_its_path_and_the_locale(tmp_path, monkeypatch):
    clone = tmp_path / "Zoë's ŋ"
    (clone / "dictionary").mkdir(parents=True)
    (clone / "dictionary" / "__init__.py").write_text("print('found')", encoding="utf-8")
    for name in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, clone)
    monkeypatch.chdir(clone)
    with ZipFile(tmp_path / build_editable(str(tmp_path))) as wheel:
        wheel.extractall(tmp_path / "site")
    command = [sys.executable, "-S", "-c", "import site; site.addsitedir('site'); import dictionary"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"LC_ALL": "C"}, capture_output=True)
    assert done.stdout.strip() == b"found", done.stderr
