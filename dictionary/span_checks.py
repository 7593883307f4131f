"""What is wrong with a page's spans: fields that overlap, and printed text with no field."""

import regex

from dictionary.page import ENTRY, Page, Span

_WORDS = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}])?", regex.DOTALL)


def fields(page: Page) -> list[Span]:
    """The spans that are not entry marks, in printed order."""
    return sorted(
        (span for span in page.spans or () if span.marker != ENTRY), key=lambda s: (s.start, s.end, s.id)
    )


def overlaps(page: Page) -> list[tuple[Span, Span]]:
    """Pairs of fields that share more than spaces."""
    text, pairs = page.transcript.text, []
    open_spans: list[Span] = []
    for span in fields(page):
        open_spans = [other for other in open_spans if other.end > span.start]
        pairs += [
            (other, span) for other in open_spans if text[span.start : min(span.end, other.end)].strip()
        ]
        open_spans.append(span)
    return pairs


def unlabelled(page: Page) -> list[tuple[int, int]]:
    """The stretches between fields that hold letters or digits, from the first of those to the last."""
    if page.no_text:
        return []
    text, found, reached = page.transcript.text, [], 0
    for start, end in [*((span.start, span.end) for span in fields(page)), (len(text), len(text))]:
        words = _WORDS.search(text, reached, start) if start > reached else None
        if words:
            found.append(words.span())
        reached = max(reached, end)
    return found
