"""MDF's character styles: `fv:word` and `|fv{any text}`."""

import re

import regex

from dictionary.entry import Field
from dictionary.markers import marker

_WORD_CODES = "fv|fe|fn|fr|fs|fb|fi|uc|ub|ui|sc"
_HINT = re.compile(rf"\|\w{{1,20}}\{{|\b(?:{_WORD_CODES}):\S")
_TOKEN = regex.compile(
    rf"\|(?P<brace>\w{{1,20}})\{{|(?P<close>\}})|(?<!\w)(?P<code>{_WORD_CODES}):(?P<word>[^\s.,;:!?()\[\]{{}}|/]+)"
)


def runs(field: Field) -> list[tuple[str, str]] | None:
    """The value as (text, style code) pairs; None if it is plain.

    Only a value read from an MDF file has codes. One cut from a page is exactly what is printed.
    """
    code, value, line = field
    spaced = "_" in value and marker(code).lift == "gloss"
    if not line or not (spaced or (("|" in value or ":" in value) and _HINT.search(value))):
        return None
    found: list[tuple[str, str]] = []
    open_codes, reached = [""], 0
    for token in _TOKEN.finditer(value):
        if token["close"] and len(open_codes) == 1:
            continue
        found.append((value[reached : token.start()], open_codes[-1]))
        reached = token.end()
        if token["brace"]:
            open_codes.append(token["brace"])
        elif token["close"]:
            open_codes.pop()
        else:
            found.append((token["word"].replace("_", " "), token["code"]))
    found.append((value[reached:], open_codes[-1]))
    return [(text.replace("_", " ") if spaced else text, style) for text, style in found if text]


def plain(field: Field) -> str:
    styled = runs(field)
    return field.value if styled is None else "".join(text for text, _ in styled)
