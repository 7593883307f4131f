"""Page ranges as people type them: `97-123`, `1,4,9-12`, `200-`."""

import re

from dictionary.errors import HeadwordError

_RANGE = re.compile(r"(\d{1,9})?(?:(-)(\d{1,9})?)?")


def positions(ranges: str | None, count: int, place: str) -> list[int]:
    """The chosen positions among `count` pages, counted from 1, in order and each once."""
    if ranges is None:
        return list(range(1, count + 1))
    parts = re.split(r"[,;\s]+", re.sub(r"\s*(?:[-‐‑–—−]|\.\.)\s*", "-", ranges).strip(",; \t\r\n"))
    chosen: set[int] = set()
    for part in parts:
        match = _RANGE.fullmatch(part)
        if not match or not (match[1] or match[3]):
            raise HeadwordError(f"Cannot read the page range {ranges!r}. Write it like 97-123 or 1,4,9-12.")
        first = int(match[1] or 1)
        last = int(match[3] or max(first, count)) if match[2] else first
        if first < 1:
            raise HeadwordError(f"The page range {part} starts at 0, but pages are counted from 1.")
        if last < first:
            raise HeadwordError(
                f"The page range {part} runs backwards. Write both numbers in full, low to high."
            )
        if last > count:
            raise HeadwordError(
                f"The page range {part} goes past the end of {place}, which has {count} "
                f"page{'s' * (count != 1)}. Give positions counted from 1, not printed page numbers."
            )
        chosen.update(range(first, last + 1))
    return sorted(chosen)
