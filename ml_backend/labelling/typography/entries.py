"""Which lines start an entry.

Each line gets a score, in rough log odds, from what any reader sees: its indent, the sign and the type that
it opens with, the end of the line above, and alphabetical order. No one cue is needed. What an indent, a sign
or a type means differs from book to book, so each is judged by the page's clear cases.
"""

import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from dictionary import looks
from dictionary.captions import CAPTIONS
from dictionary.entry_starts import deciding_rule
from dictionary.hyphens import HYPHENS
from dictionary.letters import fold
from dictionary.markup import Style
from dictionary.rules import EntryRule
from dictionary.rules.kinds import plain_sign
from ml_backend.labelling.tokens import Token, line_widths
from ml_backend.labelling.typography.words import BEFORE_HEADWORD, PARTS_OF_SPEECH, is_bullet

_ENDS_SENTENCE = ".!?。।"
_OPENER_OF = {")": "(", "]": "[", "）": "（", "】": "【"}
_MOST_BRACKET_LINES = 6
_MOST_TOKENS_BEFORE_WORD = 3

_LIKELY, _ENOUGH, _CLEAR = 1.5, 3.0, 4.0
"""Scores: worth comparing alphabetically; an entry; an entry beyond doubt."""
_RUNS_ON = -3.0
"""The score of the line above, at or below which a line surely continues it."""
_INDENT_WEIGHT, _TYPE_WEIGHT, _SIGN_WEIGHT = 6.0, 2.5, 2.0
_LEAST_CASES = 3
_USUAL_SHARE = 0.8


class Start(NamedTuple):
    first: int
    """The index of the entry's first token."""
    word: int
    """The index of the first word of its headword."""
    rule: EntryRule | None


@dataclass
class _Line:
    first: int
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
    def sign(self) -> str:
        """What stands before the word, other than a homograph number or a part of the headword."""
        before = (token.text for token in self.tokens[: self.head] if not token.is_number)
        return plain_sign("".join(text for text in before if text not in BEFORE_HEADWORD + "."))

    @property
    def indent(self) -> looks.Look:
        return looks.line_look(self.tokens[0].printed_line)

    @property
    def runs_on(self) -> bool:
        return self.above <= _RUNS_ON


def entry_starts(page: Sequence[Token], rules: Sequence[EntryRule]) -> list[Start]:
    """The lines that start an entry or, by a rule, a subentry. Where a rule fits a line, it decides."""
    lines = _lines(page)
    candidates = [line for line in lines if line.head is not None]
    _score_text(page, candidates)
    by_indent = _indent_scores(lines)
    _weigh_signs(candidates)
    for line in candidates:
        line.score += by_indent.get(line.first, 0.0)
    _weigh_type(candidates)
    starts = []
    for line in candidates:
        before = "".join(token.text for token in line.tokens[: line.head])
        rule = deciding_rule(rules, before, line.word.look | line.indent)
        # A word in the headwords' type may also happen to open a line in the middle of an entry.
        if rule and not rule.sign and rule.starts != "nothing":
            surely = line.indent and line.indent <= set(rule.look)
            rule = rule if surely or (not line.runs_on and by_indent.get(line.first, 0.0) >= 0) else None
        if rule.starts != "nothing" if rule else line.score >= _ENOUGH:
            starts.append(Start(line.first, line.first + (line.head or 0), rule))
    return starts


def _lines(page: Sequence[Token]) -> list[_Line]:
    firsts = [index for index, token in enumerate(page) if token.opens_line]
    widths, bracketed = line_widths(page), _bracketed(page)
    lines: list[_Line] = []
    for first, last in pairwise([*firsts, len(page)]):
        tokens = page[first:last]
        above = _finished(lines[-1].tokens, tokens, widths) if lines else 1.0
        lines.append(_Line(first, tokens, _head(tokens), -6.0 if tokens[0].line in bracketed else above))
    return lines


def _bracketed(page: Sequence[Token]) -> set[int]:
    """The lines that start between a bracket and its partner. One that OCR lost has no partner nearby."""
    opened: dict[str, int] = {}
    lines: set[int] = set()
    for token in page:
        if token.text in _OPENER_OF.values():
            opened[token.text] = token.line
        elif (start := opened.pop(_OPENER_OF.get(token.text, ""), None)) is not None:
            lines.update(
                range(start + 1, token.line + 1) if token.line - start <= _MOST_BRACKET_LINES else ()
            )
    return lines


def _head(line: Sequence[Token]) -> int | None:
    """The index of a line's first word, unless more than signs and a homograph number stand before it."""
    for index, token in enumerate(line[: _MOST_TOKENS_BEFORE_WORD + 1]):
        following = line[index + 1] if index + 1 < len(line) else token
        # Typists write x for a cross.
        is_cross = token.text in "xX" and following.is_word and (following.bold or following.text.isupper())
        if token.is_word and not (is_cross and following is not token):
            return index
        if token.is_number and len(token.text) > 1:
            break
    return None


def _finished(above: Sequence[Token], line: Sequence[Token], widths: dict[int, str]) -> float:
    """The score of the line above having finished."""
    last = above[-1]
    if last.text in HYPHENS and not last.spaced and widths[last.line] != "short":
        return -4.0
    if last.text in ",;:¶§•" or (last.is_word and last.text.lower() in CAPTIONS):
        return _RUNS_ON
    if last.is_sign and unicodedata.category(last.text[0]) in ("So", "Sm"):
        return _RUNS_ON
    ended = any(token.text in _ENDS_SENTENCE for token in above[-2:] if not last.is_word)
    bold_runs_on = last.bold and line[0].bold and not ended and widths[last.line] != "short"
    return 1.5 * ended + {"short": 1.5, "near": 0.5, "full": 0.0}[widths[last.line]] - 2.0 * bold_runs_on


def _score_text(page: Sequence[Token], lines: list[_Line]) -> None:
    """Score each line by its own words, the line above, and alphabetical order."""
    # A book that sets subentries as bold suffixes in mid-line also has some at the start of a line.
    suffixes = sum(t.text in HYPHENS and t.spaced and not t.opens_line and t.bold for t in page) > 5
    for line in lines:
        line.score = _opening(line) + line.above - 2.0 * (suffixes and line.tokens[0].text in HYPHENS)
    bold = [index for index, line in enumerate(lines) if line.word.bold]
    likely = [index for index, line in enumerate(lines) if line.score >= _LIKELY or line.word.bold]
    keys = [fold("".join(token.text for token in line.tokens[line.head :][:3])) for line in lines]
    for line, score in zip(
        lines, _order_scores(keys, likely if len(bold) < _LEAST_CASES else bold), strict=True
    ):
        line.score += score


def _opening(line: _Line) -> float:
    """The score of a line's first words."""
    word = line.word
    rest = [token for token in line.tokens[(line.head or 0) + 1 :] if token.spaced][:2]
    score = 1.5 * (word.text.isupper() and len(word.text) > 2)
    score -= 2.0 * (line.tokens[0].text in HYPHENS) + 2.0 * (word.text.lower() in CAPTIONS and not word.bold)
    score -= 2.0 * (word.style == Style.ITALIC)
    labelled = any(token.style == Style.ITALIC or token.text.lower() in PARTS_OF_SPEECH for token in rest)
    other_script = bool(rest) and rest[0].is_word and rest[0].script != word.script
    return score + 1.0 * (labelled or other_script or (bool(rest) and rest[0].text in "/[—–"))


def _order_scores(keys: list[str], likely: list[int]) -> list[float]:
    """Sorted headwords, in whatever alphabet, start as their neighbours do. Unsorted ones tell nothing."""
    shared = []
    for index, key in enumerate(keys):
        at = bisect_left(likely, index)
        neighbours = [other for other in likely[max(at - 2, 0) : at + 3] if other != index]
        shared.append(max((Prefix.similarity(key, keys[other]) for other in neighbours), default=0))
    if sum(shared[index] > 0 for index in likely) * 2 <= len(likely):
        return [0.5] * len(keys)
    initials = Counter(keys[index][:1] for index in likely)
    return [
        min(length, 2) * 0.75 + 0.5 * (initials[key[:1]] * 4 >= len(likely)) if length else -0.5
        for key, length in zip(keys, shared, strict=True)
    ]


def _indent_scores(lines: list[_Line]) -> dict[int, float]:
    """By each line's first token, where the page sets first lines off by a hanging or a first-line indent.

    That shows in continued lines having one indent, and in the likelier starts having the other.
    """
    known = [line for line in lines if line.indent]
    unmeasured = _without_margin(known)
    continued = Counter(line.indent for line in known if line.above < 1 and line.first not in unmeasured)
    if not continued:
        return {}
    [(inner, _)] = continued.most_common(1)
    outer = [line for line in known if line.indent != inner and line.first not in unmeasured]
    sure = [line.indent == inner for line in known if line.runs_on and line.first not in unmeasured]
    clear = [line.indent != inner for line in known if line.score >= _ENOUGH and not line.sign]
    clear = clear or [line.indent != inner for line in known if line.score >= _ENOUGH]
    if not outer or sum(sure) < _USUAL_SHARE * len(sure) or 2 * sum(clear) < len(clear):
        return {}
    if 2 * sum(line.above >= 1 for line in outer) < len(outer):
        return {}
    starting = {line.first for line in outer}
    return {line.first: _INDENT_WEIGHT if line.first in starting else -_INDENT_WEIGHT for line in known}


def _without_margin(lines: list[_Line]) -> set[int]:
    """The lines of a column that one hanging entry fills, so that its indent is taken for the margin."""
    found: set[int] = set()
    if any(line.runs_on and looks.INDENTED in line.indent for line in lines):
        for indent, group in groupby(lines, key=lambda line: line.indent):
            stretch = list(group)
            if looks.AT_MARGIN in indent and len(stretch) > 20 and sum(line.runs_on for line in stretch) > 4:
                found.update(line.first for line in stretch)
    return found


def _weigh_signs(lines: list[_Line]) -> None:
    """A sign that opens most of the likely lines marks entries. Any other counts against a line."""
    likely = [line for line in lines if line.score >= _ENOUGH]
    signed = Counter(line.sign for line in likely if line.sign and line.sign[0] not in _OPENER_OF.values())
    plain = sum(not line.sign for line in likely)
    # Bullets more often mark examples and subentries, of which there may be many.
    recurring = any(
        count >= _LEAST_CASES
        and count >= (8 * plain if is_bullet(sign[0]) or sign[0] in "+—–" else plain / 3)
        for sign, count in signed.items()
    )
    for line in lines:
        if recurring and line.sign and line.sign[0] not in _OPENER_OF.values():
            line.score += _SIGN_WEIGHT
        elif line.sign:
            line.score -= _INDENT_WEIGHT if not recurring else _SIGN_WEIGHT
        elif recurring:
            line.score -= _SIGN_WEIGHT / 2


def _weigh_type(lines: list[_Line]) -> None:
    """Where nearly all clear cases share a type that other lines lack, a line needs it."""
    clear = [line for line in lines if line.score >= _CLEAR]
    others = [line for line in lines if line.score < _LIKELY]
    traits: list[Callable[[Token], Hashable]] = [
        lambda word: word.bold,
        lambda word: looks.CAPITALS in word.look,
        lambda word: (word.type.font, word.type.colour, round(word.type.size)),
    ]
    changes = [_TYPE_WEIGHT * line.word.bold for line in lines]
    for trait in traits:
        [(usual, count)] = Counter(trait(line.word) for line in clear).most_common(1) or [(None, 0)]
        elsewhere = sum(trait(line.word) == usual for line in others)
        if usual and count >= 0.9 * len(clear) and 2 * elsewhere <= len(others):
            for index, line in enumerate(lines):
                changes[index] += (
                    -2 * _TYPE_WEIGHT if trait(line.word) != usual else 0.0 if line.word.bold else 1.0
                )
    for line, change in zip(lines, changes, strict=True):
        line.score += change
