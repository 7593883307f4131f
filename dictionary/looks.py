"""How print looks, in the words of rules. A look is a set of traits, such as italic and round brackets."""

import re
from functools import lru_cache

from dictionary.catalogue import N_
from dictionary.geometry import PrintedLine, TypeRun
from dictionary.markup import Style
from dictionary.page import Page
from dictionary.scripts import is_script_name, script_name, word_script

Look = frozenset[str]

PLAIN, CAPITALS = N_("plain"), N_("capitals")
"""Plain is neither bold nor italic."""
STYLE_TRAITS = {
    Style.BOLD: N_("bold"),
    Style.ITALIC: N_("italic"),
    Style.SMALL_CAPS: N_("small capitals"),
    Style.UNDERLINE: N_("underlined"),
}
BRACKETS = {
    N_("round brackets"): {"(": ")", "（": "）"},
    N_("square brackets"): {"[": "]", "［": "］"},
    N_("slashes"): {"/": "/"},
    N_("quotation marks"): {"“": "”", "„": "“", "”": "”", '"': '"', "«": "»", "‘": "’", "’": "’", "'": "'"},
    N_("curly brackets"): {"{": "}"},
    N_("angle brackets"): {"<": ">", "⟨": "⟩", "〈": "〉", "‹": "›"},
    N_("thick brackets"): {"【": "】", "〔": "〕"},
}
"""For each trait, the signs that open and close it."""
AT_MARGIN, INDENTED = N_("at the margin"), N_("indented")
"""Traits of a whole line."""
COLOUR, FONT, SCRIPT = N_("colour"), N_("font"), N_("script")
"""These take a value after a space: `colour 2e3092`, `font CharisSIL`, `script Han`."""
SIMPLE_TRAITS = (PLAIN, *STYLE_TRAITS.values(), CAPITALS, *BRACKETS, AT_MARGIN, INDENTED)

_LEAST_INDENT = 0.7
"""In letter heights."""
_HEXADECIMAL = re.compile(r"#?([0-9a-f]{6})")


def trait(written: str) -> str:
    """A trait as a person wrote it, in its canonical form. Raises ValueError for an unknown one."""
    kind, _, value = " ".join(written.split()).partition(" ")
    kind = kind.lower().replace("color", COLOUR)
    if (simple := f"{kind} {value.lower()}".strip()) in SIMPLE_TRAITS:
        return simple
    if kind == COLOUR and (digits := _HEXADECIMAL.fullmatch(value.lower())):
        return f"{COLOUR} {digits[1]}"
    if kind == COLOUR:
        raise ValueError(f"write a colour as six digits with no #, such as {COLOUR} 2e3092")
    if kind == SCRIPT and is_script_name(value.title()):
        return f"{SCRIPT} {value.title()}"
    if kind == FONT and value:
        return f"{FONT} {value}"
    choices = ", ".join([*SIMPLE_TRAITS, f"{COLOUR} 2e3092", f"{FONT} NAME", f"{SCRIPT} Han"])
    raise ValueError(f"“{written}” is no look. Choose from: {choices}")


@lru_cache(maxsize=50_000)
def word_look(word: str, style: Style, font: str = "", colour: str = "") -> Look:
    """The traits of a word's own letters. `colour` is empty for black."""
    found = {name for one, name in STYLE_TRAITS.items() if one in style}
    if not style & (Style.BOLD | Style.ITALIC):
        found.add(PLAIN)
    if word.isupper() and sum(map(str.isupper, word)) > 1:
        found.add(CAPITALS)
    if script := word_script(word):
        found.add(f"{SCRIPT} {script_name(script).title()}")
    if font:
        found.add(f"{FONT} {font}")
    if font or colour:
        found.add(f"{COLOUR} {colour.removeprefix('#') or '000000'}")
    return frozenset(found)


def line_look(line: PrintedLine | None) -> Look:
    return frozenset([INDENTED if line.indent >= _LEAST_INDENT else AT_MARGIN] if line else [])


def printed_line(page: Page, line: int) -> PrintedLine | None:
    """The print of a line of the transcript's body, if it is known."""
    known = page.geometry and len(page.geometry.lines) == len(page.transcript.lines)
    return page.geometry.lines[len(page.transcript.header) + line] if page.geometry and known else None


def type_at(line: PrintedLine | None, offset: int) -> TypeRun:
    """The type of one character of a line; an empty one if the source does not show it."""
    runs = line.runs if line else ()
    return next((run for run in runs if run.start <= offset < run.end), _UNKNOWN_TYPE)


_UNKNOWN_TYPE = TypeRun(0, 0)
