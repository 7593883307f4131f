"""The editor's live help: wording, newer drafts, printed lines, the entry preview, and drafting the rest.

Every route is a POST of JSON, and none changes a page. Saving and submitting are the overlay's.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from flask import Blueprint, abort, jsonify, request
from pydantic import BaseModel, ValidationError

from converters.label_studio_export import MALFORMED
from dictionary import catalogue
from dictionary.catalogue import N_
from dictionary.errors import HeadwordError
from dictionary.markers import MARKERS
from dictionary.page import Flag, Page
from dictionary.settings import Order, Settings
from label_configs import palette
from label_configs.codec import fields, fixed_text, transcript
from label_configs.codec.boxes import annotators_notes
from label_configs.kinds import Json, Kind
from label_configs.labels import name_of
from ml_backend.web.entry_preview import preview
from ml_backend.web.visitor import language
from ml_backend.workflow import rules
from ml_backend.workflow.geometry import located
from ml_backend.workflow.runner import Runner, Worker
from studio.store.tasks import DraftKind, Purpose, Task

_PAGES_COUNTED = 10
"""Labels are ordered by how often the latest corrected pages use them."""
_MOST_PAGE_CHARACTERS = 200_000
_BY_ROWS = N_("Each row of the table starts a new line, with a space between its cells.")


class _Body(BaseModel):
    page: str = ""
    round: int = 1
    result: list[Json] = []
    """What the screen holds now."""
    version: str = ""
    """Of the draft that the screen has."""
    start: int = 0


@dataclass
class _Request:
    worker: Worker
    kind: Kind
    body: _Body

    @cached_property
    def task(self) -> Task:
        tasks = self.worker.book.store.tasks.of(self.kind, self.body.page)
        return next((one for one in tasks if one.round == self.body.round), None) or abort(
            404, "No such task."
        )

    @cached_property
    def page(self) -> Page:
        """The page as the screen holds it now."""
        task, result = self.task, self.body.result
        try:
            if self.kind is Kind.FIELDS:
                page = fields.decode(task.page, self.worker.book.store.tasks.text(task), result)
            else:
                page = transcript.decode(task.page, result)
        except (HeadwordError, *MALFORMED) as error:
            abort(400, f"The result cannot be read: {error!r}")
        if sum(map(len, page.transcript.lines)) > _MOST_PAGE_CHARACTERS:
            abort(413, f"A page may have {_MOST_PAGE_CHARACTERS:,} characters.")
        return page


def editor_routes(runner: Runner) -> Blueprint:
    routes = Blueprint("editor", __name__)

    @routes.route(f"/headword/projects/<int:project>/<any({', '.join(_ACTIONS)}):action>", methods=["POST"])
    def answer(project: int, action: str) -> Any:
        found = runner.worker_of(project) if project < 2**31 else None
        if not found:
            abort(404, "This project belongs to none of this workspace's dictionaries.")
        try:
            body = _Body.model_validate_json(request.get_data())
        except ValidationError as error:
            abort(400, f"The request is malformed: {error.errors()[0]['msg']}")
        return jsonify(_ACTIONS[action](_Request(*found, body)))

    return routes


def _wording(asked: _Request) -> Json:
    """What an editor needs once for its project: translations, the palette, guidelines and labels."""
    book, code = asked.worker.book, language()
    reply = {
        "language": code,
        "languages": catalogue.own_names(),
        "messages": catalogue.messages(code),
        "palette": palette.keys(book.settings.alphabet, book.store.record.typed_letters),
        "guidelines": _guidelines(book.settings, asked.kind, code),
        "dictionary": book.name,
        "kind": asked.kind,
        "names": {},
        "used": [],
        "listed": [],
    }
    if asked.kind is not Kind.FIELDS:
        return reply
    pages, settings = book.store.pages.latest_corrected(Kind.FIELDS, _PAGES_COUNTED), book.settings
    counts = Counter(span.marker for page in pages for span in page.spans or () if span.is_field)
    current = rules.current(book.store)
    # The first rules list every common marker, whether or not the book has it.
    common = {marker for marker, row in MARKERS.items() if row.common}
    listed = [rule.marker for rule in current.rules.markers if rule.marker not in common]
    return reply | {
        "names": {marker: name_of(marker, settings, code) for marker in MARKERS},
        "used": [marker for marker, _ in counts.most_common()],
        "listed": listed if current.submitted else [],
    }


def _guidelines(settings: Settings, kind: Kind, code: str) -> list[str]:
    by_rows = kind is Kind.TRANSCRIPT and settings.order is Order.ROWS
    lines = [catalogue.translations(code).gettext(_BY_ROWS)] if by_rows else []
    return [*lines, *filter(str.strip, settings.guidelines.splitlines())]


def _draft(asked: _Request) -> Json:
    """The task's draft, unless the screen has it: at first the stored one, then any that learning makes."""
    task, worker = asked.task, asked.worker
    stage = worker.fields if asked.kind is Kind.FIELDS else worker.transcripts
    learns = (
        asked.body.version and task.draft_kind is DraftKind.MODEL and task.purpose is not Purpose.REPLACED
    )
    digest = stage.digest() if learns else task.digest
    if asked.body.version == f"{task.version} {digest}":
        return {"draft": None}
    fresh = stage.fresh_draft(task.page) if digest != task.digest else None
    digest, page = fresh or (digest, worker.book.store.tasks.drafted_page(task))
    if page is None:
        return {"draft": None}
    is_fields = asked.kind is Kind.FIELDS
    origin, code = page.stage2 if is_fields else page.stage1, language()
    first_line = len(page.transcript.header) if is_fields else 0
    draft = {
        "version": f"{task.version} {digest}",
        "result": (fields if is_fields else transcript).encode(page),
        "notes": [note.words(code) for note in annotators_notes(page, origin.failure if origin else None)],
        "flags": [_described(flag, first_line, code) for flag in page.flags if flag.line >= first_line],
    }
    return {"draft": draft}


def _described(flag: Flag, first_line: int, code: str) -> Json:
    arguments = flag.reason.arguments
    readings = [str(arguments[name]) for name in ("reading", "second_reading") if name in arguments]
    place = {"line": flag.line - first_line, "start": flag.start, "end": flag.end}
    return place | {"reason": flag.reason.words(code), "readings": readings}


def _geometry(asked: _Request) -> Json:
    """The box of each line that the screen shows."""
    page = located(asked.worker.book, asked.page)
    if not (geometry := page.geometry):
        return {"geometry": None}
    lines, header = geometry.lines, len(page.transcript.header)
    shown = lines[header : header + len(page.transcript.body)] if asked.kind is Kind.FIELDS else lines
    keys = ("left", "top", "right", "bottom", "slope")
    boxes = [line and {key: getattr(line, key) for key in keys} for line in shown]
    return {"geometry": {"width": geometry.width, "height": geometry.height, "lines": boxes}}


def _entries(asked: _Request) -> Json:
    book, page = asked.worker.book, asked.page
    pages = book.store.pages
    order = list(pages.all())
    following = pages.corrected(after[0]) if (after := order[order.index(page.id) + 1 :]) else None
    neighbours = [one for one in (asked.worker.fields.previous(page.id), following) if one and one.spans]
    return preview(page, neighbours, rules.current(book.store).rules, book.settings, language())


def _rest(asked: _Request) -> Json:
    """The spans from `start` on, drafted again from those before it."""
    if asked.kind is not Kind.FIELDS:
        abort(400, "Only fields can be drafted again.")
    book, page = asked.worker.book, asked.page
    text, drafted = book.store.tasks.text(asked.task), book.store.tasks.drafted_page(asked.task)
    _, offset_in_text = fixed_text.decode(text, asked.body.result)
    if not 0 <= (start := offset_in_text(asked.body.start)) <= len(page.transcript.text):
        abort(400, "start is outside the page's text.")
    # The origin holds a model's reply, which still counts.
    page = replace(located(book, page), stage2=drafted.stage2 if drafted else None)
    page = asked.worker.fields.labeller().draft_rest(page, start)
    spans = fields.encode(replace(page, notes=(), flags=(), stage2=None))
    return {"result": spans + fixed_text.encode(page.transcript, text)}


_ACTIONS: dict[str, Callable[[_Request], Json]] = {
    "wording": _wording,
    "draft": _draft,
    "geometry": _geometry,
    "entries": _entries,
    "rest": _rest,
}
