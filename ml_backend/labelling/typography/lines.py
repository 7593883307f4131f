"""A page's lines, each with what its own words and the line above say about its starting an entry.

Scores are in rough log odds.
"""

import math
import unicodedata
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import pairwise

from dictionary import looks
from dictionary.captions import CAPTIONS
from dictionary.hyphens import HYPHENS
from dictionary.letters import fold
from dictionary.markup import Style
from dictionary.rules.kinds import plain_sign
from ml_backend.labelling.tokens import Token, line_widths
from ml_backend.labelling.typography.captions import ends_meaning
from ml_backend.labelling.typography.words import BEFORE_HEADWORD, LABELS, TYPED_LETTERS

_ENDS_SENTENCE = ".!?。।"
_OPENER_OF = {")": "(", "]": "[", "）": "（", "】": "【"}
_ALTERNATIVES = ("or", "ou", "oder", "atau", "или")
_MOST_BRACKET_LINES = 6
_MOST_TOKENS_BEFORE_WORD = 3
_MOST_STRAY_SUFFIXES = 5
_KEY_TOKENS, _LABEL_TOKENS = 3, 7
"""How many of a line's tokens give its place in the alphabet, and how many are searched for a label."""
_LEAST_PITCHES = 8
_SPACED_PITCH = 1.35
"""The distance between lines, as a multiple of the usual one, that shows a new paragraph."""

# The score of the line above, by how it ends.
_IN_BRACKETS, _IN_A_WORD, _IN_A_SENTENCE, _NO_LINE_ABOVE, _FULL_STOP = -6.0, -4.0, -3.0, 1.0, 1.5
_SPACE_ABOVE = 3.0
_BY_WIDTH = {"short": 1.5, "near": 0.5, "full": 0.0}
# The score of a line's first words.
_CAPITALS, _LABEL_FOLLOWS, _UNLIKE_A_HEADWORD, _HEADING = 1.5, 1.0, -2.0, -3.0


@dataclass
class Line:
    first: int
    """The index of its first token on the page."""
    tokens: Sequence[Token]
    head: int | None
    """Where among its tokens a headword could start."""
    above: float
    """The score of the line above having finished."""
    score: float = 0.0

    @property
    def word(self) -> Token:
        return self.tokens[self.head or 0]

    @property
    def key(self) -> str:
        """Its first letters, for alphabetical order."""
        return fold("".join(token.text for token in self.tokens[self.head :][:_KEY_TOKENS]))

    @property
    def sign(self) -> str:
        """What stands before the word, other than a homograph number or a part of the headword."""
        before = (token.text for token in self.tokens[: self.head] if not token.is_number)
        sign = plain_sign("".join(text for text in before if text not in BEFORE_HEADWORD + ".)"))
        return "" if sign in TYPED_LETTERS and not self.word.spaced else sign

    @property
    def has_entry_sign(self) -> bool:
        """Whether it has a sign that could mark entries, as a bracket cannot."""
        return bool(self.sign) and set(self.sign).isdisjoint(_OPENER_OF.values())

    @property
    def has_label(self) -> bool:
        """Whether its first word is followed as a headword is: by a label, a bracket or another script."""
        after = self.tokens[(self.head or 0) + 1 :]
        rest = [token for token in after if token.spaced and not token.is_number][:2]
        if any(
            token.style == Style.ITALIC or token.text.lower() in LABELS or token.text in "/["
            for token in rest
        ):
            return True
        if rest and (rest[0].text in "—–" or (rest[0].is_word and rest[0].script != self.word.script)):
            return True
        return any(one.text == "(" and other.text in LABELS for one, other in pairwise(after[:_LABEL_TOKENS]))

    @property
    def indent(self) -> looks.Look:
        return looks.line_look(self.tokens[0].printed_line)

    @property
    def depth(self) -> float:
        """Its indent in letter heights."""
        return printed.indent if (printed := self.tokens[0].printed_line) else 0.0

    @property
    def runs_on(self) -> bool:
        """Whether the line above surely continues in it."""
        return self.above <= _IN_A_SENTENCE

    @property
    def is_inside(self) -> bool:
        """Whether it starts within a word or brackets."""
        return self.above <= _IN_A_WORD


def scored_lines(page: Sequence[Token], signs: Container[str]) -> list[Line]:
    """The page's lines, each scored as the start of an entry. `signs` are those that rules name."""
    firsts = [index for index, token in enumerate(page) if token.opens_line]
    widths, bracketed = line_widths(page), _bracketed(page)
    # A book that sets subentries as bold suffixes in mid-line also has some at the start of a line.
    suffixes = sum(t.text in HYPHENS and t.spaced and not t.opens_line and t.bold for t in page)
    lines: list[Line] = []
    for first, last in pairwise([*firsts, len(page)]):
        tokens = page[first:last]
        above = _finished(lines[-1].tokens, tokens, widths) if lines else _NO_LINE_ABOVE
        line = Line(
            first, tokens, _head(tokens, signs), _IN_BRACKETS if tokens[0].line in bracketed else above
        )
        is_suffix = suffixes > _MOST_STRAY_SUFFIXES and tokens[0].text in HYPHENS
        line.score = line.above + _opening(line) + _UNLIKE_A_HEADWORD * is_suffix
        lines.append(line)
    for line in _below_a_space(lines):
        line.score += _SPACE_ABOVE
    return lines


def _below_a_space(lines: Sequence[Line]) -> list[Line]:
    """The lines that stand clearly further below the one above than is usual."""
    pitches = [
        (below.top + below.bottom - above.top - above.bottom, line)
        for before, line in pairwise(lines)
        if (above := before.tokens[0].printed_line) and (below := line.tokens[0].printed_line)
    ]
    downwards = sorted(pitch for pitch, _ in pitches if pitch > 0)
    lower_quartile = len(downwards) // 4
    usual = downwards[lower_quartile] if len(downwards) > _LEAST_PITCHES else math.inf
    return [line for pitch, line in pitches if pitch > _SPACED_PITCH * usual]


def _bracketed(page: Sequence[Token]) -> set[int]:
    """The lines that start between a bracket and its partner. One that OCR lost has no partner nearby."""
    opened: dict[str, int] = {}
    lines: set[int] = set()
    for token in page:
        if token.text in _OPENER_OF.values():
            opened[token.text] = token.line
        elif (start := opened.pop(_OPENER_OF.get(token.text, ""), None)) is not None:
            is_near = token.line - start <= _MOST_BRACKET_LINES
            lines.update(range(start + 1, token.line + 1) if is_near else ())
    return lines


def _head(line: Sequence[Token], signs: Container[str]) -> int | None:
    """The index of a line's first word, unless more than signs and a number stand before it."""
    for index, token in enumerate(line[: _MOST_TOKENS_BEFORE_WORD + 1]):
        following = line[index + 1] if index + 1 < len(line) else token
        # Typists write x for a cross.
        is_cross = token.text in "xX" and following.is_word and (following.bold or following.text.isupper())
        is_sign = is_cross or (token.text in signs and following.is_word)
        if token.is_word and not (is_sign and following is not token):
            return index
        if token.is_number and len(token.text) > 1 and following.text not in ".)":
            break
    return None


def _finished(above: Sequence[Token], line: Sequence[Token], widths: dict[int, str]) -> float:
    """The score of the line above having finished."""
    last, is_short = above[-1], widths[above[-1].line] == "short"
    if (last.text in HYPHENS and not last.spaced and not is_short) or _first_cell_runs_on(above, line):
        return _IN_A_WORD
    word = above[-2] if last.text == "." and len(above) > 1 else last
    is_caption = word.is_word and word.text.lower() in CAPTIONS and not ends_meaning(word, last)
    if last.text in ",:¶§•" or (is_caption and not is_short):
        return _IN_A_SENTENCE
    if last.text == ";":
        return _IN_A_SENTENCE * (not is_short)
    if last.is_sign and unicodedata.category(last.text[0]) in ("So", "Sm"):
        return _IN_A_SENTENCE
    ended = any(token.text in _ENDS_SENTENCE for token in above[-2:] if not last.is_word)
    bold_runs_on = last.bold and line[0].bold and not ended and not is_short
    return _FULL_STOP * ended + _BY_WIDTH[widths[last.line]] + _IN_A_SENTENCE * bold_runs_on


def _first_cell_runs_on(above: Sequence[Token], line: Sequence[Token]) -> bool:
    """Whether a table's row has a headword that ends in a hyphen or "or", and this line hangs under it."""
    row, below = above[0].printed_line, line[0].printed_line
    end = next((at for at in range(1, len(above)) if above[at].spaced), 0)
    is_open = end > 0 and (above[end - 1].text in HYPHENS or above[end].text in _ALTERNATIVES)
    return bool(is_open and row and below and row.gaps and below.indent >= row.indent + 1)


def _opening(line: Line) -> float:
    """The score of a line's first words."""
    word = line.word
    if not line.sign and all(token.text.isupper() for token in line.tokens if token.is_word):
        return _HEADING if line.tokens[-1].text != "," else _CAPITALS
    is_caption = word.text.lower() in CAPTIONS and not word.bold
    against = (line.tokens[0].text in HYPHENS) + is_caption + (word.style == Style.ITALIC)
    in_capitals = word.text.isupper() and len(word.text) > 2
    return _CAPITALS * in_capitals + _UNLIKE_A_HEADWORD * against + _LABEL_FOLLOWS * line.has_label
