"""A scan straight to MDF, with no transcript. Nothing checks its letters, so it serves experiments only."""

from collections.abc import Sequence

from dictionary.page import Origin
from dictionary.rules import ParseRules
from dictionary.scan import Scan
from dictionary.settings import Order, Settings
from ml_backend.calls import Caller
from ml_backend.engines.base import Request
from ml_backend.labelling import asking
from ml_backend.labelling.requests import shared_by_pages
from ml_backend.prompts import render


def scan_to_mdf(
    settings: Settings, caller: Caller, rules: ParseRules, scan: Scan, introduction: Sequence[Scan] = ()
) -> Origin:
    """The MDF is the origin's `reply`. The model is told what Stage 2 would be told, and the alphabet."""
    instructions = render(
        "one-call",
        by_rows=settings.order is Order.ROWS,
        right_to_left=settings.right_to_left,
        alphabet="" if settings.use_alphabet == "never" else settings.alphabet,
    )
    shared = shared_by_pages(settings, rules, introduction)
    request = Request(
        "fields", f"{scan.id}-one-call", instructions, (scan,), shared, effort=settings.fields_effort
    )
    return asking.ask(settings, caller, request, str, fresh=False)[1]
