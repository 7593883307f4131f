"""Confusions that hold only sometimes: a noisy channel, decided by the book's own spelling."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import log, log1p
from typing import NamedTuple

import numpy as np

from ml_backend.learning.fixes.contexts import Fix
from ml_backend.learning.fixes.evidence import LOSS_WEIGHT, Pair, Tally, most_on_a_page
from ml_backend.learning.language_model import LanguageModel, snippet, words_of
from ml_backend.learning.regression import Floats, fit_logistic, probabilities
from ml_backend.learning.styled_text import Edit, StyledText, disjoint, word_around

Confusion = tuple[str, str]
"""What was read, and what is printed."""

RAREST = 0.01
"""A confusion is considered only if at least this share of what was read so is wrong."""
TRIALS_PER_CHARACTER = 0.5
"""The most places tried for each character of a page, which bounds the work."""
SURE = 0.5
"""A suggestion is taken above this probability."""
_FEATURES = {
    "constant": -1.0,
    "log odds of the confusion": 0.8,
    "likelier after this character": 0.7,
    "likelier before this character": 1.2,
    "gain in the language model": 0.35,
    "the gain, where there is one": 0.0,
    "count of the word as read": -0.7,
    "count of the new word": 0.5,
    "added length": 0.5,
    "the word as read recurs on the page": -0.3,
    "the new word is on the page": 0.5,
    "length of the new word, if known": 0.5,
}
"""The columns of `_features`, each with the weight that learning starts from."""
_PRIOR = np.array(list(_FEATURES.values()))
_REGULARISATION = 20.0


class Suggestion(NamedTuple):
    """A place where a known confusion may have happened."""

    edit: Edit
    confusion: Confusion
    probability: float


@dataclass(frozen=True)
class _Record:
    """How often each string was read, and how often it stood for each other, alone and by neighbour."""

    read: Counter[tuple[str, ...]]
    wrong: Counter[tuple[str, ...]]


_NO_RECORD = _Record(Counter(), Counter())


@dataclass(frozen=True)
class Speller:
    confusions: Sequence[Confusion] = ()
    record: _Record = _NO_RECORD
    weights: Floats = field(default_factory=lambda: _PRIOR)
    trusted: Mapping[Confusion, Tally] = field(default_factory=dict)
    """The confusions that it may put right. For the others it only suggests."""

    def respelled(self, styled: StyledText, suggestions: Sequence[Suggestion]) -> StyledText:
        """The text with those suggestions taken that are sure, trusted, and not too many of a kind."""
        sure = [one for one in suggestions if one.probability > SURE and one.confusion in self.trusted]
        times = Counter(one.confusion for one in sure)
        backed = {key for key in times if times[key] <= most_on_a_page(self.record.wrong[key])}
        return styled.edited(disjoint((one.edit for one in sure if one.confusion in backed), gap=1))

    def suggestions(self, text: str, language: LanguageModel) -> list[Suggestion]:
        """Every place where a known confusion may have happened, the likeliest first."""
        trials = [trial for trial in _trials(text, self.confusions) if _may_change(text, trial[0], language)]
        return _suggestions(trials, _features(text, trials, language, self.record, _NO_RECORD), self.weights)


def learn(pairs: Sequence[Pair], unseen: Sequence[LanguageModel]) -> tuple[Speller, list[list[Suggestion]]]:
    """Learns a speller, and gives its suggestions for each page.

    Those are made with the counts of the other pages, and with a language model that has not seen the page.
    """
    misreadings = [
        {_anchored(misreading, pair.draft.text) for misreading in pair.misreadings} for pair in pairs
    ]
    confusions = _frequent(pairs, misreadings)
    if not confusions:
        return Speller(), [[] for _ in pairs]
    texts = [pair.draft.text for pair in pairs]
    trials = [_trials(text, confusions) for text in texts]
    records = list(map(_record, texts, trials, misreadings))
    whole = _Record(Counter(), Counter())
    for record in records:
        whole.read.update(record.read)
        whole.wrong.update(record.wrong)
    trials = [
        [
            (edit, key)
            for edit, key in page
            if whole.wrong[key] > own.wrong[key] and _may_change(text, edit, other)
        ]
        for text, page, own, other in zip(texts, trials, records, unseen, strict=True)
    ]
    rows = [
        _features(text, page, other, whole, own)
        for text, page, other, own in zip(texts, trials, unseen, records, strict=True)
    ]
    right = [edit in made for page, made in zip(trials, misreadings, strict=True) for edit, _ in page]
    weights = fit_logistic(np.concatenate(rows), right, _PRIOR, _REGULARISATION)
    suggestions = [_suggestions(*page, weights) for page in zip(trials, rows, strict=True)]
    trusted = _trusted(pairs, misreadings, suggestions, confusions)
    return Speller(confusions, whole, weights, trusted), suggestions


def _trusted(
    pairs: Sequence[Pair],
    misreadings: Sequence[set[Edit]],
    suggestions: Sequence[Sequence[Suggestion]],
    confusions: Sequence[Confusion],
) -> dict[Confusion, Tally]:
    """The confusions that win. If the speller wins as a whole, also those too rare to have won or lost."""
    tallies: dict[Confusion, Tally] = defaultdict(Tally)
    for page, pair in enumerate(pairs):
        for edit, confusion, chance in suggestions[page]:
            if chance <= SURE:
                break
            if edit in misreadings[page]:
                tallies[confusion].wins[page] += 1
            elif not all(pair.wrong[edit.start : edit.end]):
                tallies[confusion].losses += 1
    is_trusted = Tally.pooled(tallies.values()).margin > 0
    return {
        confusion: tally
        for confusion in confusions
        if (tally := tallies[confusion]).wins.total() > LOSS_WEIGHT * tally.losses
        or (is_trusted and not tally.losses)
    }


def _anchored(misreading: Edit, text: str) -> Edit:
    """The edit, with an insertion made a replacement of the character before it."""
    start, end, new = misreading
    return misreading if start < end else Edit(start - 1, end, text[start - 1] + new)


def _frequent(pairs: Sequence[Pair], misreadings: Sequence[set[Edit]]) -> list[Confusion]:
    made = Counter(
        (pair.draft.text[start:end], printed)
        for pair, own in zip(pairs, misreadings, strict=True)
        for start, end, printed in own
    )
    text = "".join(pair.draft.text for pair in pairs)
    seen = {key: text.count(key[0]) for key in made if "\n" not in key[0]}
    rates = {key: made[key] / (count + 5) for key, count in seen.items()}
    chosen, room = [], TRIALS_PER_CHARACTER * len(text)
    for key in sorted(rates, key=lambda key: (-rates[key], key)):
        if rates[key] >= RAREST and seen[key] <= room:
            chosen.append(key)
            room -= seen[key]
    return chosen


def _trials(text: str, confusions: Sequence[Confusion]) -> list[tuple[Edit, Confusion]]:
    return [
        (Edit(at, at + len(read), printed), (read, printed))
        for read, printed in confusions
        for at in Fix(read, printed).places(text)
    ]


def _words(text: str, edit: Edit) -> tuple[str, str]:
    """The word at an edit, before and after it."""
    start, end = word_around(text, edit.start, edit.end)
    return text[start:end].lower(), (text[start : edit.start] + edit.text + text[edit.end : end]).lower()


def _may_change(text: str, edit: Edit, language: LanguageModel) -> bool:
    """False for an edit that makes a rarer word of one that people have let stand several times."""
    old, new = (language.words.get(word, 0) for word in _words(text, edit))
    return old < 2 or new >= old


def _keys(text: str, edit: Edit, confusion: Confusion) -> tuple[tuple[str, ...], ...]:
    return confusion, (*confusion, text[edit.start - 1], ""), (*confusion, "", text[edit.end])


def _record(text: str, trials: Sequence[tuple[Edit, Confusion]], misreadings: set[Edit]) -> _Record:
    return _Record(
        Counter(key for trial in trials for key in _keys(text, *trial)),
        Counter(key for trial in trials if trial[0] in misreadings for key in _keys(text, *trial)),
    )


def _features(
    text: str,
    trials: Sequence[tuple[Edit, Confusion]],
    language: LanguageModel,
    record: _Record,
    own: _Record,
) -> Floats:
    """A row of `_FEATURES` for each trial. `own` is this page's part of the record, and is left out."""
    flat, on_page, rows = text.replace("\n", " "), words_of(text), []

    def rate(key: tuple[str, ...], usual: float, weight: float) -> float:
        wrong = record.wrong.get(key, 0) - own.wrong.get(key, 0)
        return (wrong + weight * usual) / (record.read.get(key, 0) - own.read.get(key, 0) + weight)

    for edit, confusion in trials:
        alone, before, after = _keys(text, edit, confusion)
        usual = rate(alone, 0.02, 5)
        old, new = _words(text, edit)
        rows.append(
            (
                log(usual / (1 - usual)),
                log(rate(before, usual, 2 / usual) / usual),
                log(rate(after, usual, 2 / usual) / usual),
                log1p(language.words.get(old, 0)),
                log1p(language.words.get(new, 0)),
                len(new) - len(old),
                log(on_page.get(old, 1)),
                log1p(on_page.get(new, 0)),
                len(old) * (new in language.words) / 5,
            )
        )
    as_read = language.costs([snippet(flat, a, b, flat[a:b]) for (a, b, _), _ in trials])
    gain = as_read - language.costs([snippet(flat, *edit) for edit, _ in trials])
    table = np.array(rows).reshape(len(trials), 9)
    return np.column_stack([np.ones(len(trials)), table[:, :3], gain, gain.clip(min=0), table[:, 3:]])


def _suggestions(trials: Sequence[tuple[Edit, Confusion]], rows: Floats, weights: Floats) -> list[Suggestion]:
    chances = probabilities(rows, weights)
    order = np.argsort(-chances, kind="stable")[: int((chances > RAREST).sum())].tolist()
    return [Suggestion(trials[index][0], trials[index][1], float(chances[index])) for index in order]
