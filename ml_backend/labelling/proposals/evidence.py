"""How much evidence a proposal needs, and where a field's look is read."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from dictionary import span_checks
from dictionary.page import Page, Span
from ml_backend.labelling.tokens import Token

LEAST_CASES = 3
_USUAL_SHARE = 0.8


def is_usual(times: int, chances: int) -> bool:
    return times >= LEAST_CASES and times >= _USUAL_SHARE * chances


def first_words(page: Page, tokens: Sequence[Token]) -> Iterator[tuple[Span, Token]]:
    """Each field that has a word, with the first of them."""
    words = [token for token in tokens if token.is_word]
    for span in span_checks.fields(page):
        at = bisect_left(words, span.start, key=lambda word: word.start)
        if at < len(words) and words[at].start < span.end:
            yield span, words[at]
