"""Words that are likely to be wrong, by a model of which words people went on to correct."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import log, log1p, sqrt
from typing import NamedTuple

import numpy as np

from ml_backend.learning.alignment import Offsets, differences
from ml_backend.learning.fixes.evidence import Pair
from ml_backend.learning.flags.marks import Mark, quoted
from ml_backend.learning.language import Floats, Language
from ml_backend.learning.regression import chance_of_yes, fit_yes_or_no
from ml_backend.learning.sheet import TOKEN, WORD, Edit, Sheet, rewritten
from ml_backend.learning.voting.ballots import Voice

USUAL_SHARE = 0.185
"""The threshold is set so that at most this share of the corrected pages' words would be flagged."""
MOST_ON_A_PAGE = 0.4
LEAST_CHANCE = 0.06
# The weights of the columns of `Suspects.rows`.
_PRIOR = np.array([-4.0, 1.5, 3.0, 1.0, 3.0] + [0.0] * 11)
_PULL = 1.0


class Suspects(NamedTuple):
    """Each word of a draft, with what speaks against it."""

    sheet: Sheet
    spans: list[tuple[int, int]]
    rows: Floats
    others: dict[int, list[str]]
    """By word, what other readers have."""
    likelier: dict[int, str]
    """By word, what a known confusion would make of it."""


@dataclass(frozen=True)
class Doubter:
    weights: Floats = field(default_factory=lambda: _PRIOR)
    threshold: float = LEAST_CHANCE

    def marks(self, suspects: Suspects) -> Iterator[Mark]:
        chances = chance_of_yes(suspects.rows, self.weights)
        most = max(int(MOST_ON_A_PAGE * len(chances)), 5)
        for word in np.argsort(-chances, kind="stable")[:most].tolist():
            if chances[word] >= self.threshold:
                yield Mark(*suspects.spans[word], _reason(suspects, word))


def learn(pages: Sequence[Suspects], corrected: Sequence[Sheet]) -> Doubter:
    wrong: list[bool] = []
    for page, truth in zip(pages, corrected, strict=True):
        touched = {word for edit in Pair(page.sheet, truth).edits for word in _words_at(page.spans, edit)}
        wrong += [word in touched for word in range(len(page.spans))]
    if not wrong:
        return Doubter()
    rows = np.concatenate([page.rows for page in pages])
    weights = fit_yes_or_no(rows, wrong, _PRIOR, _PULL)
    # With one reader the signs are weak, and a flag that is mostly wrong teaches people to ignore flags.
    least = LEAST_CHANCE if any(page.others for page in pages) else 4 * LEAST_CHANCE
    return Doubter(weights, max(least, float(np.quantile(chance_of_yes(rows, weights), 1 - USUAL_SHARE))))


def suspects(
    sheet: Sheet,
    voices: Sequence[Voice],
    close_votes: Sequence[tuple[Edit, float]],
    guesses: Sequence[tuple[Edit, float]],
    language: Language | None,
) -> Suspects:
    """`close_votes` and `guesses` lie in this sheet, each with the chance that the sheet is wrong there."""
    text = sheet.flat
    spans = [token.span() for token in TOKEN.finditer(text)]
    against, others = _disagreement(text, spans, voices)
    vote, guess, likelier = np.zeros(len(spans)), np.zeros(len(spans)), {}
    for edit, chance in close_votes:
        for word in _words_at(spans, edit):
            vote[word] = max(vote[word], sqrt(chance))
    for edit, chance in guesses:
        for word in _words_at(spans, edit):
            start, end = spans[word]
            if sqrt(chance) > guess[word] and start <= edit.start and edit.end <= end:
                guess[word], likelier[word] = sqrt(chance), rewritten(text, start, end, [edit])
    disputed = against > 0
    neighbours = np.convolve(np.pad(against, 2), [1, 1, 0, 1, 1], "valid")[: len(spans)] / 2
    whole_page = np.full(len(spans), 5 * against.sum() / max(len(spans), 1))
    columns = [np.ones(len(spans)), disputed, against, vote, guess, neighbours, whole_page]
    rows = np.column_stack([*columns, _looks(sheet, spans, language)])
    return Suspects(sheet, spans, rows, others, likelier)


def _disagreement(
    text: str, spans: list[tuple[int, int]], voices: Sequence[Voice]
) -> tuple[Floats, dict[int, list[str]]]:
    against = np.zeros(len(spans))
    others: dict[int, list[str]] = {}
    total = sum(voice.weight for voice in voices)
    for voice in sorted(voices, key=lambda voice: -voice.weight):
        edits = differences(text, voice.sheet.flat)
        offsets = Offsets(edits)
        sizes = {word: edit.end - edit.start for edit in edits for word in _words_at(spans, edit)}
        for word, size in sizes.items():
            # A reader that skipped a passage says little about each of its words.
            against[word] += voice.weight / total * (1 if size < 30 else 0.3)
            others.setdefault(word, []).append(voice.sheet.flat[slice(*offsets.span(*spans[word]))].strip())
    return against, others


def _looks(sheet: Sheet, spans: list[tuple[int, int]], language: Language | None) -> Floats:
    surprise = language.surprise(sheet.flat).tolist() if language else [0.0] * len(sheet.text)
    known = language.words if language else {}
    top, foot = (sheet.lines[0][1], sheet.lines[-1][0]) if sheet.lines else (0, 0)
    rows = []
    for start, end in spans:
        token = sheet.text[start:end]
        counts = [known.get(word, 0) for word in WORD.findall(token.lower())]
        rows.append(
            (
                max(surprise[start : end + 1]) / 5,
                sum(surprise[start : end + 1]) / (end - start + 1) / 2,
                0 in counts,
                log1p(min(counts, default=0)),
                log(end - start),
                not counts,
                not token[-1].isalnum(),
                end <= top or start >= foot,
                sheet.text[end] == "\n" or sheet.text[start - 1] == "\n",
            )
        )
    return np.array(rows, float).reshape(len(spans), 9)


def _words_at(spans: list[tuple[int, int]], edit: Edit) -> range:
    """The words that an edit changes. One between words counts against the word before it."""
    first = max(bisect_right(spans, (edit.start + 1,)) - 1, 0)
    last = max(bisect_right(spans, (edit.end,)) - 1, first)
    if last > first and spans[first][1] <= edit.start:
        first += 1
    return range(first, min(last + 1, len(spans)))


def _reason(suspects: Suspects, word: int) -> str:
    own = suspects.sheet.text[slice(*suspects.spans[word])]
    if word in suspects.others:
        others = [other for other in dict.fromkeys(suspects.others[word]) if other != own]
        if any(others):
            return f"Also read as {' or '.join(map(quoted, list(filter(None, others))[:2]))}"
        return "Not in every reading" if others else "The readings differ on the space after it"
    if word in suspects.likelier:
        return f"May be {quoted(suspects.likelier[word])}"
    return "Words like this often needed correcting"
