"""The translations of what annotators read. Each language is one gettext file in `locale/`."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

ENGLISH = "en"
FOLDER = Path(__file__).with_name("locale")


def N_(text: str) -> str:
    """Mark a text for translation, where its reader's language is not known yet."""
    return text


@cache
def languages() -> tuple[str, ...]:
    """The codes of English and of each language that has a file."""
    return ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.po"))


def translations(language: str) -> NullTranslations:
    """A language's catalogue. A text that it lacks, like an unknown language, comes out in English."""
    return _compiled(language) if language != ENGLISH and language in languages() else NullTranslations()


@cache
def _compiled(language: str) -> GNUTranslations:
    from babel.messages import mofile, pofile

    compiled = BytesIO()
    mofile.write_mo(compiled, pofile.read_po(BytesIO((FOLDER / f"{language}.po").read_bytes())))
    return GNUTranslations(BytesIO(compiled.getvalue()))
