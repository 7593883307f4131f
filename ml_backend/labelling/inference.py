"""Pass 1: parse rules from the introduction and a sample page."""

import json
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from dictionary import markers
from dictionary.errors import HeadwordError
from dictionary.outcomes import Failed, FailureKind, is_waiting
from dictionary.page import MARKS, Page
from dictionary.rules import ParseRules
from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.calls import Caller
from ml_backend.labelling import asking, requests
from ml_backend.labelling.proposals.first_pages import opening_pages, propose_from_pages
from ml_backend.labelling.reply import without_thoughts
from ml_backend.labelling.starter import starter_rules

_SAMPLE_CANDIDATES = 20


class RulesAwaited(HeadwordError):
    """A person has yet to save a `manual:` model's reply."""


def sample_page(pages: Iterable[Page]) -> Page | None:
    """The fullest of the first pages that have dictionary text."""
    first = islice((page for page in pages if page.transcript.body and not page.no_text), _SAMPLE_CANDIDATES)
    return max(first, key=lambda page: len(page.transcript.text), default=None)


def infer_rules(
    settings: Settings,
    caller: Caller,
    introduction: Sequence[Scan],
    sample: Page,
    sample_scan: Scan | None,
    *,
    first_pages: Sequence[Page] = (),
    fresh: bool = False,
) -> ParseRules:
    """A model's rules or, with no LLM, a starter from typography. Raises if the model fails.

    Both get the proposals that `first_pages` suggest.
    """
    chain = asking.models(settings, "rules")
    request = requests.for_rules(settings, introduction, sample, sample_scan)
    rules, origin = asking.ask(settings, caller, request, _read, fresh=fresh)
    if rules is None and origin.failure and (is_waiting(origin.failure) or chain[-1].is_llm):
        failure = FailureKind.NO_RULES(model=origin.model, failure=origin.failure)
        raise RulesAwaited(str(failure)) if is_waiting(failure) else Failed(failure)
    rules = rules or starter_rules([sample, *opening_pages(first_pages)], settings)
    return propose_from_pages(first_pages, rules, settings)


def _read(reply: str) -> ParseRules:
    """JSON, with anything around it. A marker that cannot be one is left out, not held against the rest."""
    reply = without_thoughts(reply)
    try:
        data = json.JSONDecoder().raw_decode(reply, reply.index("{"))[0]
        if isinstance(data.get("abbreviations"), list):
            data["abbreviations"] = {pair["printed"]: pair["meaning"] for pair in data["abbreviations"]}
        if isinstance(data.get("markers"), list):
            data["markers"] = list(filter(_is_usable, data["markers"]))
        rules = ParseRules.model_validate(
            {key: data[key] for key in requests.RULES_SCHEMA["required"] if data.get(key)}
        )
    except (ValueError, AttributeError, KeyError, TypeError, RecursionError) as error:
        raise Failed(FailureKind.MALFORMED()) from error
    if not rules.markers:
        raise Failed(FailureKind.NO_MARKERS())
    return rules


def _is_usable(item: Any) -> bool:
    code = str(item.get("marker", "") if isinstance(item, dict) else item).strip().removeprefix("\\")
    return markers.is_marker(code) and code not in MARKS
