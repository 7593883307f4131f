"""Hand edits. A page's .txt and .mdf win over its .json, which keeps whatever still fits them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from converters import mdf
from dictionary import markup
from dictionary.entry import Entry
from dictionary.line_pairing import with_geometry
from dictionary.outcomes import NoteKind
from dictionary.page import Page
from dictionary.transcript import Transcript

MDF_EDITED = NoteKind.MDF_EDITED()
"""A note on the page, which also tells later readers not to cut the entries from the spans again."""

_MOST_PAIRS = 250_000
_ALIKE = 50


def with_lines(page: Page, lines: tuple[str, ...]) -> Page:
    """The page with other lines, its parts, flags, spans and geometry carried over to them."""
    old = page.transcript
    if lines == old.lines:
        return page
    origins = _origins(old.lines, lines)
    transcript = _laid_out_like(old, lines, origins)
    unchanged = {
        before: after
        for after, before in origins.items()
        if markup.plain(old.lines[before]) == markup.plain(lines[after])
    }
    flags = tuple(replace(flag, line=unchanged[flag.line]) for flag in page.flags if flag.line in unchanged)
    spans = page.spans
    if spans:
        from dictionary.carry import carry
        from dictionary.restriction import with_restrictions_kept

        spans = with_restrictions_kept(page, carry(spans, old.text, transcript.text)[0], transcript.text)
    stage1 = page.stage1 and replace(page.stage1, failure=None) if lines else page.stage1
    no_text = page.no_text and not transcript.body
    edited = replace(page, transcript=transcript, flags=flags, spans=spans, stage1=stage1, no_text=no_text)
    return with_geometry(edited, [page])


def with_entries(page: Page, entries: tuple[Entry, ...]) -> Page:
    """The page with the entries of its .mdf. Each keeps the id and place of the entry it was."""
    old = page.entries or ()
    before, after = ([mdf.format_fields(entry.fields) for entry in side] for side in (old, entries))
    if before == after and page.entries is not None:
        return page
    origins = _origins(before, after)
    kept = tuple(
        replace(old[origins[index]], fields=entry.fields) if index in origins else entry
        for index, entry in enumerate(entries)
    )
    marked = page.spans is not None and MDF_EDITED not in page.notes
    notes = (*page.notes, MDF_EDITED) if marked else page.notes
    return replace(page, entries=kept, notes=notes, no_text=page.no_text and not kept)


def _origins(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each new text that is an old one, as it was or edited or moved, the old one's index."""
    origins = {
        block.b + offset: block.a + offset
        for block in Indel.opcodes(old, new).as_matching_blocks()
        for offset in range(block.size)
    }
    gone = sorted(set(range(len(old))) - set(origins.values()))
    come = [index for index in range(len(new)) if index not in origins]
    taken = set()
    for _, _, after, before in sorted(_likely_pairs(old, new, gone, come)):
        if after not in origins and before not in taken:
            origins[after] = before
            taken.add(before)
    return origins


def _likely_pairs(
    old: Sequence[str], new: Sequence[str], gone: list[int], come: list[int]
) -> Iterator[tuple[float, int, int, int]]:
    reach = max(1, _MOST_PAIRS // max(1, len(come)) // 2)
    for position, after in enumerate(come):
        for before in gone[max(0, position - reach) : position + reach + 1]:
            if likeness := fuzz.ratio(old[before], new[after], score_cutoff=_ALIKE):
                yield -likeness, abs(after - before), after, before


def _laid_out_like(old: Transcript, lines: tuple[str, ...], origins: dict[int, int]) -> Transcript:
    """Each line goes to the part that its old self was in, and a new line to the nearest column."""
    sizes = [len(old.header), *map(len, old.columns or ((),)), len(old.footer)]
    part_of = [part for part, size in enumerate(sizes) for _ in range(size)]
    footer = len(sizes) - 1
    known = {after: part_of[before] for after, before in origins.items()}
    if len(lines) == len(part_of) and all(after == before for after, before in origins.items()):
        known = dict(enumerate(part_of))
    # Header and footer hold only the lines at the very top and bottom.
    top = next((index for index in range(len(lines)) if known.get(index) != 0), len(lines))
    bottom = next(
        (index + 1 for index in reversed(range(top, len(lines))) if known.get(index) != footer), top
    )
    parts, current = [], 1
    for index in range(top, bottom):
        in_place = index in known and known.get(index + 1, footer) >= known[index]
        current = min(max(current, known[index]), footer - 1) if in_place else current
        parts.append(current)
    grouped = groupby(zip(parts, lines[top:bottom], strict=True), key=lambda pair: pair[0])
    return Transcript(
        lines[:top], tuple(tuple(line for _, line in group) for _, group in grouped), lines[bottom:]
    )
