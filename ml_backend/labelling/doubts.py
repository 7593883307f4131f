"""Where an annotator should look in a Stage 2 draft. Flags never change it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dictionary import markers, span_checks
from dictionary.book import ORPHANED
from dictionary.captions import CAPTIONS
from dictionary.page import Flag, Page
from dictionary.placing.letters import fold
from dictionary.placing.pages import NOT_PRINTED, RUNS_ON
from dictionary.rules import ParseRules
from ml_backend.labelling.tagger import Tagger

NO_FIELD = "no field"
UNLIKE = "unlike the corrected pages: "
MUCH_UNLABELLED = "Much of the text has no field: "
UNLISTED = "Markers that the parse rules do not list: "
FELL_BACK = "Labelled without a model, which failed: "

_NOTES = (NOT_PRINTED, RUNS_ON, ORPHANED, MUCH_UNLABELLED, UNLISTED, FELL_BACK)
_MOST_FLAGS = 12
_LEAST_SEEN = 5
_LONGEST_CAPTION = 12
_CAPTIONS = frozenset(map(fold, CAPTIONS))


def cleared(page: Page) -> Page:
    """The page without anything that Stage 2 gave it."""
    flags = tuple(flag for flag in page.flags if not flag.reason.startswith((NO_FIELD, UNLIKE)))
    notes = tuple(note for note in page.notes if not note.startswith(_NOTES))
    return replace(page, spans=None, entries=None, overflow=(), stage2=None, flags=flags, notes=notes)


def fallback_notes(page: Page) -> tuple[str, ...]:
    return tuple(note for note in page.notes if note.startswith(FELL_BACK))


def captions(corrected: Sequence[Page]) -> frozenset[str]:
    """What people leave without a field."""
    left = Counter(text for page in corrected for text in _unlabelled(page).values())
    return frozenset(text for text, count in left.items() if count > 1)


def with_doubts(page: Page, rules: ParseRules, known_captions: frozenset[str], second: Tagger | None) -> Page:
    left = _unlabelled(page)
    repeated = {
        text for text, count in Counter(left.values()).items() if count > 2 and len(text) <= _LONGEST_CAPTION
    }
    missed = {
        place: text for place, text in left.items() if text not in repeated | known_captions | _CAPTIONS
    }
    longest = sorted(missed, key=lambda place: -len(missed[place]))[:_MOST_FLAGS]
    flags = [_flag(page, *place, NO_FIELD) for place in longest]
    flags += _second_opinion(page, second) if second else []
    notes = []
    share = sum(map(len, missed.values())) / max(len(fold(page.transcript.text)), 1)
    if share > 0.1:
        notes.append(f"{MUCH_UNLABELLED}{share:.0%} of its letters.")
    listed = {"lx"} | {rule.marker for rule in rules.markers}
    unlisted = sorted({span.marker for span in span_checks.fields(page)} - listed)
    if rules.markers and unlisted:
        notes.append(UNLISTED + ", ".join(unlisted))
    return replace(page, flags=(*page.flags, *sorted(flags)), notes=(*page.notes, *notes))


def _unlabelled(page: Page) -> dict[tuple[int, int], str]:
    return {place: fold(page.transcript.text[slice(*place)]) for place in span_checks.unlabelled(page)}


def _second_opinion(page: Page, tagger: Tagger) -> Iterator[Flag]:
    """Only where the tagger is sure of another marker, and has seen enough of that one."""
    doubted = [
        opinion
        for opinion in tagger.opinions(page)
        if opinion.belief < 0.05
        and opinion.rival_belief > 0.8
        and tagger.counts[opinion.rival] >= _LEAST_SEEN
    ]
    for span, _, rival, _ in sorted(doubted, key=lambda opinion: opinion.belief)[:_MOST_FLAGS]:
        yield _flag(page, span.start, span.end, f"{UNLIKE}{_named(span.marker)} may be {_named(rival)}")


def _named(code: str) -> str:
    name = markers.marker(code).name
    return f"\\{code}" if name == code else f"{name} (\\{code})"


def _flag(page: Page, start: int, end: int, reason: str) -> Flag:
    """On the first line of a stretch of the text."""
    transcript = page.transcript
    line = transcript.line_at(start)
    offset = transcript.line_starts[line]
    length = len(transcript.text[start:end].partition("\n")[0])
    return Flag(len(transcript.header) + line, start - offset, start - offset + length, reason)
