"""What speaks against each word of a draft: the features of the word error model, and other readings."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dictionary.outcomes import FlagKind
from ml_backend.learning.alignment import Offsets, differences, in_order_of
from ml_backend.learning.flags.spans import FlagSpan, shortened
from ml_backend.learning.hypothesis import Hypothesis
from ml_backend.learning.language_model import LanguageModel
from ml_backend.learning.regression import Floats
from ml_backend.learning.styled_text import TOKEN, WORD, Edit, StyledText, token_around, widened
from ml_backend.learning.voting.network import LONG_DIFFERENCE

FEATURES = {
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
"""The columns of `WordEvidence.rows`, each with its weight before any page is corrected."""

_PASSAGE = 30
"""A reader that differs over this many characters at once has skipped a passage or rewritten it."""
_PASSAGE_WEIGHT = 0.3
"""That says little about each word in it, so it counts this much of an ordinary disagreement."""
_SHORT_LINE = 0.7
"""Of the page's median line length."""

Spans = list[tuple[int, int]]
Compared = Sequence[tuple[Hypothesis, list[Edit]]]
"""Each hypothesis, with the edits that turn the draft into it."""


class WordEvidence(NamedTuple):
    """A word here is a token: all that stands between two spaces. Dictionaries are keyed by its index."""

    styled: StyledText
    spans: Spans
    rows: Floats
    """The `FEATURES` of each word."""
    disputed: set[int]
    """The words that some reader has otherwise."""
    read_otherwise: dict[int, list[Edit]]
    """What other readers have for a word, the strongest first. An edit may cover its neighbours too."""
    suggested: dict[int, list[Edit]]
    """What known confusions would make of a word, the likeliest first."""
    respelled: dict[int, list[Edit]]
    """For each word that no reader wrote so, what the first one had."""
    gaps: list[FlagSpan]
    """Where a reader has a passage that the draft lacks."""


def gather(
    draft: StyledText,
    hypotheses: Sequence[Hypothesis],
    choices: Sequence[tuple[Edit, float]],
    suggestions: Sequence[tuple[Edit, float]],
    language: LanguageModel | None,
) -> WordEvidence:
    """Collects the evidence. Each choice and suggestion comes with the probability that the draft errs."""
    text = draft.flat
    spans = [token.span() for token in TOKEN.finditer(text)]
    strongest_first = sorted(hypotheses, key=lambda one: -one.weight) if len(hypotheses) > 1 else []
    ordered = (one._replace(styled=in_order_of(one.styled, draft)) for one in strongest_first)
    compared = [(one, differences(text, one.styled.flat)) for one in ordered]
    against, rewrapped = _disagreement(draft, spans, compared)
    written = {word for one in hypotheses for word in WORD.findall(one.raw.text)}
    changed = [not written.issuperset(WORD.findall(text, start, end)) for start, end in spans]
    columns: list[ArrayLike] = [
        np.ones(len(spans)),
        against > 0,
        against,
        _strongest(spans, choices),
        _strongest(spans, suggestions),
        np.convolve(np.pad(against, 2), [1, 1, 0, 1, 1], "valid")[: len(spans)] / 2,
        np.full(len(spans), 5 * against.sum() / max(len(spans), 1)),
        rewrapped,
        changed,
    ]
    as_read = _by_word(draft, spans, [differences(text, hypotheses[0].raw.flat)] if any(changed) else [])
    return WordEvidence(
        draft,
        spans,
        np.column_stack([*columns, _own_features(draft, spans, language)]),
        set(np.flatnonzero(against).tolist()),
        _by_word(draft, spans, (edits for _, edits in compared)),
        _by_word(draft, spans, ([edit] for edit, _ in suggestions)),
        {word: as_read.get(word, []) for word, is_changed in enumerate(changed) if is_changed},
        list(_gaps(spans, compared)),
    )


def other_readings(styled: StyledText, edits: Sequence[Edit]) -> Iterator[Edit]:
    """The edits as replacements of whole words, which a flag can offer. Those of a passage are left out."""
    for start, end, text in widened(styled.flat, edits, token_around):
        own = styled.text[start:end]
        is_passage = len(own) >= _PASSAGE * 2 or abs(len(text) - len(own)) >= LONG_DIFFERENCE
        if own.strip() and text.strip() and "\n" not in own and not is_passage:
            yield Edit(start, end, text)


def words_at(spans: Spans, edit: Edit) -> range:
    """The words that an edit changes. One between words counts against the word before it."""
    first = max(bisect_right(spans, (edit.start + 1,)) - 1, 0)
    last = max(bisect_right(spans, (edit.end,)) - 1, first)
    if last > first and spans[first][1] <= edit.start:
        first += 1
    return range(first, min(last + 1, len(spans)))


def _by_word(styled: StyledText, spans: Spans, sources: Iterable[Sequence[Edit]]) -> dict[int, list[Edit]]:
    found = defaultdict(list)
    for edits in sources:
        for edit in other_readings(styled, edits):
            for word in words_at(spans, edit):
                found[word].append(edit)
    return found


def _strongest(spans: Spans, risks: Sequence[tuple[Edit, float]]) -> Floats:
    """For each word, the root of the highest probability among the edits in it."""
    strongest = np.zeros(len(spans))
    for edit, probability in risks:
        for word in words_at(spans, edit):
            strongest[word] = max(strongest[word], sqrt(probability))
    return strongest


def _gaps(spans: Spans, compared: Compared) -> Iterator[FlagSpan]:
    for _, edits in compared:
        for edit in edits:
            if len(extra := edit.text.strip()) - (edit.end - edit.start) >= LONG_DIFFERENCE:
                for word in words_at(spans, edit)[:1]:
                    yield FlagSpan(*spans[word], FlagKind.MORE_IN_A_READING(text=shortened(extra)))


def _disagreement(styled: StyledText, spans: Spans, compared: Compared) -> tuple[Floats, Floats]:
    """For each word, the share of the vote that has it otherwise, and that breaks its line otherwise."""
    against, rewrapped = np.zeros(len(spans)), np.zeros(len(spans))
    total = sum(one.weight for one, _ in compared)
    for one, edits in compared:
        offsets, share = Offsets(edits), one.weight / total
        sizes = {word: edit.end - edit.start for edit in edits for word in words_at(spans, edit)}
        for word, size in sizes.items():
            against[word] += share * (1 if size < _PASSAGE else _PASSAGE_WEIGHT)
        for start, end in styled.lines:
            theirs = one.styled.text[slice(*offsets.span(start - 1, end + 1))]
            if theirs.count("\n") != 2 or abs(len(theirs) - (end - start + 2)) > (end - start) / 3:
                line = words_at(spans, Edit(start, end, ""))
                rewrapped[line.start : line.stop] += share * 2 / sqrt(len(line))
    return against, rewrapped


def _own_features(styled: StyledText, spans: Spans, language: LanguageModel | None) -> Floats:
    """The features that need no second reader, from "most surprising letter" on, each scaled to about 1."""
    if not spans:
        return np.zeros((0, 11))
    surprise = language.surprise(styled.flat) if language else np.zeros(len(styled.text))
    (starts, ends), (firsts, lasts) = np.array(spans).T, np.array(styled.lines).T
    line = np.searchsorted(firsts, starts, "right") - 1
    with_space = np.column_stack([starts, ends + 1]).ravel()  # each word and what follows it
    most, total = (ufunc.reduceat(np.append(surprise, 0), with_space)[::2] for ufunc in (np.maximum, np.add))
    tokens, known = [styled.text[start:end] for start, end in spans], language.words if language else {}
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
            (lasts - firsts + 1)[line] < _SHORT_LINE * np.median(lasts - firsts),
            [token.isupper() for token in tokens],
        ]
    )
