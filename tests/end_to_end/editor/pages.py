"""Small pages for the editor's tests."""

from dictionary.page import ENTRY, Page, Span
from dictionary.transcript import Transcript

LINES = [
    "<b>aba</b> <i>n.</i> water; rain",
    "<b>kerna</b> <i>n.</i> cloud <i>~ duru tami</i> a dark cloud",
    "<b>lira</b> <i>v.</i> sing",
    "<b>mota</b> <i>n.</i> grinding stone",
]
FIELDS = (
    "lx aba|ps n.|ge water; rain|lx kerna|ps n.|ge cloud|xv ~ duru tami|xe a dark cloud"
    "|lx lira|ps v.|ge sing|lx mota|ps n.|ge grinding stone"
)


def text_page(page_id="p1", lines=LINES, header="Guide 1", **more):
    return Page(page_id, Transcript.of(["\n".join(lines)], header), **more)


def labelled_page(page_id="p1", lines=LINES, fields=FIELDS, **more):
    """`fields` are markers with their words, in the page's order. Each headword gets an entry mark."""
    transcript, spans, end = text_page(page_id, lines).transcript, [], 0
    for number, field in enumerate(fields.split("|")):
        marker, words = field.split(" ", 1)
        start = transcript.text.index(words, end)
        end = start + len(words)
        spans.append(Span(start, end, marker, f"s{number}"))
        spans += [Span(start, end, ENTRY, f"e{number}")] * (marker == "lx")
    return Page(page_id, transcript, spans=tuple(sorted(spans)), **more)
