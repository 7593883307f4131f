"""The letters of the languages that a book's glosses are in, from CLDR's lists."""

from functools import cache
from importlib.resources import files

from dictionary.settings import Language, Settings

_NAMED_IN = ("en", "fr", "es", "pt")
"""A language with no tag is looked up by its name in these languages."""


def gloss_letters(settings: Settings) -> set[str]:
    """The letters and marks of the declared gloss languages, in lower case. An unknown one adds none."""
    declared = (settings.languages.get(role) for role in ("english", "national", "regional"))
    return {letter for language in declared if language for letter in _letters(language)}


@cache
def _letters(language: Language) -> set[str]:
    import gflanguages
    from babel.core import get_global

    code, *subtags = (language.tag.lower() or _code_of(language.name)).split("-")
    code = get_global("language_aliases").get(code, code).partition("_")[0]  # fra is fr
    scripts = [subtag.title() for subtag in subtags if len(subtag) == 4]
    scripts += get_global("likely_subtags").get(code, "").split("_")[1:2] or ["Latn"]
    # Only this language's file is read: gflanguages.LoadLanguages takes a second to read all 1,700.
    file = files("gflanguages.data") / "languages" / f"{code}_{scripts[0]}.textproto"
    if not file.is_file():
        return set()
    found = gflanguages.text_format.Parse(file.read_text("utf-8"), gflanguages.LanguageProto()).exemplar_chars
    # A Latin alphabet's marks are left out: its letters are listed whole, and French has no ɛ́.
    return set(found.base.lower()) | set(found.marks if scripts[0] != "Latn" else "")


def _code_of(name: str) -> str:
    from babel import Locale

    names = (item for locale in _NAMED_IN for item in Locale(locale).languages.items())
    return next((code.replace("_", "-") for code, known in names if known.casefold() == name.casefold()), "")
