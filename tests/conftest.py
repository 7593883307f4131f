import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from headword.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(autouse=True, scope="session")
def no_real_services():
    """A developer's own keys and servers never reach a test."""
    services = ("GOOGLE_", "GEMINI_", "OPENAI_", "OPENROUTER_", "MATHPIX_", "LABEL_STUDIO_", "HEADWORD_")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(services) and not name.startswith("HEADWORD_TEST_"):
                patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def data():
    """Real third-party data, which is not part of the project."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the third-party data in ../shared/data")
    return SHARED / "data"


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def headword(capsys):
    """Run a command in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run
