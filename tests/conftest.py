import os
from dataclasses import dataclass
from importlib.util import find_spec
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
        # Training takes minutes. The tests of it switch it on again.
        patch.setenv("HEADWORD_TRAINING", "off")
        yield


@pytest.fixture(scope="session")
def data():
    """Real third-party data, which is not part of the project."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the third-party data in ../shared/data")
    return SHARED / "data"


def _require(found, what):
    """CI installs all of these, so there a missing one is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def needs_chromium():
    from tests.browser import find_chromium

    _require(find_chromium(), "Chromium on the PATH")


@pytest.fixture(scope="session")
def needs_firefox():
    from tests.firefox import find_firefox

    _require(find_firefox(), "Firefox on the PATH")


@pytest.fixture(scope="session")
def needs_tesseract():
    from ml_backend.ocr.tess import model_folders

    models = [folder / "eng.traineddata" for folder in model_folders()]
    _require(find_spec("tesserocr") and any(map(Path.is_file, models)), "Tesseract's English model")


@pytest.fixture(scope="session")
def noto_fonts():
    """The system's fonts, if Noto's are among them."""
    from evaluation.probe.drawing.fonts import Fonts

    fonts = Fonts()
    _require(
        any(font.name.startswith("Noto Sans Syriac") for font in fonts.declaring(None)), "the Noto fonts"
    )
    return fonts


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
