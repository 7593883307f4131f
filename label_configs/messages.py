"""Brings the translation files up to date with the texts in the source.

python -m label_configs.messages [LANGUAGE...]     a language that has no file yet gets an empty one
"""

import json
import re
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_file

from dictionary import catalogue
from label_configs.labels import FIELD_NAMES

_ROOT = Path(__file__).parents[1]
_PACKAGES = ("dictionary", "label_configs", "converters", "studio", "ml_backend")
_ON_HOME_PAGE = [*sorted((_ROOT / "ml_backend/web/home").rglob("*.*")), _ROOT / "converters/check/finding.py"]
_HEADER = r"""msgid ""
msgstr ""
"Language: {language}\n"
"Content-Type: text/plain; charset=utf-8\n"

"""
_CALL_IN_TYPESCRIPT = re.compile(r'\bt\(\s*("(?:[^"\\]|\\.)*")')


def texts() -> list[str]:
    """What is marked with `N_` in Python, `t` in TypeScript or `_` in a template, and the labels' names."""
    paths = sorted(path for package in _PACKAGES for path in (_ROOT / package).rglob("*.*"))
    paths = [path for path in paths if path not in _ON_HOME_PAGE]
    return list(
        dict.fromkeys([*(text for path in paths for text in _marked_in(path)), *FIELD_NAMES.values()])
    )


def home_texts() -> list[str]:
    """What is marked with `_` or `N_` in the home page's code and templates, and the check's advice."""
    return list(dict.fromkeys(text for path in _ON_HOME_PAGE for text in _marked_in(path)))


def _marked_in(path: Path) -> Iterator[str]:
    if path.suffix == ".ts":
        yield from map(json.loads, _CALL_IN_TYPESCRIPT.findall(path.read_text(encoding="utf-8")))
    elif (method := {".py": "python", ".html": "jinja2"}.get(path.suffix)) and b"_(" in path.read_bytes():
        keywords = {"N_": (1,), "_": (1,)}
        yield from (str(found[1]) for found in extract_from_file(method, path, keywords))


def stored(language: str, folder: Path) -> Catalog:
    """What a language's file holds; nothing if there is none."""
    path = folder / f"{language}.po"
    return pofile.read_po(BytesIO(path.read_bytes())) if path.exists() else Catalog()


def update(language: str, folder: Path = catalogue.FOLDER) -> list[str]:
    """Rewrites a language's file, and gives the texts that it has no translation for."""
    path = folder / f"{language}.po"
    old, new = stored(language, folder), Catalog()
    for text in home_texts() if folder == catalogue.HOME else texts():
        new.add(text, old[text].string if text in old else "").flags.clear()
    body = BytesIO()
    pofile.write_po(body, new, width=0, omit_header=True)
    # Babel's own header has dates, which would change with every run.
    comment = f"{old.header_comment}\n" if path.exists() and not old.header_comment.count("PROJECT") else ""
    header = comment + _HEADER.format(language=language)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(header.encode() + body.getvalue().rstrip() + b"\n")
    return [str(message.id) for message in new if message.id and not message.string]


if __name__ == "__main__":
    for code in sys.argv[1:] or catalogue.languages()[1:]:
        if not re.fullmatch(r"[a-z]{2,3}(_[A-Za-z]{2,4})*", code):
            sys.exit(f"{code} is not the code of a language, such as pt or zh_Hant.")
        for place in (catalogue.FOLDER, catalogue.HOME):
            print(f"{place.name}/{code}.po: {len(update(code, place))} texts to translate")
