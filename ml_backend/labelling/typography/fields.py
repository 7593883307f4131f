"""The fields of an entry, from its typefaces, scripts, brackets and numbers."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from dictionary.captions import CAPTIONS
from dictionary.hyphens import HYPHENS
from dictionary.markup import Style
from dictionary.numbers import plain_number
from dictionary.span_ids import Mark
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.typography.headwords import BEFORE_HEADWORD, entry_starts
from ml_backend.labelling.typography.words import GLOSS_OPENERS, MIXED_WITH, PARTS_OF_SPEECH

_CLOSER_OF = {"(": ")", "[": "]", "/": "/", "（": "）", "【": "】", "〔": "〕"}
_SEPARATORS = ";:.?!—–；：。"
_LONGEST_BRACKET = 200
_BULLETS = "¶§•·|‖"


def label(page: Sequence[Token]) -> list[Mark]:
    """Marks for a page. Glosses and translations in Latin letters are `ge` and `xe`, others `gn` and `xn`."""
    starts = entry_starts(page)
    entries = [_Entry(page[start:end]) for start, end in pairwise([*starts, len(page)])]
    for entry in entries:
        entry.read_headword()
    # A short word that follows many headwords is a part of speech, whatever the book calls it.
    following = Counter(entry.next_word() for entry in entries)
    labels = {
        word
        for word, count in following.items()
        if count >= 3 and len(word) <= 4 and word not in GLOSS_OPENERS
    }
    top = _Entry(page[: starts[0] if starts else len(page)], opened=True)
    return [mark for entry in (top, *entries) for mark in entry.read(labels)]


def _is_bullet(token: Token) -> bool:
    return (
        token.is_sign and (token.text in _BULLETS or "\u25a0" <= token.text <= "\u27bf") and token.text != "○"
    )


class _Entry:
    """Reads from left to right. Each `_read_` method takes a field, if one of its kind is next."""

    def __init__(self, tokens: Sequence[Token], *, opened: bool = False) -> None:
        self._tokens = tokens
        self._at = 0
        self._marks: list[Mark] = []
        self._glossed = opened
        """The form, its pronunciation and its part of speech are behind us."""
        self._expected = ""
        """The marker that a caption or the field before has announced."""
        self._sense = 0
        self._script: str | None = None
        self._labels: set[str] = set()

    def read_headword(self) -> None:
        tokens = self._tokens
        if tokens[0].is_number:
            self._take(1, "hm")
        self._at = self._while(self._at, lambda token: token.text == ".")
        word = next(token for token in tokens if token.is_word)
        self._script = word.script
        if word.bold:
            end = self._while(self._at + 1, lambda t: t.text in BEFORE_HEADWORD or t.bold)
        else:
            end = self._while(
                self._at + 1, lambda token: not token.spaced and token.script in (None, word.script)
            )
        numbers = (
            at
            for at in range(self._at + 1, end)
            if tokens[at].is_number
            or tokens[at].text in ",:;["
            or (tokens[at].text == "(" and tokens[at].spaced)
        )
        self._take(next((at for at in numbers if tokens[at].start > word.start), end), "lx")
        if (
            self._at < len(tokens)
            and tokens[self._at].is_number
            and self._text(self._at + 1) not in (".", ")")
        ):
            raised = not tokens[self._at].text.isdecimal() and tokens[self._at].text < "\u2460"
            labelled = self._text(self._at + 1).lower() in (*PARTS_OF_SPEECH, "/", "[")
            if raised or labelled or self._at < end:
                self._take(self._at + 1, "hm")

    def next_word(self) -> str:
        following = next((token for token in self._tokens[self._at :] if not token.is_sign), None)
        return following.text.lower() if following and following.text.islower() else ""

    def read(self, labels: set[str]) -> list[Mark]:
        self._labels = labels | set(PARTS_OF_SPEECH)
        readers = (
            self._read_sense,
            self._read_caption,
            self._read_sign,
            self._read_bracket,
            self._read_bold,
            self._read_part_of_speech,
        )
        while self._at < len(self._tokens):
            if not any(reader() for reader in readers):
                self._read_text()
        return self._marks

    def _text(self, at: int) -> str:
        return self._tokens[at].text if 0 <= at < len(self._tokens) else ""

    def _while(self, at: int, wanted: Callable[[Token], bool]) -> int:
        while at < len(self._tokens) and wanted(self._tokens[at]):
            at += 1
        return at

    def _take(self, end: int, marker: str) -> bool:
        tokens = list(self._tokens[self._at : end])
        while tokens and (tokens[-1].text in "—–([" or (tokens[-1].text in HYPHENS and tokens[-1].spaced)):
            tokens.pop()
        if not all(token.is_sign for token in tokens):
            self._marks.append((tokens[0].start, tokens[-1].end, marker))
        self._at = max(end, self._at + 1)
        return True

    def _is_sense(self, at: int) -> bool:
        token = self._tokens[at]
        if not token.is_number or len(token.text) > 2 or not plain_number(token.text).isdecimal():
            return False
        if "\u2460" <= token.text <= "\u32bf" and not token.text.isdecimal():
            return True
        number = int(plain_number(token.text))
        set_off = token.bold or self._text(at + 1) in (".", ")")
        due = number in (1, self._sense + 1) or (number == 2 and token.bold)
        return (
            set_off and due and (token.spaced or self._text(at - 1) in "—–(") and at + 2 < len(self._tokens)
        )

    def _read_sense(self) -> bool:
        if not self._is_sense(self._at):
            return False
        self._sense = int(plain_number(self._text(self._at)))
        self._glossed, self._expected = False, ""
        return self._take(self._at + 1, "sn")

    def _is_caption(self, at: int) -> bool:
        token = self._tokens[at]
        if token.text.lower() not in CAPTIONS or token.bold:
            return False
        before, after = self._text(at - 1), self._text(at + 1)
        bold_next = at + 1 < len(self._tokens) and self._tokens[at + 1].bold
        opens = before in ".;([【:" or token.opens_line or token.style == Style.ITALIC
        set_off = after in (".", ":", "】") or bold_next or (token.text.istitle() and before == ".")
        return token.is_sign or (opens and set_off and at + 2 < len(self._tokens))

    def _read_caption(self) -> bool:
        if not self._is_caption(self._at):
            return False
        self._expected = CAPTIONS[self._text(self._at).lower()]
        self._at += 1
        return True

    def _read_sign(self) -> bool:
        token = self._tokens[self._at]
        if _is_bullet(token):
            self._expected = "xv" if self._glossed and token.text in _BULLETS else ""
        elif not token.is_sign or token.text in (*_CLOSER_OF, *BEFORE_HEADWORD, "~", "“", '"', "«", "¿", "¡"):
            return False
        self._at += 1
        return True

    def _read_bracket(self) -> bool:
        opener = self._text(self._at)
        if opener not in _CLOSER_OF:
            return False
        if self._at + 1 < len(self._tokens) and self._is_caption(self._at + 1):
            self._at += 1
            return True
        end = self._partner(self._at)
        inside = self._tokens[self._at + 1 : end]
        if end == len(self._tokens) or not inside or (opener in "(（" and (self._glossed or self._sense)):
            return False
        if self._glossed and self._expected in ("", "xe"):
            marker = "et" if opener == "[" and any(token.is_word for token in inside) else "nt"
        elif inside[0].style == Style.ITALIC or inside[0].text[0].isupper():
            marker = "ue"
        else:
            marker = "va" if opener in "(（" else "ph"
        self._at += 1
        self._take(end, marker)
        self._at = end + 1
        return True

    def _partner(self, at: int) -> int:
        """Where a bracket closes, or else the end of the entry."""
        opener, depth = self._text(at), 1
        for index in range(at + 1, min(at + _LONGEST_BRACKET, len(self._tokens))):
            depth += -1 if self._text(index) == _CLOSER_OF[opener] else self._text(index) == opener
            if not depth:
                return index
        return len(self._tokens)

    def _read_bold(self) -> bool:
        if not self._tokens[self._at].bold:
            return False
        end = self._at + 1
        while end < len(self._tokens) and self._tokens[end].bold:
            if self._is_sense(end) or self._text(end) == "[":
                break
            end += 1
        words = sum(token.spaced for token in self._tokens[self._at + 1 : end] if not token.opens_line) + 1
        bulleted = self._text(self._at - 1) in ("■", "▪", "●", "►", "▶")
        guess = "xv" if words > 2 else "se" if self._glossed else "va"
        marker = "se" if bulleted else self._expected if self._expected not in ("", "xe") else guess
        self._expected = "xe" if marker == "xv" else ""
        self._glossed = self._glossed and marker != "se"
        return self._take(end, marker)

    def _read_part_of_speech(self) -> bool:
        if self._expected:
            return False
        tokens, start = self._tokens, self._at
        if tokens[start].style == Style.ITALIC:
            end = self._while(start, lambda token: token.style == Style.ITALIC)
            words = [token.text for token in tokens[start:end] if token.is_word]
            abbreviated = self._text(end - 1) == "." and all(len(word) <= 5 for word in words)
            likely = abbreviated and len(words) <= 3 and words[:1] != [word.title() for word in words[:1]]
            if not likely and (self._glossed or len(words) > 3):
                return False
        else:
            end = self._while(
                start, lambda t: t.text.lower() in self._labels or (t.text == "." and not t.spaced)
            )
            if self._glossed or end == start:
                return False
        self._glossed = False
        return self._take(end, "ps")

    def _read_text(self) -> None:
        """Up to whatever starts another field."""
        tokens, start = self._tokens, self._at
        first = next((token for token in tokens[start : start + 8] if token.is_word), tokens[start])
        marker = self._expected or ("xv" if first.style == Style.ITALIC and self._glossed else "ge")
        end, depth = start + 1, int(unicodedata.category(self._text(start)[0]) == "Ps")
        while end < len(tokens) and not self._ends_text(end, first, marker, depth):
            category = unicodedata.category(tokens[end].text[0])
            depth = max(depth + (category == "Ps") - (category == "Pe"), 0)
            end += 1
        self._glossed, self._expected = True, "xe" if marker == "xv" else ""
        self._take(end, marker[0] + "n" if marker in ("ge", "xe") and first.script != "Latn" else marker)

    def _ends_text(self, at: int, first: Token, marker: str, depth: int) -> bool:
        token, before = self._tokens[at], self._text(at - 1)
        if _is_bullet(token) or (not depth and (self._is_sense(at) or self._is_caption(at))):
            return True
        if depth or token.start <= first.start:
            return False
        if token.text in ("[", "【", "]") or (marker not in ("ge", "xe", "xv") and token.text == ")"):
            return True
        if token.is_word and token.script not in (None, first.script):
            # A gloss may quote a word in the headwords' script, but Latin letters after Han are a new field.
            quoted = token.script == self._script != "Latn" and marker != "xv"
            return not quoted and token.script not in MIXED_WITH.get(first.script or "", ())
        if token.style == first.style or (token.is_sign and not token.spaced):
            return False
        return before in _SEPARATORS or (token.opens_line and token.bold) or bool(first.style)
