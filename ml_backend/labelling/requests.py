"""What a model is asked in the two passes. Whatever is the same for every page comes first."""

from collections.abc import Sequence
from typing import Any

from dictionary import markers
from dictionary.page import Page
from dictionary.rules import ParseRules
from dictionary.scan import Scan
from dictionary.settings import Order, Settings
from ml_backend.engines.base import Part, Request
from ml_backend.labelling.examples import Example
from ml_backend.prompts import render

_LINES_BEFORE = 4


def _record(**properties: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


_TEXT = {"type": "string"}
RULES_SCHEMA = _record(
    markers={"type": "array", "items": _record(marker=_TEXT, description=_TEXT)},
    rules={"type": "array", "items": _TEXT},
    abbreviations={"type": "array", "items": _record(printed=_TEXT, meaning=_TEXT)},
)


def for_rules(settings: Settings, introduction: Sequence[Scan], sample: Page, scan: Scan | None) -> Request:
    return Request(
        "rules",
        "parse",
        render("rules", table=markers.MARKERS.values()),
        _page(sample, scan),
        shared=(*_book(settings), *_introduction(introduction)),
        schema=RULES_SCHEMA,
        effort=settings.fields_effort,
    )


def for_fields(
    settings: Settings,
    shared: tuple[Part, ...],
    page: Page,
    scan: Scan | None,
    previous: Page | None,
    examples: Sequence[Example],
) -> Request:
    # Only the text of the page before: whether it is labelled yet must not change a request that costs money.
    before = previous.transcript.body[-_LINES_BEFORE:] if previous else ()
    context = render("fields-context", examples=examples, before=before)
    parts = (*filter(None, [context]), *_page(page, scan))
    return Request("fields", page.id, render("fields"), parts, shared, effort=settings.fields_effort)


def shared_by_pages(settings: Settings, rules: ParseRules, introduction: Sequence[Scan]) -> tuple[Part, ...]:
    rules = rules.in_force()
    named = [rule.marker for rule in rules.looks] + [rule.marker for rule in rules.captions if rule.marker]
    codes = [*([rule.marker for rule in rules.markers] or markers.MARKERS), *named]
    roles = {rule.marker: rule.description for rule in rules.markers}
    table = {code: roles.get(code) or markers.marker(code).description for code in ("lx", *codes)}
    parts: list[Part] = []
    if settings.use_mdf_guidelines:
        parts.append(
            settings.mdf_guidelines.strip() or render("mdf-guidelines", table=markers.MARKERS.values())
        )
    parts += _book(settings)
    parts += _introduction(introduction) if settings.intro_with_fields else ()
    return *parts, render("fields-rules", table=table, rules=rules)


def _book(settings: Settings) -> tuple[Part, ...]:
    languages = {role: language.name for role, language in settings.languages.items() if language.name}
    by_rows = settings.order == Order.ROWS
    text = render("fields-book", languages=languages, by_rows=by_rows, guidelines=settings.guidelines)
    return (text,) if text else ()


def _introduction(scans: Sequence[Scan]) -> tuple[Part, ...]:
    return (render("fields-introduction", count=len(scans)), *scans) if scans else ()


def _page(page: Page, scan: Scan | None) -> tuple[Part, ...]:
    text = render("fields-page", lines=page.transcript.body, scanned=scan is not None)
    return (scan, text) if scan else (text,)
