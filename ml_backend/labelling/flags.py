"""Where an annotator should look in a Stage 2 draft. Flags never change it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dictionary import markers, span_checks
from dictionary.captions import CAPTIONS, is_ruled_out
from dictionary.letters import fold
from dictionary.outcomes import FlagKind, NoteKind, Outcome
from dictionary.page import Flag, Page
from dictionary.rules import ParseRules
from ml_backend.labelling.tagger import FieldScore

_STAGE_2_FLAGS = (FlagKind.NO_FIELD, FlagKind.UNLIKE_CORRECTED)
_STAGE_2_NOTES = (
    *(NoteKind.NOT_PRINTED, NoteKind.RUNS_ON, NoteKind.ORPHANED),
    *(NoteKind.MUCH_UNLABELLED, NoteKind.UNLISTED_MARKERS, NoteKind.LABELLED_LOCALLY),
)
_MOST_FLAGS = 12
_MUCH_UNLABELLED = 0.1
"""A share of the page's letters."""
_UNLIKELY, _LIKELY = 0.05, 0.8
"""Probabilities of a marker."""
_LONGEST_CAPTION = 12
"""In letters."""
_CAPTIONS = frozenset(map(fold, CAPTIONS))


def cleared(page: Page) -> Page:
    """The page without anything that Stage 2 gave it."""
    flags = tuple(flag for flag in page.flags if flag.reason.kind not in _STAGE_2_FLAGS)
    page = page.without_notes(*_STAGE_2_NOTES)
    return replace(page, spans=None, entries=None, overflow=(), stage2=None, flags=flags)


def fallback_notes(page: Page) -> tuple[Outcome, ...]:
    """The note, if any, that a model failed and the page was labelled locally."""
    return page.notes_of(NoteKind.LABELLED_LOCALLY)


def learned_captions(corrected: Sequence[Page]) -> frozenset[str]:
    """The texts that people have left without a field more than once, as bare letters."""
    left = Counter(text for page in corrected for text in _unlabelled(page).values())
    return frozenset(text for text, count in left.items() if count > 1)


def flagged(
    page: Page, rules: ParseRules, known_captions: frozenset[str], scores: Sequence[FieldScore]
) -> Page:
    """A draft with its flags and notes. `scores` are the tagger's, of fields that an LLM drafted."""
    left = _unlabelled(page)
    repeated = {
        text for text, count in Counter(left.values()).items() if count > 2 and len(text) <= _LONGEST_CAPTION
    }
    missed = {
        place: text
        for place, text in left.items()
        if text not in repeated | known_captions | _CAPTIONS and not is_ruled_out(text, rules)
    }
    longest = sorted(missed, key=lambda place: -len(missed[place]))[:_MOST_FLAGS]
    flags = [Flag.over(page.transcript, *place, FlagKind.NO_FIELD()) for place in longest]
    flags += _unlikely_fields(page, scores)
    notes = []
    share = sum(map(len, missed.values())) / max(len(fold(page.transcript.text)), 1)
    if share > _MUCH_UNLABELLED:
        notes.append(NoteKind.MUCH_UNLABELLED(percent=round(100 * share)))
    listed = {"lx", *(rule.marker for rule in rules.markers), *(rule.becomes for rule in rules.relabel)}
    listed |= {rule.marker for rule in rules.looks} | {rule.marker for rule in rules.captions}
    unlisted = sorted({span.marker for span in span_checks.fields(page)} - listed)
    if rules.markers and unlisted:
        notes.append(NoteKind.UNLISTED_MARKERS(markers=", ".join(unlisted)))
    return replace(page, flags=(*page.flags, *sorted(flags)), notes=(*page.notes, *notes))


def _unlabelled(page: Page) -> dict[tuple[int, int], str]:
    return {place: fold(page.transcript.text[slice(*place)]) for place in span_checks.unlabelled(page)}


def _unlikely_fields(page: Page, scores: Sequence[FieldScore]) -> Iterator[Flag]:
    """Flags where the tagger is sure of another marker."""
    unlikely = [one for one in scores if one.probability < _UNLIKELY and one.best_probability > _LIKELY]
    for span, _, best, _ in sorted(unlikely, key=lambda one: one.probability)[:_MOST_FLAGS]:
        reason = FlagKind.UNLIKE_CORRECTED(label=_named(span.marker), other_label=_named(best))
        yield Flag.over(page.transcript, span.start, span.end, reason)


def _named(code: str) -> str:
    name = markers.marker(code).name
    return f"\\{code}" if name == code else f"{name} (\\{code})"
