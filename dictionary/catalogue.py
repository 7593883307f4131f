"""The translations of what annotators read. Each language is one gettext file in `locale/`, and one in
`locale/home/` for the home page."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale
    from babel.messages import Catalog

ENGLISH = "en"
FOLDER = Path(__file__).with_name("locale")
HOME = FOLDER / "home"


def N_(text: str) -> str:
    """Mark a text for translation, where its reader's language is not known yet."""
    return text


@cache
def languages() -> tuple[str, ...]:
    """The codes of English and of each language that has a file."""
    return ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.po"))


def conventions(language: str) -> "Locale":
    """How a language writes dates, numbers and languages' names; as English does, if that is unknown."""
    from babel import Locale, localedata

    return Locale.parse(language if localedata.exists(language) else ENGLISH)


def own_names() -> dict[str, str]:
    """What each language calls itself, by its code. The code stands in for an unknown name."""
    return {
        code: str(known.display_name) if str(known := conventions(code)) == code else code
        for code in languages()
    }


def translations(language: str, folder: Path | None = None) -> NullTranslations:
    """A language's catalogue. A text that it lacks, like an unknown language, comes out in English."""
    return _compiled(language, folder or FOLDER) if language in languages()[1:] else NullTranslations()


def messages(language: str) -> dict[str, str]:
    """Every translation of a language by its English text, for a script in the browser."""
    translate = translations(language).gettext
    texts = (
        [str(message.id) for message in _source(language, FOLDER) if message.id]
        if language != ENGLISH
        else []
    )
    return {text: translate(text) for text in texts}


@cache
def _source(language: str, folder: Path) -> "Catalog":
    from babel.messages import pofile

    path = folder / f"{language}.po"
    return pofile.read_po(BytesIO(path.read_bytes() if path.exists() else b""))


@cache
def _compiled(language: str, folder: Path) -> GNUTranslations:
    from babel.messages import mofile

    compiled = BytesIO()
    mofile.write_mo(compiled, _source(language, folder))
    return GNUTranslations(BytesIO(compiled.getvalue()))
