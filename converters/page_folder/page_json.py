"""A page as JSON: lossless, versioned, and laid out with one line, span, flag or entry per line."""

import json
import re
from collections.abc import Iterator
from dataclasses import MISSING, fields, replace
from functools import cache
from types import NoneType
from typing import Any

from pydantic import TypeAdapter, ValidationError

from dictionary.entry import Field
from dictionary.errors import HeadwordError
from dictionary.outcomes import Outcome
from dictionary.page import Page
from dictionary.transcript import clean_lines
from dictionary.yaml_text import explain

FORMAT = "headword-page"
VERSION = 1

_PARTS = ("header", "columns", "footer")
_SCALARS = (str, int, float, NoneType)
_RECORDS_AT_ONCE = 1000
_SURROGATE = re.compile("[\ud800-\udfff]")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def is_draft(page: Page) -> bool:
    """Whether a model made some of the page and no person has submitted that part."""
    return any(stage and stage.is_draft for stage in (page.stage1, page.stage2))


def page_to_json(page: Page) -> str:
    return "".join(json_pieces(page))


def json_pieces(page: Page) -> Iterator[str]:
    """A page's JSON, piece by piece: one made from an MDF file holds a whole book.

    Keys at their default are left out. `draft` and a span's `text` are there for readers only.
    Failures, notes and flags stand as English sentences, and `outcomes` gives the data of each sentence.
    """
    data: dict[str, Any] = {"format": FORMAT, "version": VERSION, "id": page.id, "draft": is_draft(page)}
    data |= {part: getattr(page.transcript, part) for part in _PARTS}
    data |= {"flags": []} | _plain(page)
    data.pop("transcript", None)
    if outcomes := _outcomes(page):
        data["outcomes"] = {str(outcome): outcome.to_data() for outcome in outcomes}
    text = page.transcript.text
    for span in data.get("spans", ()):
        span["text"] = text[span["start"] : span["end"]]
    for piece in _laid_out(data):
        yield _SURROGATE.sub(lambda match: f"\\u{ord(match[0]):04x}", piece)


def page_from_json(text: str, source: str = "The page's JSON") -> Page:
    """Reads a page from a file's JSON, and checks its offsets, since someone may have edited it."""
    page = stored_page(text, source)
    _check_offsets(page, source)
    if page.geometry and len(page.geometry.lines) != len(page.transcript.lines):
        return replace(page, geometry=None)
    return page


def stored_page(text: str, source: str = "A stored page") -> Page:
    """Reads a page from JSON that only `page_to_json` has touched, without the slow check of offsets."""
    try:
        return _page(json.loads(text), source)
    except (ValueError, RecursionError) as error:
        raise HeadwordError(f"{source} is not valid JSON: {error}.") from error


def is_page_data(data: Any) -> bool:
    return isinstance(data, dict) and data.get("format") == FORMAT


def _page(data: Any, source: str) -> Page:
    if not is_page_data(data):
        raise HeadwordError(f'{source} is not a page of ours: it lacks "format": "{FORMAT}".')
    if data.get("version") != VERSION:
        raise HeadwordError(
            f"{source} has version {data.get('version')!r} and this Headword reads version {VERSION}. "
            "Upgrade Headword."
        )
    try:
        return _adapter().validate_python(
            data | {"transcript": {part: data.get(part, ()) for part in _PARTS}},
            context=data["outcomes"] if isinstance(data.get("outcomes"), dict) else None,
        )
    except ValidationError as error:
        raise HeadwordError(f"{source}: {explain(error)}") from error


@cache
def _adapter() -> TypeAdapter[Page]:
    return TypeAdapter(Page)


def _check_offsets(page: Page, source: str) -> None:
    lines = page.transcript.lines
    if page.spans and clean_lines("\n".join(lines)) != lines:
        raise HeadwordError(f"{source}: its lines were edited, which moves the spans. Edit the .txt instead.")
    for span in page.spans or ():
        if not 0 <= span.start <= span.end <= len(page.transcript.text):
            raise HeadwordError(f"{source}: span {span.id} lies outside the text. Edit the .txt instead.")


def _outcomes(page: Page) -> list[Outcome]:
    failures = [stage.failure for stage in (page.stage1, page.stage2) if stage and stage.failure]
    return [*failures, *page.notes, *(flag.reason for flag in page.flags)]


def _plain(value: Any) -> Any:
    if isinstance(value, Outcome):
        return str(value)
    if isinstance(value, Field):
        return value if value.line else value[:2]
    if isinstance(value, (tuple, list)):
        return [item if isinstance(item, _SCALARS) else _plain(item) for item in value]
    return {
        name: item if isinstance(item, _SCALARS) else _plain(item)
        for name, default in _defaults(value.__class__)
        if (item := getattr(value, name)) != default
    }


@cache
def _defaults(kind: type) -> list[tuple[str, object]]:
    return [
        (field.name, MISSING if field.name == "corrected" else field.default)
        for field in fields(kind)
        if field.compare
    ]


def _laid_out(data: dict[str, Any]) -> Iterator[str]:
    for index, (key, value) in enumerate(data.items()):
        yield f'{"," if index else "{"}\n  "{key}": '
        yield from _listed(value, "  ")
    yield "\n}\n"


def _listed(value: Any, indent: str) -> Iterator[str]:
    if not value or not isinstance(value, tuple | list):
        yield _encode(value)
        return
    inner = indent + "  "
    step = _RECORDS_AT_ONCE if isinstance(value[0], dict) else 1
    for start in range(0, len(value), step):
        yield f"{',' if start else '['}\n{inner}"
        if step == 1:
            yield from _listed(value[start], inner)
        else:  # Hundreds of spans: encoded in one call, and parted at their first key.
            opening = "{" + _encode(next(iter(value[0]))) + ": "
            yield _encode(value[start : start + step])[1:-1].replace(
                f"}}, {opening}", f"}},\n{inner}{opening}"
            )
    yield f"\n{indent}]"
