"""What is wrong with a page's spans: fields that overlap, and printed text with no field."""

from itertools import pairwise

import regex

from dictionary.page import Page, Span

_WORDS = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}])?", regex.DOTALL)


def fields(page: Page) -> list[Span]:
    """The spans that are not marks, in printed order."""
    return sorted((span for span in page.spans or () if span.is_field), key=lambda s: (s.start, s.end, s.id))


def overlaps(page: Page, ordered: list[Span] | None = None) -> list[tuple[Span, Span]]:
    """Pairs of fields that share more than spaces. `ordered` is `fields(page)`, if it is at hand."""
    text, pairs = page.transcript.text, []
    open_spans: list[Span] = []
    for span in ordered or fields(page):
        open_spans = [other for other in open_spans if other.end > span.start]
        pairs += [
            (other, span) for other in open_spans if text[span.start : min(span.end, other.end)].strip()
        ]
        open_spans.append(span)
    return pairs


def doubled_values(page: Page, ordered: list[Span]) -> list[tuple[Span, Span]]:
    """Spans that kept their value when a piece was cut off them, each with that piece.

    Such a value holds the neighbour's words on the neighbour's side, and its own print does not.
    """
    text, found = page.transcript.text, []
    for first, second in pairwise(ordered):
        if first.value or second.value:
            left, right = (
                " ".join(text[span.start : span.end].split()).strip(",;:. ") for span in (first, second)
            )
            if first.value and right not in left and first.value.rstrip(",;:. ").endswith(" " + right):
                found.append((first, second))
            if (
                second.value
                and left not in right
                and regex.match(regex.escape(left) + r"[,;:.]? ", second.value)
            ):
                found.append((second, first))
    return [pair for pair in found if "lx" not in (pair[0].marker, pair[1].marker)]


def unlabelled(page: Page, ordered: list[Span] | None = None) -> list[tuple[int, int]]:
    """The stretches between fields that hold letters or digits, from the first of those to the last."""
    if page.no_text:
        return []
    text, found, reached = page.transcript.text, [], 0
    for start, end in [*((span.start, span.end) for span in ordered or fields(page)), (len(text), len(text))]:
        words = _WORDS.search(text, reached, start) if start > reached else None
        if words:
            found.append(words.span())
        reached = max(reached, end)
    return found
