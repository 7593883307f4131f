"""Which lines start an entry. No one cue is needed, so pages with no bold or italic work too."""

import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.distance import Prefix

from dictionary.captions import CAPTIONS
from dictionary.hyphens import HYPHENS
from dictionary.letters import fold
from dictionary.markup import Style
from ml_backend.labelling.tokens import Token, line_widths
from ml_backend.labelling.typography.words import PARTS_OF_SPEECH

BEFORE_HEADWORD = "*†√°=’'‘ˈ" + HYPHENS
_ENDS_SENTENCE = ".!?。।"
_OPENER_OF = {")": "(", "]": "[", "）": "（", "】": "【"}
_ENOUGH, _CLEAR, _BOLD = 3.0, 4.0, 2.5


def entry_starts(page: Sequence[Token]) -> list[int]:
    """The index of each entry's first token."""
    firsts = [index for index, token in enumerate(page) if token.opens_line]
    lines = [page[start:end] for start, end in pairwise([*firsts, len(page)])]
    widths, bracketed = line_widths(page), _bracketed(page)
    # A book that sets subentries as bold suffixes in mid-line also has some at the start of a line.
    suffixes = sum(
        t.text in HYPHENS and t.spaced and not t.opens_line and Style.BOLD in t.style for t in page
    )
    scores, keys, bold = {}, {}, set()
    for number, line in enumerate(lines):
        head = _head(line)
        if head is not None and line[0].line not in bracketed:
            above = _above(lines[number - 1], line, widths) if number else 1
            scores[number] = _own(line, head) + above - 2.0 * (suffixes > 5 and line[0].text in HYPHENS)
            keys[number] = fold("".join(token.text for token in line[head : head + 3]))
            bold |= {number} if Style.BOLD in line[head].style else set()
    likely = [number for number, score in scores.items() if score >= 1.5 or number in bold]
    kinship = _kinship(keys, likely if len(bold) < 3 else sorted(bold))
    scores = {number: score + kinship[number] for number, score in scores.items()}
    # Where nearly all the clear cases are bold, a line needs bold. OCR often misses some of it.
    clear = [number in bold for number, score in scores.items() if score >= _CLEAR]
    needs_bold = bool(bold) and sum(clear) >= 0.9 * len(clear)
    return [
        firsts[number]
        for number, score in scores.items()
        if (score >= _ENOUGH - _BOLD if number in bold else score >= _ENOUGH and not needs_bold)
    ]


def _bracketed(page: Sequence[Token]) -> set[int]:
    """The lines that start between a bracket and its partner. One that OCR lost has no partner nearby."""
    opened: dict[str, int] = {}
    lines: set[int] = set()
    for token in page:
        if token.text in _OPENER_OF.values():
            opened[token.text] = token.line
        elif (
            start := opened.pop(_OPENER_OF.get(token.text, ""), None)
        ) is not None and token.line - start <= 6:
            lines.update(range(start + 1, token.line + 1))
    return lines


def _head(line: Sequence[Token]) -> int | None:
    """Where a headword could stand in a line: first, or after a homograph number or an asterisk."""
    for index, token in enumerate(line[:4]):
        if token.is_word:
            return index
        if not (token.is_number and len(token.text) == 1) and token.text not in BEFORE_HEADWORD + ".":
            break
    return None


def _own(line: Sequence[Token], head: int) -> float:
    word = line[head]
    rest = [token for token in line[head + 1 :] if token.spaced][:2]
    score = 1.5 * (word.text.isupper() and len(word.text) > 2)
    score -= 2.0 * (line[0].text in HYPHENS) + 2.0 * (word.text.lower() in CAPTIONS and not word.bold)
    score -= 2.0 * (word.style == Style.ITALIC)
    labelled = any(token.style == Style.ITALIC or token.text.lower() in PARTS_OF_SPEECH for token in rest)
    other_script = bool(rest) and rest[0].is_word and rest[0].script != word.script
    return score + 1.0 * (labelled or other_script or (bool(rest) and rest[0].text in "/[—–"))


def _above(above: Sequence[Token], line: Sequence[Token], widths: dict[int, str]) -> float:
    """Whether the line above has finished."""
    last = above[-1]
    if last.text in HYPHENS and not last.spaced and widths[last.line] != "short":
        return -4.0
    if last.text in ",;:¶§•" or (last.is_word and last.text.lower() in CAPTIONS):
        return -3.0
    if unicodedata.category(last.text[0]) in ("So", "Sm"):
        return -3.0
    ended = any(token.text in _ENDS_SENTENCE for token in above[-2:] if not last.is_word)
    bold_runs_on = last.bold and line[0].bold and not ended and widths[last.line] != "short"
    return 1.5 * ended + {"short": 1.5, "near": 0.5, "full": 0.0}[widths[last.line]] - 2.0 * bold_runs_on


def _kinship(keys: dict[int, str], likely: list[int]) -> dict[int, float]:
    """Sorted headwords, in whatever alphabet, start as their neighbours do. Unsorted ones tell nothing."""
    shared = {}
    for number, key in keys.items():
        at = bisect_left(likely, number)
        neighbours = [other for other in likely[max(at - 2, 0) : at + 3] if other != number]
        shared[number] = max((Prefix.similarity(key, keys[other]) for other in neighbours), default=0)
    if sum(shared[number] > 0 for number in likely) * 2 <= len(likely):
        return dict.fromkeys(keys, 0.5)
    initials = Counter(keys[number][:1] for number in likely)
    return {
        number: min(length, 2) * 0.75 + 0.5 * (initials[keys[number][:1]] * 4 >= len(likely))
        if length
        else -0.5
        for number, length in shared.items()
    }
