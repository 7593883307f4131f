"""Where an annotator should look in a Stage 2 draft. Flags never change it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dictionary import markers, span_checks
from dictionary.captions import CAPTIONS
from dictionary.letters import fold
from dictionary.outcomes import FlagKind, NoteKind, Outcome
from dictionary.page import Flag, Page
from dictionary.rules import ParseRules
from ml_backend.labelling.tagger import Tagger

_STAGE_2_FLAGS = (FlagKind.NO_FIELD, FlagKind.UNLIKE_CORRECTED)
_STAGE_2_NOTES = (
    *(NoteKind.NOT_PRINTED, NoteKind.RUNS_ON, NoteKind.ORPHANED),
    *(NoteKind.MUCH_UNLABELLED, NoteKind.UNLISTED_MARKERS, NoteKind.LABELLED_LOCALLY),
)
_MOST_FLAGS = 12
_LEAST_SEEN = 5
_LONGEST_CAPTION = 12
_CAPTIONS = frozenset(map(fold, CAPTIONS))


def cleared(page: Page) -> Page:
    """The page without anything that Stage 2 gave it."""
    flags = tuple(flag for flag in page.flags if flag.reason.kind not in _STAGE_2_FLAGS)
    page = page.without_notes(*_STAGE_2_NOTES)
    return replace(page, spans=None, entries=None, overflow=(), stage2=None, flags=flags)


def fallback_notes(page: Page) -> tuple[Outcome, ...]:
    return page.notes_of(NoteKind.LABELLED_LOCALLY)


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
    flags = [_flag(page, *place, FlagKind.NO_FIELD()) for place in longest]
    flags += _second_opinion(page, second) if second else []
    notes = []
    share = sum(map(len, missed.values())) / max(len(fold(page.transcript.text)), 1)
    if share > 0.1:
        notes.append(NoteKind.MUCH_UNLABELLED(percent=round(100 * share)))
    listed = {"lx"} | {rule.marker for rule in rules.markers}
    unlisted = sorted({span.marker for span in span_checks.fields(page)} - listed)
    if rules.markers and unlisted:
        notes.append(NoteKind.UNLISTED_MARKERS(markers=", ".join(unlisted)))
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
        reason = FlagKind.UNLIKE_CORRECTED(label=_named(span.marker), other_label=_named(rival))
        yield _flag(page, span.start, span.end, reason)


def _named(code: str) -> str:
    name = markers.marker(code).name
    return f"\\{code}" if name == code else f"{name} (\\{code})"


def _flag(page: Page, start: int, end: int, reason: Outcome) -> Flag:
    """On the first line of a stretch of the text."""
    transcript = page.transcript
    line = transcript.line_at(start)
    offset = transcript.line_starts[line]
    length = len(transcript.text[start:end].partition("\n")[0])
    return Flag(len(transcript.header) + line, start - offset, start - offset + length, reason)
