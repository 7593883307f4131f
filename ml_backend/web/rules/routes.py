"""The routes of the rules form. Each is a POST of the rules as the screen holds them, and changes nothing."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, abort, jsonify, request
from pydantic import BaseModel, ValidationError

from converters.languages import language_tags
from dictionary import looks
from dictionary.catalogue import translations
from dictionary.errors import HeadwordError
from dictionary.markers import MARKERS
from dictionary.rules import ParseRules
from dictionary.rules.parse_rules import RULE_LISTS
from dictionary.settings import Settings
from label_configs.kinds import Json, Kind
from label_configs.labels import labels, name_of
from ml_backend.engines.registry import parse_spec
from ml_backend.labelling import opening_pages, propose_from_pages
from ml_backend.web.home.rendering import link
from ml_backend.web.rules import rows, sample
from ml_backend.web.visitor import language
from ml_backend.workflow import rules as stored_rules
from ml_backend.workflow.book import Book
from ml_backend.workflow.rule_drafts import read_pages
from ml_backend.workflow.runner import Runner


class _Body(BaseModel):
    text: str
    sample: str = ""
    """The page to show; empty for the one from which the rules were drafted."""
    in_form: bool = True
    """False while the screen shows the text itself."""


def rules_routes(runner: Runner) -> Blueprint:
    routes = Blueprint("rules", __name__)
    actions = ", ".join(_ACTIONS)

    @routes.route(f"/headword/projects/<int:project>/rules/<any({actions}):action>", methods=["POST"])
    def answer(project: int, action: str) -> Any:
        found = runner.worker_of(project) if project < 2**31 else None
        if not found or found[1] is not Kind.RULES:
            abort(404, "This is not the rules project of one of this workspace's dictionaries.")
        try:
            body = _Body.model_validate_json(request.get_data())
        except ValidationError as error:
            abort(400, f"The request is malformed: {error.errors()[0]['msg']}")
        return jsonify(_ACTIONS[action](found[0].book, body))

    return routes


def _open(book: Book, body: _Body) -> Json:
    """The rules as rows, and the choices that the form offers."""
    settings, code, pages = book.settings, language(), list(book.store.pages.all())
    rules, _ = _parsed(body)
    fields = [
        {
            "value": label.code,
            "name": name_of(label.code, settings, code),
            "colour": label.colour,
            "common": _is_usual(label.code, settings),
        }
        for label in labels(settings, {})
    ]
    return {
        "rules": rules and rows.sections(rules, body.text),
        "fields": fields,
        "looks": sample.offered_looks(opening_pages(read_pages(book.store, pages)), code),
        "lineLooks": [looks.AT_MARGIN, looks.INDENTED],
        "pages": pages,
        "sample": _first_sample(book),
        "usesLlm": parse_spec(settings.stage2_model).is_llm,
        "modernTag": language_tags(settings, ())["modern"],
    }


def _check(book: Book, body: _Body) -> Json:
    """The slips or, if there are none, whether these rules are in force and what they make of the sample."""
    rules, slips = _parsed(body)
    current = stored_rules.current(book.store)
    text = current.rules.to_yaml() if current.error else current.text
    reply: Json = {"slips": slips, "textInForce": text if current.submitted else None}
    if rules is None:
        return reply | {"warnings": [], "inForce": False, "sample": None}
    return reply | {
        "warnings": rows.warnings(rules, book.settings, translations(language()).gettext),
        "inForce": current.submitted and current.rules.in_force() == rules.in_force(),
        "sample": _sample(book, body.sample, rules.in_force()),
    }


def _propose(book: Book, body: _Body) -> Json:
    """The rules that the first pages suggest, besides those that the form has."""
    rules, _ = _parsed(body)
    if rules is None:
        return {"proposed": None}
    more = propose_from_pages(read_pages(book.store, book.store.pages.all()), rules, book.settings)
    new = {name: getattr(more, name)[len(getattr(rules, name)) :] for name in RULE_LISTS}
    return {"proposed": {name: rows.rows(section) for name, section in new.items()}}


def _is_usual(code: str, settings: Settings) -> bool:
    """A common field, or its counterpart in a language that the book names."""
    english = MARKERS.get(code[:-1] + "e")
    is_named = MARKERS[code].slot in settings.languages.keys() & {"national", "regional"}
    return MARKERS[code].common or (is_named and english is not None and english.common)


def _parsed(body: _Body) -> tuple[ParseRules | None, list[Json]]:
    """The screen's rules, read as a submission would be; or else None and the slips."""
    try:
        return ParseRules.parse(body.text, submitted=True), []
    except HeadwordError as error:
        return None, rows.slips(error, translations(language()).gettext, in_form=body.in_form)


def _first_sample(book: Book) -> str:
    return book.store.record.sample_page or next(iter(book.store.pages.all()), "")


def _sample(book: Book, page_id: str, rules: ParseRules) -> Json | None:
    page_id = page_id or _first_sample(book)
    if not (page := next(read_pages(book.store, book.store.pages.all(ids=[page_id])), None)):
        return None
    before = read_pages(book.store, filter(None, [book.store.pages.predecessor(page_id)]))
    return {
        "page": page_id,
        "image": link("scan", name=book.name, page=page_id),
        "labelled": sample.is_labelled(page),
        "entries": sample.entries([*before, page], rules, book.settings, language()),
    }


_ACTIONS: dict[str, Callable[[Book, _Body], Json]] = {"open": _open, "check": _check, "propose": _propose}
