"""MDF's character styles: `fv:word` and `|fv{any text}`."""

import re

import regex

from dictionary.entry import Field
from dictionary.markers import marker

_WORD_CODES = "fv|fe|fn|fr|fs|fb|fi|uc|ub|ui|sc"
OPENER = r"\|\w{1,20}\{"
"""A pattern for what starts a styled stretch, such as `|fv{`."""
_HINT = re.compile(rf"{OPENER}|\b(?:{_WORD_CODES}):\S")
KEPT_FROM_PRINT = ("|sm{", "|u{")
"""Small capitals and underlining: the only codes that a value cut from a page can have."""
_TOKEN = regex.compile(
    rf"\|(?P<brace>\w{{1,20}})\{{|(?P<close>\}})|(?<!\w)(?P<code>{_WORD_CODES}):(?P<word>[^\s.,;:!?()\[\]{{}}|/]+)"
)


def runs(field: Field) -> list[tuple[str, str]] | None:
    """The value as (text, style code) pairs; None if it is plain.

    Only a value read from an MDF file has every code. In one cut from a page, `fv:` is what is printed.
    """
    code, value, line = field
    spaced = line and "_" in value and marker(code).lift == "gloss"
    if not (spaced or (("|" in value or ":" in value) and _has_codes(value, from_file=bool(line)))):
        return None
    found: list[tuple[str, str]] = []
    open_codes, reached = [""], 0
    for token in _TOKEN.finditer(value):
        if (token["close"] and len(open_codes) == 1) or (token["word"] and not line):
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


def _has_codes(value: str, *, from_file: bool) -> bool:
    return bool(_HINT.search(value)) if from_file else any(code in value for code in KEPT_FROM_PRINT)


def plain(field: Field) -> str:
    """The value without its style codes."""
    styled = runs(field)
    return field.value if styled is None else "".join(text for text, _ in styled)
