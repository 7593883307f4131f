"""Ids for drafted spans. They come from the headword, so that an inserted entry changes no other's."""

import hashlib
import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

from dictionary.carry import carry
from dictionary.page import ENTRY, Page, Span

Mark = tuple[int, int, str]
"""A field without an id: start, end and marker."""

_DRAFTED_MARK = re.compile(r"e[0-9a-f]{10}(_\d+)*")
_DRAFTED_FIELD = re.compile(_DRAFTED_MARK.pattern + r"-(?P<marker>\w+)-\d+")


def marks_of(page: Page) -> list[Mark]:
    """A page's fields in printed order."""
    return sorted((span.start, span.end, span.marker) for span in page.spans or () if span.is_field)


def is_drafted(mark: Span) -> bool:
    """Whether a draft put this entry mark on a headword, or on what is printed just before one."""
    return _DRAFTED_MARK.fullmatch(mark.id) is not None


def drafted_marker(field: Span) -> str | None:
    """The marker that a draft gave a field, as its id has it; None if a person drew it."""
    found = _DRAFTED_FIELD.fullmatch(field.id)
    return found["marker"] if found else None


def identify(text: str, leading: Iterable[Mark], entries: Iterable[Iterable[Mark]]) -> tuple[Span, ...]:
    """Spans for the fields before the first entry and for each entry, with its entry mark."""
    groups = [group for group in map(sorted, entries) if group]
    names = [_name(text, group) for group in groups]
    shared = {name for name, count in Counter(names).items() if count > 1}
    spans = _numbered("top", sorted(leading))
    seen: Counter[str] = Counter()
    for group, name in zip(groups, names, strict=True):
        start, end, _ = group[0]
        # Unnumbered homographs are told apart by the rest of their first line.
        telling = text[start : start + 200].partition("\n")[0] if name in shared else name
        key = ("e" if any(marker == "lx" for _, _, marker in group) else "n") + hashlib.sha256(
            telling.encode()
        ).hexdigest()[:10]
        seen[key] += 1
        key += f"_{seen[key]}" if seen[key] > 1 else ""
        spans += [Span(start, end, ENTRY, key), *_numbered(key, group)]
    return tuple(spans)


def by_headword(text: str, marks: Iterable[Mark], openers: Container[str] = ()) -> tuple[Span, ...]:
    """Spans with ids for these marks, as `identify` makes them, with an entry starting at each `lx`.

    A homograph number just before it goes with it, as do `openers` earlier on its line.
    """
    groups: list[list[Mark]] = [[]]
    for mark in sorted(marks):
        if mark[2] == "lx":
            before, line_start = groups[-1], text.rfind("\n", 0, mark[0]) + 1
            groups.append([])
            while before and (
                numbers_headword(text, before[-1], mark[0])
                or (before[-1][2] in openers and before[-1][0] >= line_start)
            ):
                groups[-1].append(before.pop())
        groups[-1].append(mark)
    return identify(text, groups[0], groups[1:])


def numbers_headword(text: str, mark: Mark, headword_start: int) -> bool:
    """Whether a field is a homograph number printed just before a headword."""
    between = text[mark[1] : headword_start]
    return mark[2] == "hm" and len(between) <= 3 and "\n" not in between


def inheriting(page: Page, earlier: Page) -> Page:
    """A new draft whose entries keep the ids they had in an earlier one, though a headword was corrected."""
    marks = [span for span in earlier.spans or () if span.marker == ENTRY]
    ids = {span.start: span.id for span in carry(marks, earlier.transcript.text, page.transcript.text)[0]}
    if not page.spans or not ids:
        return page
    spans = [replace(s, id=ids.get(s.start, s.id)) if s.marker == ENTRY else s for s in page.spans]
    kept = {span.id for span in spans if span.marker == ENTRY and span.start in ids}
    clashing = [s.marker == ENTRY and s.start not in ids and s.id in kept for s in spans]
    unique = (
        replace(s, id=f"{s.id}_{s.start}") if clash else s for s, clash in zip(spans, clashing, strict=True)
    )
    return replace(page, spans=tuple(unique))


def _name(text: str, group: Sequence[Mark]) -> str:
    return " ".join(text[start:end] for start, end, marker in group if marker in ("lx", "hm"))


def _numbered(key: str, marks: Iterable[Mark]) -> list[Span]:
    counts: Counter[str] = Counter()
    spans = []
    for start, end, marker in marks:
        code = re.sub(r"[^A-Za-z0-9_]", "_", marker)
        counts[code] += 1
        spans.append(Span(start, end, marker, f"{key}-{code}-{counts[code]}"))
    return spans
