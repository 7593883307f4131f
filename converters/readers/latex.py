"""The LaTeX that OCR services put in Markdown, as Unicode with `<b>` and `<i>`.

pylatexenc parses it and names its symbols. Its own conversion to text is not used: that drops unknown
commands, leaves `^` as it is, and turns `\\mathbf{a}` into a mathematical letter.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

_ACCENTS = {
    "acute": "\u0301", "'": "\u0301", "grave": "\u0300", "`": "\u0300", "hat": "\u0302", "widehat": "\u0302",
    "^": "\u0302", "tilde": "\u0303", "widetilde": "\u0303", "~": "\u0303", "bar": "\u0304", "=": "\u0304",
    "overline": "\u0304", "breve": "\u0306", "u": "\u0306", "dot": "\u0307", ".": "\u0307", "ddot": "\u0308",
    '"': "\u0308", "mathring": "\u030a", "r": "\u030a", "H": "\u030b", "check": "\u030c", "v": "\u030c",
    "d": "\u0323", "c": "\u0327", "k": "\u0328", "b": "\u0331", "underline": "\u0332", "vec": "\u20d7",
}  # fmt: skip
_MARKS = {
    "underset": {".": "\u0323", "..": "\u0324", "°": "\u0325", "-": "\u0331", "~": "\u0330"},
    "overset": {".": "\u0307", "..": "\u0308", "°": "\u030a", "-": "\u0304", "~": "\u0303"},
}  # fmt: skip
_MARKS["stackrel"] = _MARKS["overset"]
"""Commands that set a sign under or over a letter, with the diacritic for each sign."""
# Where pylatexenc has no symbol, or a mathematical one that a dictionary does not mean.
_SYMBOLS = {
    "prime": "′", "circ": "°", "sim": "~", "cdots": "…", "ast": "*", "bullet": "•", "mid": "|", "|": "‖",
    "S": "§", "P": "¶", "imath": "ı", "jmath": "ȷ", "epsilon": "ε", "phi": "φ", "langle": "⟨", "rangle": "⟩",
    "copyright": "©", "backslash": "\\", "\\": " ",
    **dict.fromkeys(("quad", "qquad", ",", ";", ":", " ", "\n"), " "),
    **dict.fromkeys(("!", "left", "right", "rm", "displaystyle", "textstyle", "scriptstyle", "limits"), ""),
    **dict.fromkeys(("hline", "centering", "newpage", "pagebreak", "maketitle"), ""),
}  # fmt: skip
_BOLD, _ITALIC, _PLAIN = ("<b>", "</b>"), ("<i>", "</i>"), ("", "")
_SWITCHES = {"bf": _BOLD, "it": _ITALIC}
"""Each styles the rest of its group."""
_TEXT_COMMANDS = {
    "textbf": _BOLD,
    **dict.fromkeys(("textit", "emph"), _ITALIC),
    **dict.fromkeys(("text", "textrm", "textsf", "texttt", "textsc", "textnormal", "mbox", "url"), _PLAIN),
    **dict.fromkeys(("section", "subsection", "subsubsection", "title", "author", "caption"), _PLAIN),
    **dict.fromkeys(("footnote", "footnotetext", "multicolumn", "multirow"), _PLAIN),
}
"""Commands whose last argument is printed as text, with what goes around it."""
_MATH_COMMANDS = {
    **dict.fromkeys(("mathbf", "boldsymbol", "bm", "pmb"), _BOLD),
    **dict.fromkeys(("mathrm", "mathsf", "mathtt", "operatorname"), _PLAIN),
    **dict.fromkeys(("mathcal", "mathscr", "mathbb", "mathfrak"), _PLAIN),
    "mathit": _ITALIC,
    "sqrt": ("√", ""),
}
_UNPRINTED = ("captionsetup", "includegraphics", "label", "cline", "hspace", "vspace", "phantom")
_SHIFTS = {"^": "<super>", "textsuperscript": "<super>", "_": "<sub>", "textsubscript": "<sub>"}
_ARGUMENTS = {
    **dict.fromkeys((*_ACCENTS, *_MATH_COMMANDS, "textsuperscript", "textsubscript"), "{"),
    **dict.fromkeys((*_TEXT_COMMANDS, *_UNPRINTED, "operatorname"), "*[{"),
    **dict.fromkeys(_MARKS, "{{"),
    "multicolumn": "{{{",
    "multirow": "[{{{",
}
_RELATIONS = frozenset("=<>→←↔⇒≈≠≡≤≥")
_GAP = "\0"
"""Stands for a space in a formula's source, until its neighbours are known."""
_LETTER_OR_TAG = re.compile(r"(</?[bi]>)|\S[\u0300-\u036f]*")

COMMANDS = (*_TEXT_COMMANDS, *_UNPRINTED, "textsuperscript", "textsubscript", "underline")
"""Those with arguments that OCR services also write outside a formula."""


def shifted(text: str, way: str) -> str:
    """Raised (`<super>`) or lowered (`<sub>`) where Unicode has the character, and otherwise unchanged."""
    return text.translate(_shift_table(way))


def to_text(source: str, *, formula: bool) -> str:
    """The text that the source prints. What cannot be parsed, and an unknown command, stay as they are."""
    escaped = re.sub(r"(\\.)|%", lambda match: match[1] or r"\%", source)
    try:
        walker = latexwalker.LatexWalker(escaped, latex_context=_grammar(), tolerant_parsing=False)
        text = _nodes(walker.get_latex_nodes()[0], formula)
    except (latexwalker.LatexWalkerError, RecursionError):
        return source
    return re.sub(" {2,}", " ", re.sub(f"{_GAP}+", _space_in_formula, text))


def _space_in_formula(gap: re.Match[str]) -> str:
    """TeX ignores spaces in a formula, and MinerU puts one after every letter. A relation keeps its own."""
    before, after = gap.string[max(0, gap.start() - 4) : gap.start()], gap.string[gap.end() : gap.end() + 4]
    neighbours = re.sub(r"</?[bi]>$", "x", before)[-1:], re.sub(r"^</?[bi]>", "x", after)[:1]
    return " " if all(neighbours) and not _RELATIONS.isdisjoint(neighbours) else ""


def _nodes(nodes: Iterable[Any], formula: bool) -> str:
    parts, closers, after_unknown = [], "", False
    for node in nodes:
        name = getattr(node, "macroname", "")
        if after_unknown and isinstance(node, latexwalker.LatexGroupNode):
            parts.append("{" + _node(node, formula) + "}")
        elif switch := _SWITCHES.get(name):
            parts.append(switch[0])
            closers += switch[1]
        else:
            parts.append(text := _node(node, formula))
            after_unknown = text.startswith(f"\\{name}") if name else after_unknown and text == _GAP
    return "".join(parts) + closers


def _node(node: Any, formula: bool) -> str:
    if isinstance(node, latexwalker.LatexCharsNode):
        return re.sub(r"[~&]", " ", re.sub(r"\s+", _GAP, node.chars)) if formula else str(node.chars)
    if isinstance(node, latexwalker.LatexMacroNode):
        return _command(node, formula)
    if isinstance(node, latexwalker.LatexSpecialsNode):
        sign, argument = node.specials_chars, _argument(node, formula)
        return _each_letter(argument, lambda one: shifted(one, _SHIFTS[sign])) if formula else sign + argument
    return _nodes(node.nodelist, formula or isinstance(node, latexwalker.LatexMathNode))


def _argument(node: Any, formula: bool) -> str:
    """The text of a command's last argument."""
    last = node.nodeargd.argnlist[-1] if node.nodeargd and node.nodeargd.argnlist else None
    return _node(last, formula).strip(_GAP) if last else ""


def _command(node: Any, formula: bool) -> str:
    name = node.macroname
    if name in _UNPRINTED:
        return ""
    if name in _TEXT_COMMANDS:
        text = _argument(node, formula=False)
        return (text if name == "text" else text.strip()).join(_TEXT_COMMANDS[name])
    if name in _MATH_COMMANDS:
        return _argument(node, formula).join(_MATH_COMMANDS[name])
    if name in _ACCENTS:
        letters = _argument(node, formula).replace(_GAP, "").replace("ı", "i").replace("ȷ", "j").strip()
        return _each_letter(letters, lambda one: one + _ACCENTS[name]) or " " + _ACCENTS[name]
    if name in _MARKS and node.nodeargd:
        sign = re.sub("[·⋅•]", ".", _node(node.nodeargd.argnlist[0], formula).replace(_GAP, ""))
        letters = _argument(node, formula).replace(_GAP, "")
        if mark := _MARKS[name].get(sign):
            return _each_letter(letters, lambda one: one + mark)
        return f"\\{name}{{{sign}}}{{{letters}}}"
    if name in ("textsuperscript", "textsubscript"):
        return _each_letter(_argument(node, formula=False).strip(), lambda one: shifted(one, _SHIFTS[name]))
    return _symbol(name) + (node.macro_post_space and (_GAP if formula else " " * (name not in _SYMBOLS)))


def _each_letter(text: str, change: Callable[[str], str]) -> str:
    return _LETTER_OR_TAG.sub(lambda match: match[1] or change(match[0]), text.replace(_GAP, ""))


@cache
def _symbol(name: str) -> str:
    if name in _SYMBOLS or not name.isalpha():
        return _SYMBOLS.get(name, name)
    known = latex2text.get_default_latex_context_db().get_macro_spec(name)
    text = known.simplify_repl if known else None
    return text if isinstance(text, str) and text and "%" not in text else f"\\{name}"


@cache
def _grammar() -> Any:
    """Only the commands above take arguments, so that no other loses its own."""
    grammar = macrospec.LatexContextDb()
    grammar.add_context_category(
        "ocr",
        macros=[macrospec.MacroSpec(name, arguments) for name, arguments in _ARGUMENTS.items()],
        environments=[macrospec.EnvironmentSpec("array", "[{")],
        specials=[macrospec.SpecialsSpec(sign, macrospec.MacroStandardArgsParser("{")) for sign in "^_"],
    )
    return grammar


@cache
def _shift_table(way: str) -> dict[int, str]:
    table = {ord("-"): "⁻" if way == "<super>" else "₋"}
    blocks = (0xB2, 0xB4), (0xB9, 0xBA), (0x2B0, 0x300), (0x2070, 0x20A0), (0x1D2C, 0x1DC0)
    for code in (code for start, end in blocks for code in range(start, end)):
        kind, *bases = unicodedata.decomposition(chr(code)).split() or [""]
        if kind == way and len(bases) == 1:
            table.setdefault(int(bases[0], 16), chr(code))
    return table
