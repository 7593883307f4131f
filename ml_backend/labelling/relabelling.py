"""The relabelling rules that a person has accepted, applied to a draft."""

from collections.abc import Sequence
from dataclasses import replace

from dictionary.page import RESTRICTED, Page, Span
from dictionary.rules import RelabelRule
from dictionary.span_ids import by_headword


def wording(page: Page, span: Span) -> str:
    """A field's text as rules name it."""
    return " ".join(page.transcript.text[span.start : span.end].split()).rstrip(",;:")


def uncontradicted(rules: Sequence[RelabelRule], corrected: Sequence[Page]) -> list[RelabelRule]:
    """The rules, less any that turns one marker into another where people have used both."""
    used = {span.marker for page in corrected for span in page.spans or ()}
    return [rule for rule in rules if rule.text or not {rule.marker, rule.becomes} <= used]


def relabelled(page: Page, rules: Sequence[RelabelRule]) -> Page:
    """The page with the rules applied once to each field. A rule for its very text wins."""
    changes = {(rule.marker, rule.text): rule.becomes for rule in rules}
    if not changes or not page.spans:
        return page
    spans = tuple(
        replace(
            span,
            marker=changes.get((span.marker, wording(page, span)))
            or changes.get((span.marker, ""), span.marker),
        )
        for span in page.spans
    )
    if any((old.marker == "lx") != (new.marker == "lx") for old, new in zip(page.spans, spans, strict=True)):
        marks = [(span.start, span.end, span.marker) for span in spans if span.is_field]
        restrictions = [span for span in spans if span.marker == RESTRICTED]
        spans = (*by_headword(page.transcript.text, marks), *restrictions)
    return replace(page, spans=spans)
