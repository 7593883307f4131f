"""Templates, links and translation. All text is escaped, except the markup that the filters here make."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any, Generic, TypeVar
from urllib.parse import quote, urlencode, urlsplit

import regex
from babel import dates, numbers
from flask import Response, current_app, g, request, url_for
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from dictionary import catalogue, markup, page_ids
from ml_backend.web.home import wording
from ml_backend.web.visitor import language, link_prefix
from ml_backend.workflow.second_readings import Row

Item = TypeVar("Item")

ROWS_SHOWN = 50
KEPT_BY_BROWSER = {"Cache-Control": "private, max-age=60"}
"""For pictures."""
_ELEMENTS = dict.fromkeys(("smallcaps", "underline"), Markup('<span class="{0}">{1}</span>'))


def reader() -> str:
    """The visitor's language."""
    if "language" not in g:
        g.language = language()
    return str(g.language)


def _(text: str, /, **values: object) -> str:
    translated = catalogue.translations(reader(), catalogue.HOME).gettext(text)
    return translated.format_map(values) if values else translated


def link(view: str, **values: Any) -> str:
    """The address of one of our views. A dictionary's view is of the request's own, unless it is named."""
    endpoint = view if "." in view else f"home.{view}"
    if "book" in g and "name" not in values and current_app.url_map.is_endpoint_expecting(endpoint, "name"):
        values["name"] = g.book.name
    return link_prefix() + url_for(endpoint, **values)


def on_this_server(url: str) -> str:
    """A link into Label Studio without its host: the visitor is signed in under the name that she used."""
    return urlsplit(url)._replace(scheme="", netloc="").geturl()


def redirect(address: str) -> Response:
    response = Response(status=303, headers={"Location": address})
    response.autocorrect_location_header = False  # Flask 1 would put the backend's own host before it
    return response


def render(template: str, **values: Any) -> str:
    here = str(request.endpoint).removeprefix("home.")
    return _TEMPLATES.get_template(template).render(language=reader(), here=here, **values)


@dataclass(frozen=True)
class Batch(Generic[Item]):
    """The rows of a long list that one view shows."""

    rows: Sequence[Item]
    start: int
    total: int
    size: int

    @classmethod
    def of(cls, rows: Sequence[Item], size: int = ROWS_SHOWN) -> "Batch[Item]":
        last = max(len(rows) - 1, 0) // size * size
        start = min(max(request.args.get("from", 0, type=int), 0), last)
        return cls(rows[start : start + size], start, len(rows), size)


def _with_query(**changes: object) -> str:
    return "?" + urlencode({**request.args.to_dict(), **changes})


def _marked(line: str, stretches: Iterable[tuple[int, int]] = ()) -> Markup:
    """A line in its bold and italic. `stretches` of its text without tags are highlighted."""
    marks = {offset for start, end in stretches for offset in range(start, end)}
    styles, parts = markup.styles(line), []

    def look(letter: regex.Match[str]) -> tuple[markup.Style, bool]:
        return styles[letter.start()], not marks.isdisjoint(range(*letter.span()))

    # By whole letters, since a tag between a letter and its combining mark would draw them apart.
    for (style, is_marked), letters in groupby(regex.finditer(r"\X", markup.plain(line)), look):
        part = escape("".join(letter[0] for letter in letters))
        for tag in [name for bit, name in markup.TAG_NAMES.items() if style & bit] + ["mark"] * is_marked:
            part = _ELEMENTS.get(tag, Markup("<{0}>{1}</{0}>")).format(tag, part)
        parts.append(part)
    return Markup().join(parts)


def _differences(one: str, other: str) -> list[Markup]:
    """Two lines, each with what the other lacks highlighted, be it letters or their bold and italic."""
    plain = Row(markup.plain(one), markup.plain(other))
    marks = plain.marks()
    if plain.kept == plain.other:
        styles = enumerate(zip(markup.styles(one), markup.styles(other), strict=True))
        marks = (restyled := [(at, at + 1) for at, (was, now) in styles if was != now]), restyled
    return [_marked(line, stretches) for line, stretches in zip((one, other), marks, strict=True)]


def _page_number(page_id: str) -> object:
    return page_id if (number := page_ids.number(page_id)) is None else number


def _runs(pages: Iterable[str]) -> list[str]:
    """Page ids, with each run of three or more numbers in a row as its first and last."""
    runs: list[list[str]] = []
    for page in pages:
        before, number = (page_ids.number(one) for one in (runs[-1][-1] if runs else "", page))
        if before is None or number != before + 1 or not page_ids.follows(runs[-1][-1], page):
            runs.append([])
        runs[-1].append(page)
    return [text for run in runs for text in ([f"{run[0]} – {run[-1]}"] if len(run) > 2 else run)]


def _number(value: float) -> str:
    return numbers.format_decimal(value, locale=catalogue.conventions(reader()))


def _dollars(amount: float) -> str:
    pattern = "#,##0.00" if amount >= 0.1 or not amount else "0.00##"
    return "US$\u00a0" + numbers.format_decimal(amount, pattern, locale=catalogue.conventions(reader()))


def _time(iso: str) -> str:
    """An ISO time in the visitor's format and the server's time zone."""
    moment = datetime.fromisoformat(iso).astimezone()
    return f"{dates.format_date(moment, locale=catalogue.conventions(reader()))} {moment:%H:%M}"


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals.update(
    _=_,
    g=g,
    request=request,
    link=link,
    with_query=_with_query,
    studio=lambda path: link_prefix() + path,
    words=wording,
    differences=_differences,
    languages=catalogue.own_names,
)
_TEMPLATES.filters.update(
    marked=_marked,
    number=_number,
    runs=_runs,
    page_number=_page_number,
    dollars=_dollars,
    time=_time,
    here=on_this_server,
    segment=lambda text: quote(text, safe=""),
    outcome=lambda outcome: outcome.words(reader()),
)
