"""Words that are likely to be wrong, by a model of which words people went on to correct."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dictionary.outcomes import FlagKind, Outcome
from ml_backend.learning.alignment import Offsets, differences
from ml_backend.learning.fixes.evidence import Pair
from ml_backend.learning.flags.marks import Mark, shortened
from ml_backend.learning.language import Floats, Language
from ml_backend.learning.regression import chance_of_yes, fit_yes_or_no
from ml_backend.learning.sheet import TOKEN, WORD, Edit, Sheet, rewritten
from ml_backend.learning.voting.ballots import STRETCH, Voice

USUAL_SHARE = 0.185
"""The threshold is set so that at most this share of the corrected pages' words would be flagged."""
MOST_ON_A_PAGE = 0.4
MOST_GAPS = 5
LEAST_CHANCE = 0.07
_SIGNS = {
    "constant": -4.5,
    "a reader disagrees": 0.5,
    "share of the vote against": 2.0,
    "close vote": 2.0,
    "a known confusion fits": 3.0,
    "neighbours are disputed": 0.5,
    "the page is disputed": 0.0,
    "readers break its line otherwise": 1.0,
    "changed by a fix": 2.0,
    "most surprising letter": 0.5,
    "mean surprise": 0.0,
    "unknown word": 0.0,
    "frequent word": -0.5,
    "length": -0.25,
    "no letter": 1.0,
    "ends in punctuation": 0.5,
    "first or last line": 1.0,
    "at a line's end": 0.0,
    "short line": 1.0,
    "capitals": 0.5,
}
"""The columns of `Suspects.rows`, each with its weight before any page is corrected."""
_PRIOR = np.array(list(_SIGNS.values()))
_PULL = 100.0


class Suspects(NamedTuple):
    """Each word of a draft, with what speaks against it."""

    sheet: Sheet
    spans: list[tuple[int, int]]
    rows: Floats
    others: dict[int, list[str]]
    """By word, what other readers have."""
    likelier: dict[int, str]
    """By word, what a known confusion would make of it."""
    changed: list[bool]
    """For each word, whether no reader wrote it so."""
    gaps: list[Mark]
    """Where a reader has a passage that the draft lacks. Lost text is hard to see, so these always show."""


@dataclass(frozen=True)
class Doubter:
    weights: Floats = field(default_factory=lambda: _PRIOR)
    threshold: float | None = None
    """Until a page is corrected there is none, and the flags are where readers disagree."""

    def marks(self, suspects: Suspects) -> Iterator[Mark]:
        yield from suspects.gaps[:MOST_GAPS]
        chances = chance_of_yes(suspects.rows, self.weights)
        most = max(int(MOST_ON_A_PAGE * len(chances)), 5)
        for word in np.argsort(-chances, kind="stable")[:most].tolist():
            if chances[word] >= self.threshold if self.threshold else word in suspects.others:
                start, end = suspects.spans[word]
                yield Mark(start, end, _reason(suspects, word))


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
    strongest_first = sorted(voices, key=lambda voice: -voice.weight) if len(voices) > 1 else []
    compared = [(voice, differences(text, voice.sheet.flat)) for voice in strongest_first]
    against, rewrapped, others = _disagreement(sheet, spans, compared)
    written = {word for voice in voices for word in WORD.findall(voice.raw)}
    changed = [not written.issuperset(WORD.findall(text, start, end)) for start, end in spans]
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
    columns: list[ArrayLike] = [
        np.ones(len(spans)),
        disputed,
        against,
        vote,
        guess,
        neighbours,
        whole_page,
        rewrapped,
        changed,
    ]
    rows = np.column_stack([*columns, _looks(sheet, spans, language)])
    return Suspects(sheet, spans, rows, others, likelier, changed, list(_gaps(spans, compared)))


def _gaps(spans: list[tuple[int, int]], compared: Sequence[tuple[Voice, list[Edit]]]) -> Iterator[Mark]:
    for _, edits in compared:
        for edit in edits:
            if len(edit.text.strip()) - (edit.end - edit.start) >= STRETCH:
                for word in _words_at(spans, edit)[:1]:
                    yield Mark(*spans[word], FlagKind.MORE_IN_A_READING(text=shortened(edit.text.strip())))


def _disagreement(
    sheet: Sheet, spans: list[tuple[int, int]], compared: Sequence[tuple[Voice, list[Edit]]]
) -> tuple[Floats, Floats, dict[int, list[str]]]:
    """For each word the share of the vote that has it otherwise, and that has its line otherwise."""
    against, rewrapped = np.zeros(len(spans)), np.zeros(len(spans))
    others: dict[int, list[str]] = {}
    total = sum(voice.weight for voice, _ in compared)
    for voice, edits in compared:
        offsets = Offsets(edits)
        sizes = {word: edit.end - edit.start for edit in edits for word in _words_at(spans, edit)}
        for word, size in sizes.items():
            # A reader that skipped a passage says little about each of its words.
            against[word] += voice.weight / total * (1 if size < 30 else 0.3)
            others.setdefault(word, []).append(voice.sheet.flat[slice(*offsets.span(*spans[word]))].strip())
        for start, end in sheet.lines:
            first, last = offsets.span(start - 1, end + 1)
            theirs = voice.sheet.text[first:last]
            if theirs.count("\n") != 2 or abs(len(theirs) - (end - start + 2)) > (end - start) / 3:
                line = _words_at(spans, Edit(start, end, ""))
                rewrapped[line.start : line.stop] += voice.weight / total * 2 / sqrt(len(line))
    return against, rewrapped, others


def _looks(sheet: Sheet, spans: list[tuple[int, int]], language: Language | None) -> Floats:
    if not spans:
        return np.zeros((0, 11))
    surprise = language.surprise(sheet.flat) if language else np.zeros(len(sheet.text))
    (starts, ends), (firsts, lasts) = np.array(spans).T, np.array(sheet.lines).T
    line = np.searchsorted(firsts, starts, "right") - 1
    with_space = np.column_stack([starts, ends + 1]).ravel()  # each word and what follows it
    most, total = (ufunc.reduceat(np.append(surprise, 0), with_space)[::2] for ufunc in (np.maximum, np.add))
    tokens, known = [sheet.text[start:end] for start, end in spans], language.words if language else {}
    # How often the corrected pages have its rarest word, or -1 if it has no letter.
    least = {
        token: min([known.get(word, 0) for word in WORD.findall(token.lower())], default=-1)
        for token in set(tokens)
    }
    counts = np.array([least[token] for token in tokens])
    return np.column_stack(
        [
            most / 5,
            total / (ends - starts + 1) / 2,
            counts == 0,
            np.log1p(counts.clip(0)),
            np.log(ends - starts),
            counts < 0,
            [not token[-1].isalnum() for token in tokens],
            (line == 0) | (line == len(firsts) - 1),
            (ends == lasts[line]) | (starts == firsts[line]),
            (lasts - firsts + 1)[line] < 0.7 * np.median(lasts - firsts),
            [token.isupper() for token in tokens],
        ]
    )


def _words_at(spans: list[tuple[int, int]], edit: Edit) -> range:
    """The words that an edit changes. One between words counts against the word before it."""
    first = max(bisect_right(spans, (edit.start + 1,)) - 1, 0)
    last = max(bisect_right(spans, (edit.end,)) - 1, first)
    if last > first and spans[first][1] <= edit.start:
        first += 1
    return range(first, min(last + 1, len(spans)))


def _reason(suspects: Suspects, word: int) -> Outcome:
    own = suspects.sheet.text[slice(*suspects.spans[word])]
    if word in suspects.others:
        others = [other for other in dict.fromkeys(suspects.others[word]) if other != own]
        match list(filter(None, others)):
            case [first, second, *_]:
                return FlagKind.ALSO_READ_TWO_WAYS(reading=first, second_reading=second)
            case [only]:
                return FlagKind.ALSO_READ(reading=only)
        return FlagKind.NOT_IN_EVERY_READING() if others else FlagKind.SPACE_DISPUTED()
    if suspects.changed[word]:
        return FlagKind.RESPELLED()
    if word in suspects.likelier:
        return FlagKind.MAY_BE(reading=suspects.likelier[word])
    return FlagKind.OFTEN_CORRECTED()
