"""What each part of learning gains: it is taken out, and the six splits of `benchmarks.learning` are scored.

A gain is in points of the share of errors that learning removes. For one LLM that share is the mean of five
of the 14, from the best to the worst; for a vote it is that of the five best against the best alone.
The fixes are also measured on two scanned dictionaries.

Run: python -m benchmarks.learning_parts [--data DIR] [--cache DIR]
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from statistics import mean
from unittest.mock import patch

from benchmarks.learning import (
    Sample,
    books,
    error,
    load,
    parser_with_cache,
    ranked,
    raw_error,
    refined,
    splits,
    without_flags,
)
from ml_backend.learning.fixes.spelling import Speller

FIXES = {
    "margins": ("fixes.margins.learn", lambda pairs: {}),
    "letters": ("fixes.contexts.learn_letters", lambda pairs: {}),
    "stray letters": ("fixes.stray_letters.learn", lambda pairs, left: {}),
    "whole words": ("fixes.contexts.learn_words", lambda pairs: {}),
    "spelling": ("fixes.spelling.learn", lambda pairs, unseen: (Speller(), [[] for _ in pairs])),
}
"""Each part's name in ml_backend.learning, and what stands in for it."""
VOTE = {
    "readers' weights": ("readers.ReaderModel.weight", 3.0),
    "readers' confusions": ("ensemble.count_confusions", lambda hypotheses, corrected: Counter()),
    "readings cut short": ("voting.network.cut_short", lambda texts: set()),
}


def removed(taught: Sequence[Sample], scored: Sequence[Sample], models: Sequence[str]) -> float:
    """The share of the best of these models' errors that the drafts do not have."""
    best = min(raw_error(scored, model) for model in models)
    return 1 - error(refined(taught, scored, models), [sample.gold for sample in scored]) / best


def alone(samples: list[Sample]) -> list[float]:
    return [
        mean(removed(taught, scored, [model]) for model in ranked(taught)[::3])
        for taught, scored in splits(samples)
    ]


def voting(samples: list[Sample]) -> list[float]:
    return [removed(taught, scored, ranked(taught)[:5]) for taught, scored in splits(samples)]


def report(title: str, measure: Callable[[], list[float]], parts: Mapping[str, tuple[str, object]]) -> None:
    whole = measure()
    print(f"{title}: {mean(whole):.1%} fewer errors with every part", flush=True)
    for name, (target, stand_in) in parts.items():
        with patch(f"ml_backend.learning.{target}", stand_in):
            gains = [100 * (full - less) for full, less in zip(whole, measure(), strict=True)]
        print(f"  {name}: {mean(gains):.1f} points ({' '.join(f'{gain:.1f}' for gain in gains)})", flush=True)


def main() -> None:
    options = parser_with_cache(__doc__).parse_args()
    samples, scans = load(options.data), books(options.data, options.cache).values()
    with without_flags():
        report("One LLM", lambda: alone(samples), FIXES)
        report("Five LLMs", lambda: voting(samples), FIXES | VOTE)
        report("Scans", lambda: [removed(*book, ["local"]) for book in scans], FIXES)


if __name__ == "__main__":
    main()
