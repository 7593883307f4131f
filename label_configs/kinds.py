"""The three kinds of task, each with a screen and a project of its own."""

from enum import StrEnum
from typing import Any

Json = dict[str, Any]


class Kind(StrEnum):
    TRANSCRIPT = "transcript"
    RULES = "rules"
    FIELDS = "fields"


PAGE_KINDS = (Kind.TRANSCRIPT, Kind.FIELDS)
"""The kinds of task that every page has: Stage 1, then Stage 2. The rules belong to the whole book."""
