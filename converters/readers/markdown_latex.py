"""Finds the LaTeX in an OCR service's Markdown, and puts plain Markdown in its place."""

import re
from dataclasses import dataclass, field

from converters.readers import latex

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,200}+\}){0,500}+\}){0,2000}+\}){0,5000}+\}"
_OPTION = r"\[(?:[^\[\]\n]|\[[^\[\]\n]{0,40}\]){0,200}+\]"
_LATEX = re.compile(
    r"\\\((?P<inline>[^\n]{0,2000}?)\\\)|\\\[\s(?P<display>[^$]{0,2000}?)\s\\\]|\$\$(?P<double>[^$]{1,5000})\$\$"
    # Between single dollars: something with a command in it, or one word. `5$ or 6$` is neither.
    r"|\$(?P<single>(?=[^$\n]{0,2000}[\\^_{])[^$\n]{1,2000}|[^$\s]{1,40}|\S(?: \S){1,40})\$(?!\d)"
    rf"|\\begin\{{(?P<table>tabular)\}}(?:{_OPTION})?{_GROUP}"
    r"|\\begin\{(?P<begin>[a-z]{1,20})\*?\}(?:\[[!hHtbp]{1,5}\])?|\\end\{(?P<end>[a-z]{1,20})\*?\}"
    rf"|(?P<item>\\item)\b(?:(?P<label>{_OPTION}))? *"
    rf"|(?P<command>\\multi(?:column|row)(?:{_OPTION})?(?:{_GROUP}){{3}}"
    rf"|\\(?:{'|'.join(latex.COMMANDS)})\*?(?:{_OPTION})?{_GROUP}|\\(?:hline|centering|newpage|pagebreak)\b)"
    r"|(?P<row>\\\\)|(?P<cell>(?:(?<! ) ++)?& *)|\\."
)
_FORMULAS = ("inline", "display", "double", "single")
_SYNTAX = re.compile(r"(</?[bi]>)|[\\*_|#&<\[!=-]")


@dataclass
class _Environments:
    """Those that are open at a place in the text."""

    tables: int = 0
    lists: list[int | None] = field(default_factory=list)
    """For each numbered list its items so far, and None for any other."""

    def replace(self, match: re.Match[str]) -> str:
        """The Markdown for one match of `_LATEX`."""
        kind = match.lastgroup or ""
        if kind in _FORMULAS:
            return _escaped(latex.to_text(match[kind], formula=True).strip(" "))
        if kind == "command":
            return _escaped(latex.to_text(match[0], formula=False))
        if kind in ("item", "label"):
            return "\n" + self._label(match["label"])
        if kind in ("table", "begin", "end"):
            self._track(match[kind], opens=kind != "end")
            return "\n"
        return {"row": "\n", "cell": " "}.get(kind, match[0]) if self.tables else match[0]

    def _track(self, name: str, *, opens: bool) -> None:
        if name == "tabular":
            self.tables = max(0, self.tables + (1 if opens else -1))
        elif name in ("itemize", "enumerate", "description") and opens:
            self.lists.append(0 if name == "enumerate" else None)
        elif name in ("itemize", "enumerate", "description"):
            del self.lists[-1:]

    def _label(self, option: str | None) -> str:
        """What is printed before an item: its own label, or else its number in a numbered list."""
        if option:
            return _escaped(latex.to_text(option[1:-1], formula=False)) + " "
        if not self.lists or self.lists[-1] is None:
            return ""
        self.lists[-1] += 1
        return f"{self.lists[-1]}. "


def without_latex(text: str) -> str:
    """Formulas, commands, lists and tables as the text that they print. A table's row is one line."""
    return _LATEX.sub(_Environments().replace, text) if "$" in text or "\\" in text else text


def _escaped(text: str) -> str:
    return _SYNTAX.sub(lambda match: match[1] or "\\" + match[0], text)
