"""The rules by which our scores differ from MUDIDI's published scorer. Paper mode has none of them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from importlib.metadata import version

from dictionary.errors import HeadwordError


class Rule(StrEnum):
    CURRENT_GRAPHEMES = "current-graphemes"
    """A conjunct such as क्ष is one character, as it has been since Unicode 15.1."""
    STYLE_TAGS = "style-tags"
    """Only `<b>` and `<i>` are markup, and a tag cuts a word only where the style changes."""
    FREE_BREAKS = "free-breaks"
    """Blank lines are not scored, and joining two lines costs nothing."""
    LINES_ONCE = "lines-once"
    """Every line is in one unit, and lines are joined wherever, and only where, that lowers the error."""
    LEFTOVERS_COUNT = "leftovers-count"
    """Every missing or invented line, entry and field is an error, and none passes as matched."""
    TRUE_ORDER = "true-order"
    """The reading order holds only the lines that were read."""
    UNDEFINED_RATES = "undefined-rates"
    """A rate with nothing to measure it on is undefined, and stays out of every mean."""
    MDF_SYNTAX = "mdf-syntax"
    """`\\lx` opens an entry, and a line without a marker continues its field."""
    TRUE_SIMILARITY = "true-similarity"
    """Values are compared by their longest common subsequence, with no letter taken for another."""
    BEST_MATCHING = "best-matching"
    """Entries and fields are paired for the highest total similarity, not greedily."""
    MISSING_PAGES = "missing-pages"
    """A page that a run lacks is scored as empty, not skipped."""
    STRICT_LINES = "strict-lines"
    """A line's CER forgives neither reversed text nor invented accents, and counts no spaces."""


EQUIVALENT = ("ge=de", "gn=dn")


@dataclass(frozen=True)
class Method:
    """All that a score depends on besides the two texts."""

    rules: frozenset[Rule] = frozenset(Rule)
    equivalent: tuple[tuple[str, ...], ...] = tuple(tuple(sorted(pair.split("="))) for pair in EQUIVALENT)
    """Groups of markers that count as one."""

    @classmethod
    def of(
        cls, *, paper: bool = False, equivalent: Iterable[str] | None = None, without: Iterable[str] = ()
    ) -> "Method":
        """`equivalent` holds groups such as `ge=de`, in place of the default ones. `without` names rules."""
        dropped = {_rule(name) for name in without}
        rules = frozenset() if paper else frozenset(Rule) - dropped
        return cls(rules, _groups(EQUIVALENT if equivalent is None else equivalent))

    def __contains__(self, rule: Rule) -> bool:
        return rule in self.rules

    @cached_property
    def marker_classes(self) -> dict[str, str]:
        """For each marker in a group, the one that stands for the group."""
        return {marker: group[0] for group in self.equivalent for marker in group}

    @cached_property
    def signature(self) -> str:
        """Two results compare only if their signatures are the same."""
        parts = [f"headword:{version('headword')}", f"mode:{'default' if self.rules else 'paper'}"]
        if self.rules and (dropped := [rule for rule in Rule if rule not in self.rules]):
            parts.append("without:" + ",".join(dropped))
        equivalent = ",".join("=".join(group) for group in self.equivalent) or "none"
        graphemes = f"regex-{version('regex')}" if Rule.CURRENT_GRAPHEMES in self else "unicode-13"
        parts += ["text:nfc,caseless", f"graphemes:{graphemes}", "match:line-0.7,entry-0.6,field-0.7"]
        return "|".join([*parts, f"equivalent:{equivalent}"])


def _rule(name: str) -> Rule:
    try:
        return Rule(name)
    except ValueError:
        raise HeadwordError(f"There is no rule {name!r}. The rules are {', '.join(Rule)}.") from None


def _groups(written: Iterable[str]) -> tuple[tuple[str, ...], ...]:
    """Groups that share a marker become one."""
    groups: list[set[str]] = []
    for option in [written] if isinstance(written, str) else written:
        for group in re.sub(r"\s*=\s*", "=", option).replace(",", " ").split():
            if group == "none":
                continue
            markers = {marker.lstrip("\\") for marker in group.split("=")}
            if len(markers) < 2 or "" in markers:
                raise HeadwordError(f"{group!r} is not a group of equivalent markers. Write one as ge=de.")
            markers = markers.union(*(other for other in groups if other & markers))
            groups = [other for other in groups if not other & markers] + [markers]
    return tuple(sorted(tuple(sorted(group)) for group in groups))
