"""Settles each dispute by the readers' records, their usual confusions and the book's spelling."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import exp, log, log1p

import numpy as np

from ml_backend.learning.alignment import Offsets, differences, distance, letter_edits
from ml_backend.learning.fixes.evidence import Pair
from ml_backend.learning.language import Floats, Language, snippet, words_of
from ml_backend.learning.regression import fit_choice
from ml_backend.learning.sheet import WORD, Edit, Sheet, word_around
from ml_backend.learning.voting.ballots import STRETCH, Ballot, Dispute

Slips = Counter[tuple[str, str, str]]
"""How often a reader read one string where another is printed."""

_SIGNS = {
    "weight of the readers against": -0.25,
    "their weighted distance": -0.3,
    "their agreement with others on this page": 0.0,
    "they often misread it so": 0.5,
    "their number": 0.0,
    "letters in known words": 0.5,
    "its words recur on the page": 0.3,
    "cost in the language model": -0.2,
    "added length": 0.0,
    "spaces": 0.0,
}
"""The columns of `_features`, each with the weight that learning starts from. Each reader adds one more."""
_PRIOR = np.array(list(_SIGNS.values()))
_COST = list(_SIGNS).index("cost in the language model")
_PULL = 20.0
_MARGIN = 4
_TIE = 1e-6


@dataclass(frozen=True)
class Judge:
    readers: Sequence[str] = ()
    slips: Slips = field(default_factory=Counter)
    weights: Floats = field(default_factory=lambda: _PRIOR)

    def verdicts(self, ballot: Ballot, language: Language | None) -> list[tuple[Edit, float]]:
        """What to write at each dispute, and the chance that another option is the right one."""
        return _verdicts(ballot, _features(ballot, self.readers, self.slips, language) @ self.weights)


def learn(
    ballots: Sequence[Ballot], corrected: Sequence[Sheet], unseen: Sequence[Language]
) -> tuple[Judge, list[list[tuple[Edit, float]]]]:
    """The judge, and its verdicts on each page when it knows only the other pages' slips and spelling."""
    readers = sorted({voice.reader for ballot in ballots for voice in ballot.voices})
    slips = list(map(_slips, ballots, corrected))
    whole: Slips = Counter()
    for own in slips:
        whole.update(own)
    tables = [
        _features(ballot, readers, whole - own, language)
        for ballot, own, language in zip(ballots, slips, unseen, strict=True)
    ]
    shares = [share for page in zip(ballots, corrected, strict=True) for share in _right_options(*page)]
    telling = np.array([any(share) for share in shares for _ in share], bool)
    weights = fit_choice(
        np.concatenate(tables)[telling],
        [len(share) for share in shares if any(share)],
        np.array([one for share in shares for one in share])[telling],
        np.concatenate([_PRIOR, np.zeros(len(readers))]),
        _PULL,
    )
    verdicts = [_verdicts(ballot, table @ weights) for ballot, table in zip(ballots, tables, strict=True)]
    return Judge(readers, whole, weights), verdicts


def _is_long(dispute: Dispute) -> bool:
    lengths = list(map(len, dispute.options))
    return max(lengths) - min(lengths) >= STRETCH


def _verdicts(ballot: Ballot, scores: Floats) -> list[tuple[Edit, float]]:
    verdicts, at = [], 0
    for dispute in ballot.disputes:
        own = scores[at : at + len(dispute.options)].tolist()
        at += len(own)
        if _is_long(dispute):
            # Spelling would always favour the shorter text, so only the votes count.
            own = [
                -sum(ballot.voices[who].weight * distance(said, option) for who, said in dispute.said.items())
                for option in dispute.options
            ]
        top = max(own)
        best = next(index for index, score in enumerate(own) if score > top - _TIE)
        doubt = 1 - 1 / sum(exp(score - top) for score in own)
        verdicts.append((Edit(dispute.start, dispute.end, dispute.options[best]), doubt))
    return verdicts


def _slips(ballot: Ballot, corrected: Sheet) -> Slips:
    return Counter(
        (voice.reader, voice.sheet.flat[start:end], printed)
        for voice in ballot.voices
        for start, end, printed in Pair(voice.sheet, corrected).slips
    )


def _right_options(ballot: Ballot, corrected: Sheet) -> list[list[float]]:
    """For each dispute, 1 shared among the options nearest to the correction; zeros if it teaches nothing."""
    pair, text = Pair(ballot.base, corrected), ballot.base.flat
    offsets, shares = Offsets(pair.edits), []
    for dispute in ballot.disputes:
        start, end = max(dispute.start - _MARGIN, 0), min(dispute.end + _MARGIN, len(text))
        truth = pair.truth[slice(*offsets.span(start, end))]
        costs = [
            distance(text[start : dispute.start] + one + text[dispute.end : end], truth)
            for one in dispute.options
        ]
        least = min(costs)
        telling = least < max(costs) and least <= _MARGIN and not _is_long(dispute)
        shares.append([telling * (cost == least) / costs.count(least) for cost in costs])
    return shares


@lru_cache(maxsize=20_000)
def _confusions(said: str, option: str) -> tuple[tuple[str, str], ...]:
    edits = (slip for edit in differences(said, option) for slip in letter_edits(edit, said))
    return tuple((said[start:end], printed) for start, end, printed in edits)


def _features(ballot: Ballot, readers: Sequence[str], slips: Slips, language: Language | None) -> Floats:
    """A row for each option of each dispute. Without a language, only the votes count."""
    text, rows, snippets = ballot.base.flat, [], []
    on_page = words_of(text) if language else Counter()
    for dispute in ballot.disputes:
        start, end = word_around(text, dispute.start, dispute.end)
        for index, option in enumerate(dispute.options):
            against = [ballot.voices[who].reader for who, said in dispute.said.items() if said != option]
            words = WORD.findall((text[start : dispute.start] + option + text[dispute.end : end]).lower())
            known = sum(len(word) * (word in language.words) for word in words) / 5 if language else 0
            again = sum(on_page[word] > (index == 0) for word in words) / (len(words) or 1)
            rows.append(
                [
                    *_votes(ballot, dispute, option, slips),
                    *(
                        known,
                        again,
                        0.0,
                        max(min(len(option) - len(dispute.options[0]), 3), -3),
                        option.count(" "),
                    ),
                    *(reader in against for reader in readers),
                ]
            )
            snippets.append(snippet(text, dispute.start, dispute.end, option))
    table = np.array(rows, float).reshape(len(rows), len(_PRIOR) + len(readers))
    if language:
        table[:, _COST] = language.costs(snippets)
    return table


def _votes(ballot: Ballot, dispute: Dispute, option: str, slips: Slips) -> tuple[float, ...]:
    """Over the voices against an option: weight, weighted distance, trust on this page, habit, number."""
    weight = far = trust = habit = count = 0.0
    for who, said in dispute.said.items():
        if said != option:
            voice, confusions = ballot.voices[who], _confusions(said, option)
            weight += voice.weight
            far += voice.weight * distance(said, option)
            trust -= log(ballot.strays[who] + 0.01)
            habit += sum(log1p(slips.get((voice.reader, *one), 0)) for one in confusions) / len(confusions)
            count += 1
    return weight, far, trust, habit, count
