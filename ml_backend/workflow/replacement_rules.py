"""The rules of the replacements that were made across a book, and what they do to a line."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from converters import character_styles
from dictionary import markup
from dictionary.errors import HeadwordError
from dictionary.transcript import Transcript
from ml_backend.learning import OwnRule
from ml_backend.learning.fixes import own
from studio.store import Store
from studio.store.replacements import Lines

_CODE_WITH_ITS_SPACES = re.compile(rf"( *{character_styles.OPENER} *)")


class Made(NamedTuple):
    number: int
    rule: OwnRule
    undone: bool


def rule_for(old: str, new: str, whole_word: bool) -> OwnRule:
    if not old or old == new or len(f"{old}{new}.".splitlines()) > 1 or markup.TAG.search(old + "\n" + new):
        raise HeadwordError("Give two different texts, each within one line and without <b> or <i>.")
    return OwnRule(read=old, printed=new, whole_word=whole_word)


def made(store: Store) -> list[Made]:
    """Every replacement, in the order in which they were made."""
    return [
        Made(number, OwnRule.model_validate_json(rule), undone)
        for number, rule, undone in store.replacements.all()
    ]


def rules_in_force(store: Store, after: int = 0) -> tuple[OwnRule, ...]:
    """The rules of the replacements that were not undone, and whose number is above `after`."""
    return tuple(one.rule for one in made(store) if not one.undone and one.number > after)


def replaced_lines(lines: Lines, rules: Iterable[OwnRule]) -> Lines:
    """Applies the rules as drafts do: tags neither hide a match nor move, and ñ is not an n.

    A line that would be left empty stays, so that lines keep their places for the way back.
    """

    def replaced(line: str, rule: OwnRule) -> str:
        return "".join(own.replaced([rule], Transcript.of([line])).lines) or line

    for rule in rules:
        lines = tuple(replaced(line, rule) if rule.read in markup.plain(line) else line for line in lines)
    return lines


def replaced_values(values: Lines, rule: OwnRule) -> Lines:
    """Applies a rule to the values that people typed, but not to a style code such as `|fv{` in them."""

    def replaced(value: str) -> str:
        pieces = _CODE_WITH_ITS_SPACES.split(value)
        pieces[::2] = replaced_lines(tuple(pieces[::2]), [rule])
        return "".join(pieces)

    return tuple(map(replaced, values))
