"""From a page's MDF to its spans, with notes on what could not be placed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from dictionary import markers, page_ids
from dictionary.book import predecessors
from dictionary.entry import Entry, Field
from dictionary.letters import fold
from dictionary.outcomes import NoteKind, Outcome
from dictionary.page import Page
from dictionary.placing import edges
from dictionary.placing.anchors import Anchor, anchors
from dictionary.placing.letters import Letters
from dictionary.placing.search import Search, Sought, Stretch
from dictionary.progress import Progress, silent
from dictionary.span_ids import Mark, identify
from dictionary.wording import named

_MOST_NAMED = 6
_LONGEST_NAMED = 40


def place(
    page: Page, entries: Sequence[Entry], leading: Sequence[Field] = (), overflow: Sequence[Field] = ()
) -> Page:
    """The page with spans for these entries, and with its own `overflow`.

    `leading` is what the MDF has before its first `\\lx`, and `overflow` is that of the page before. Both
    are sought above the first entry.
    """
    letters = Letters(page.transcript)
    found = anchors(letters, entries)
    if found and found[0].start == found[0].end == found[0].entry == 0:
        found.pop(0)
    # A model may repeat the headword of the page before, to hang the top of this one on it.
    first = min((anchor.entry for anchor in found), default=len(entries))
    repeated = [item for entry in entries[:first] for item in entry.fields if item.marker != "lx"]
    top, carried = [Sought.of(item) for item in (*leading, *repeated)], list(map(Sought.of, overflow))
    limit = found[0].start if found else len(letters.key)
    Search(letters, (0, limit), top).run()
    Search(letters, (0, limit), top + carried).run()
    groups = [top + carried]
    for anchor, limit in zip(
        found, [*(anchor.start for anchor in found[1:]), len(letters.key)], strict=False
    ):
        reached = max((end for item in groups[-1] for _, end in item.found), default=0)
        window = max(reached, letters.line_start(anchor.start)), limit
        groups.append(_entry(letters, entries[anchor.entry], anchor, window))

    marks = _marks(letters, groups)
    _place_signs(letters.text, groups, marks)
    ending = groups[-1] if found or any(item.found for item in carried) else top
    running_on = _running_on(ending)
    anchored = {anchor.entry for anchor in found}
    lost = [Field("lx", entry.headword) for index, entry in enumerate(entries) if index not in anchored]
    quiet = {*carried, *running_on}
    lost += [item.field for group in groups for item in group if not item.found and item not in quiet]
    beyond = [item.field for item in running_on if not item.found]
    return replace(
        page,
        spans=identify(letters.text, marks[0], marks[1:]),
        overflow=tuple(_rest(item) for item in ending if item.cut or not item.found),
        notes=(*page.notes, *_note(NoteKind.NOT_PRINTED, lost), *_note(NoteKind.RUNS_ON, beyond)),
    )


def place_entries(pages: Sequence[Page], progress: Progress = silent) -> list[Page]:
    """The pages in natural order, with spans found for each that has entries and a transcript but none."""
    previous = predecessors(pages)
    placed: dict[str, Page] = {}
    for page in sorted(pages, key=lambda page: page_ids.natural_key(page.id)):
        if page.spans is None and page.entries is not None and page.transcript.body and not page.no_text:
            overflow = placed[previous[page.id]].overflow if page.id in previous else ()
            page = place(page, page.entries, overflow=overflow)
        placed[page.id] = page
        progress("Finding the fields in their text", len(placed), len(pages))
    return list(placed.values())


def _entry(letters: Letters, entry: Entry, anchor: Anchor, window: Stretch) -> list[Sought]:
    sought = [Sought.of(item) for item in entry.fields if not markers.is_derived(item.marker)]
    headword = next((item for item in sought if item.field.marker == "lx"), None)
    others = [item for item in sought if item is not headword]
    if headword is None:
        Search(letters, window, others).run()
        return others
    if anchor.end > anchor.start:
        headword.found.append((anchor.start, anchor.end))
    Search(letters, window, [headword, *others] if headword.found else others).run()
    if not headword.found:
        # The headword was altered beyond recognition. It is what the other fields leave at the start.
        end = min((start for item in others for start, _ in item.found), default=anchor.start)
        if end > anchor.start and letters.line_start(end - 1) == anchor.start:
            headword.found.append((anchor.start, end))
    return [headword, *others]


def _running_on(sought: list[Sought]) -> list[Sought]:
    """The fields given after the last one that was placed."""
    placed = [index for index, item in enumerate(sought) if item.found]
    return sought[placed[-1] + 1 :] if placed else []


def _rest(item: Sought) -> Field:
    """What the page does not hold of a field."""
    lengths = accumulate(len(fold(character)) for character in item.field.value)
    start = next((index for index, length in enumerate(lengths) if length > item.cut), 0) if item.cut else 0
    while (
        item.cut
        and start
        and not item.field.value[start - 1].isspace()
        and item.field.value[start - 1] in "([“«（"
    ):
        start -= 1
    return Field(item.field.marker, item.field.value[start:])


def _marks(letters: Letters, groups: list[list[Sought]]) -> list[list[Mark]]:
    """From letters to offsets. Each sign between two fields goes to at most one of them."""
    text = letters.text
    pieces = sorted(
        (
            (stretch, number, item)
            for number, group in enumerate(groups)
            for item in group
            for stretch in item.found
        ),
        key=lambda piece: piece[0],
    )
    stretches = [letters.stretch(*stretch) for stretch, _, _ in pieces]

    def limits(index: int) -> Stretch:
        after = stretches[index + 1][0] if index + 1 < len(stretches) else len(text)
        return stretches[index - 1][1] if index else 0, after

    for index, (_, _, item) in enumerate(pieces):
        start, end = edges.as_given(text, stretches[index], limits(index), item.field.value)
        line_end = min((text + "\n").index("\n", end), limits(index)[1]) if item.cut else end
        stretches[index] = start, line_end
    marks: list[list[Mark]] = [[] for _ in groups]
    for index, (_, number, item) in enumerate(pieces):
        stretches[index] = edges.as_printed(text, stretches[index], limits(index), item.field)
        marks[number].append((*stretches[index], item.field.marker))
    return marks


def _place_signs(text: str, groups: list[list[Sought]], marks: list[list[Mark]]) -> None:
    """Values with no letters, such as `○` or `*`, are sought as they are, and leave their group if found."""
    for index, (group, own) in enumerate(zip(groups, marks, strict=True)):
        for item in [item for item in group if own and not item.key and item.field.value]:
            limit = next((min(later)[0] for later in marks[index + 1 :] if later), len(text))
            own.sort()
            for (_, start, _), end in zip(own, [*(mark[0] for mark in own[1:]), limit], strict=True):
                at = text.find(item.field.value, start, end)
                if at >= 0:
                    own.append((at, at + len(item.field.value), item.field.marker))
                    group.remove(item)
                    break


def _note(kind: NoteKind, fields: Sequence[Field]) -> list[Outcome]:
    shown = [f"\\{item.marker} {_shortened(item.value)}" for item in fields if item.value.strip()]
    return [kind(fields=named(shown, _MOST_NAMED, "  "))] if shown else []


def _shortened(value: str) -> str:
    value = " ".join(value.split())
    return value if len(value) <= _LONGEST_NAMED else value[:_LONGEST_NAMED] + "…"
