"""The LaTeX that OCR services put in Markdown, as Unicode. What is not understood stays as it is."""

import re
import unicodedata
from functools import cache

MAX_DEPTH = 20

_ACCENTS = {
    "acute": "\u0301", "'": "\u0301", "grave": "\u0300", "`": "\u0300", "hat": "\u0302", "widehat": "\u0302",
    "^": "\u0302", "tilde": "\u0303", "widetilde": "\u0303", "~": "\u0303", "bar": "\u0304", "=": "\u0304",
    "overline": "\u0304", "breve": "\u0306", "u": "\u0306", "dot": "\u0307", ".": "\u0307", "ddot": "\u0308",
    '"': "\u0308", "mathring": "\u030a", "r": "\u030a", "H": "\u030b", "check": "\u030c", "v": "\u030c",
    "d": "\u0323", "c": "\u0327", "k": "\u0328", "b": "\u0331", "underline": "\u0332", "vec": "\u20d7",
}  # fmt: skip
_SYMBOLS = {
    "prime": "′", "circ": "°", "sim": "~", "cdot": "·", "ldots": "…", "dots": "…", "cdots": "…",
    "times": "×", "rightarrow": "→", "to": "→", "leftarrow": "←", "leftrightarrow": "↔",
    "Rightarrow": "⇒", "uparrow": "↑", "downarrow": "↓", "dagger": "†", "ddagger": "‡", "S": "§",
    "P": "¶", "ast": "*", "star": "⋆", "bullet": "•", "pm": "±", "approx": "≈", "neq": "≠",
    "equiv": "≡", "leq": "≤", "geq": "≥", "langle": "⟨", "rangle": "⟩", "mid": "|", "|": "‖",
    "diamond": "⋄", "square": "□", "triangle": "△", "emptyset": "∅", "varnothing": "∅", "partial": "∂",
    "int": "∫", "surd": "√", "imath": "ı", "i": "ı", "jmath": "ȷ", "ell": "ℓ", "ae": "æ", "oe": "œ",
    "o": "ø", "l": "ł", "ss": "ß", "eth": "ð", "hbar": "ħ", "backslash": "\\", "varepsilon": "ε",
    "vartheta": "ϑ", "varphi": "φ", "varsigma": "ς", "lambda": "λ", "Lambda": "Λ", "quad": " ",
    "qquad": " ", ",": " ", ";": " ", ":": " ", " ": " ", "\\": " ", "!": "", "left": "", "right": "",
    "rm": "", "hline": "",
}  # fmt: skip
_WRAPPERS = {
    **dict.fromkeys(("textbf", "mathbf", "boldsymbol", "bm"), ("<b>", "</b>")),
    **dict.fromkeys(("textit", "mathit", "emph"), ("<i>", "</i>")),
    **dict.fromkeys(("text", "textrm", "mathrm", "mathsf", "textsf", "operatorname", "textsc"), ("", "")),
    **dict.fromkeys(("section", "subsection", "subsubsection", "title", "author", "footnotetext"), ("", "")),
    "sqrt": ("√", ""),
}
_SHIFTS = {"^": "<super>", "textsuperscript": "<super>", "_": "<sub>", "textsubscript": "<sub>"}
_TOKEN = re.compile(r"\\[A-Za-z]+(?:\*(?=\{))?|\\.|.", re.DOTALL)

COMMAND = re.compile(rf"\\(?:{'|'.join([*_WRAPPERS, 'textsuperscript', 'textsubscript'])})\*?\{{")
"""The start of a command that is also used outside mathematics."""


def shifted(text: str, way: str) -> str:
    """Raised (`<super>`) or lowered (`<sub>`) where Unicode has the character, and otherwise unchanged."""
    return text.translate(_shift_table(way))


def to_text(source: str, *, mathematics: bool = True) -> str:
    """In mathematics, spaces outside `\\text{}` mean nothing to TeX but are kept between words."""
    tokens = _TOKEN.findall(source)[::-1]
    parts = []
    while tokens:
        parts.append(_next(tokens, 0, mathematics))
    return "".join(parts)


def _next(tokens: list[str], depth: int, mathematics: bool) -> str:
    """Take one character, group or command with its argument from the end of the reversed tokens."""
    token = tokens.pop()
    if depth > MAX_DEPTH:
        return token
    if token == "{":
        parts = []
        while tokens and tokens[-1] != "}":
            parts.append(_next(tokens, depth + 1, mathematics))
        del tokens[-1:]
        return "".join(parts)
    if len(token) == 1 and not (mathematics and token in _SHIFTS):
        return " " if mathematics and token == "~" else token
    name = token[1:].rstrip("*") if len(token) > 1 else token
    takes_argument = name in _WRAPPERS or name in _ACCENTS or (name in _SHIFTS and token != "\\_")
    while takes_argument and tokens and tokens[-1] == " ":
        tokens.pop()
    if takes_argument and tokens:
        inner = mathematics and not name.startswith("text")
        return _applied(token, name, _next(tokens, depth + 1, inner))
    if name.isalpha() and tokens and tokens[-1] == " " and _symbol(name).isalpha():
        tokens.pop()
    return _symbol(name) if name in _SYMBOLS else _symbol(name) or token


def _applied(token: str, name: str, argument: str) -> str:
    if name in _WRAPPERS:
        return argument.join(_WRAPPERS[name])
    if name in _SHIFTS and token != "\\^":
        return re.sub(r"</?[bi]>|.", lambda m: m[0] if m[0][1:] else shifted(m[0], _SHIFTS[name]), argument)
    letters = argument.replace("ı", "i").replace("ȷ", "j") or " "
    accent = _ACCENTS[name]
    return re.sub(r"</?[bi]>|.[\u0300-\u036f]*", lambda m: m[0] + ("" if m[0][0] == "<" else accent), letters)


def _symbol(name: str) -> str:
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    if not name.isalpha():
        return name
    try:
        return unicodedata.lookup(
            f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {name.upper()}"
        )
    except KeyError:
        return ""


@cache
def _shift_table(way: str) -> dict[int, str]:
    table = {ord("-"): "⁻" if way == "<super>" else "₋"}
    blocks = (0xB2, 0xB4), (0xB9, 0xBA), (0x2B0, 0x300), (0x2070, 0x20A0), (0x1D2C, 0x1DC0)
    for code in (code for start, end in blocks for code in range(start, end)):
        kind, *bases = unicodedata.decomposition(chr(code)).split() or [""]
        if kind == way and len(bases) == 1:
            table.setdefault(int(bases[0], 16), chr(code))
    return table
