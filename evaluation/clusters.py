"""Grapheme clusters as single code points, so that rapidfuzz can count edits of clusters at full speed."""

import re
from collections.abc import Sequence

import regex

from dictionary.scripts import graphemes

SPACE = "\x01"
"""The code of a space."""
NOTHING = "\x02"
"""The code of no cluster: it matches nothing."""
_NEWLINE = "\x00"

# All that has a case without being a letter: the iota subscript, Roman numerals and circled letters.
_CASED_NON_LETTER = re.compile("([\u0345\u2160-\u216f\u24b6-\u24cf])")
_ATTACHED = r"\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}"
_OWN_RULES = r"\p{GCB=Prepend}\p{GCB=L}\p{GCB=V}\p{GCB=T}\p{GCB=Regional_Indicator}\r"
_UNCHANGED_SINCE_13 = (
    r"\p{GCB=Control}\r\n\p{GCB=L}\p{GCB=V}\p{GCB=T}\p{GCB=LV}\p{GCB=LVT}"
    r"\p{GCB=Regional_Indicator}\p{Extended_Pictographic}"
)
_UNICODE_13 = regex.compile(
    rf"(?=\p{{GCB=Prepend}}*[{_UNCHANGED_SINCE_13}])\X|\p{{GCB=Prepend}}*.[{_ATTACHED}]*", regex.DOTALL
)
_JOINS_OTHERS = regex.compile(f"[{_ATTACHED}{_OWN_RULES}]")


def fold(text: str) -> str:
    """Casefold the letters, and nothing else."""
    parts = _CASED_NON_LETTER.split(text)
    parts[::2] = map(str.casefold, parts[::2])
    return "".join(parts)


class Coder(dict[str, str]):
    """Gives each folded cluster a code. Codes count up from 0, and rapidfuzz is fastest below 256."""

    def __init__(self, *, current: bool) -> None:
        """Without `current`, clusters are Unicode 13's."""
        super().__init__({"\n": _NEWLINE, " ": SPACE, "": NOTHING})
        self.current = current
        self._split = graphemes if current else _UNICODE_13.findall
        self._clusters = list(self)
        self._known: dict[str, str] = {}

    def __missing__(self, cluster: str) -> str:
        code = self[cluster] = chr(len(self))
        self._clusters.append(cluster)
        return code

    def code(self, text: str) -> str:
        if text not in self._known:
            self._known[text] = self._code(text)
        return self._known[text]

    def code_lines(self, lines: Sequence[str]) -> list[str]:
        """The same as `code` on each, in one pass. No line may hold a line break."""
        new = [line for line in dict.fromkeys(lines) if line not in self._known]
        if new:
            self._known.update(zip(new, self._code("\n".join(new)).split(_NEWLINE), strict=True))
        return [self._known[line] for line in lines]

    def clusters(self, code: str) -> list[str]:
        return [self._clusters[ord(one)] for one in code]

    def text(self, code: str) -> str:
        """The folded text."""
        return code.translate(self._clusters)

    def _code(self, text: str) -> str:
        folded = fold(text)
        clusters = self._split(folded) if _JOINS_OTHERS.search(folded) else folded
        return "".join(map(self.__getitem__, clusters))
