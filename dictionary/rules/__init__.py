"""Parse rules: how one dictionary's print maps to MDF. `kinds` has the closed list of what a rule can say."""

from dictionary.rules.kinds import (
    HEADWORD,
    INITIAL,
    CaptionRule,
    CaseRule,
    EntryRule,
    LookRule,
    MarkerRule,
    RelabelRule,
    RepeatRule,
    Rule,
    StyleRule,
    ValueRule,
)
from dictionary.rules.parse_rules import ParseRules

__all__ = [
    "HEADWORD",
    "INITIAL",
    "CaptionRule",
    "CaseRule",
    "EntryRule",
    "LookRule",
    "MarkerRule",
    "ParseRules",
    "RelabelRule",
    "RepeatRule",
    "Rule",
    "StyleRule",
    "ValueRule",
]
