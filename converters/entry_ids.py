"""Stable ids for entries that were not cut from spans."""

import hashlib
import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from dictionary.entry import Entry
from dictionary.page import Page

_NOT_IDENTITY = frozenset({"lx", "hm", "dt"})


def derived_id(*parts: str) -> str:
    digest = hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()
    return f"{digest[:8]}-{digest[8:12]}-8{digest[13:16]}-a{digest[17:20]}-{digest[20:32]}"


def with_ids(pages: Sequence[Page]) -> list[Page]:
    """Give an id to entries from plain MDF: the UUID in `\\id` or `\\guid`, or else a digest.

    The digest leaves out the headword, so that it survives a correction, unless two entries then agree.
    """
    entries = [entry for page in pages for entry in page.entries or ()]
    keys = [entry.id or _own_id(entry) or _digest(entry) for entry in entries]
    counts, seen = Counter(keys), Counter[str]()
    identified = []
    for entry, key in zip(entries, keys, strict=True):
        if counts[key] > 1:
            key = derived_id(key, *(field.value for field in entry.fields if field.marker in ("lx", "hm")))
        seen[key] += 1
        key = key if seen[key] == 1 else derived_id(key, str(seen[key]))
        identified.append(Entry(entry.fields, key, entry.place, entry.incomplete, entry.draft))
    rest = iter(identified)
    return [replace(page, entries=page.entries and tuple(next(rest) for _ in page.entries)) for page in pages]


def _digest(entry: Entry) -> str:
    return derived_id(*[f"{code} {value}" for code, value, _ in entry.fields if code not in _NOT_IDENTITY])


def _own_id(entry: Entry) -> str:
    written = next((value for code, value, _ in entry.fields if code in ("id", "guid")), "")
    try:
        return written and str(uuid.UUID(written))
    except ValueError:
        return ""
