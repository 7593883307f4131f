"""A rules file as the rows of the form, and its slips by their places. The editor writes the rows back."""

from collections.abc import Callable, Iterator
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from dictionary import yaml_text
from dictionary.catalogue import N_
from dictionary.errors import HeadwordError
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from label_configs.kinds import Json

_DELETES = N_("With nothing in its place, this is deleted wherever it is printed.")
_DOUBLED = N_("A rule above is about the same print, so only one of the two acts.")
_STYLE_NOT_KEPT = N_("The transcripts do not keep this style yet. An admin turns it on under Settings.")
_SUBJECTS = {
    "entries": ("sign", "look"),
    "looks": ("look", "after", "within"),
    "captions": ("caption", "after", "within"),
    "relabel": ("marker", "text"),
}
"""For each section, the keys that say which print a rule is about."""


def sections(rules: ParseRules, text: str) -> Json:
    """Each section's rows, and the comments that `text`, the rules' file, has in it."""
    comments = ParseRules.comments(text)
    found: Json = {
        name: {"rows": rows(getattr(rules, name)), "comments": comments.pop(name, [])}
        for name in ParseRules.model_fields
    }
    found["markers"]["comments"][:0] = [line for lines in comments.values() for line in lines]
    return found


def rows(section: list[Any] | dict[str, str]) -> list[Json]:
    if isinstance(section, dict):
        return [{"key": key, "value": value} for key, value in section.items()]
    return [
        item.model_dump(mode="json", exclude_defaults=True)
        if isinstance(item, BaseModel)
        else {"value": item}
        for item in section
    ]


def slips(error: HeadwordError, translate: Callable[[str], str], *, in_form: bool) -> list[Json]:
    """Why rules were refused. A form shows each slip at its place; a text needs the line in the message."""
    cause = error.__cause__
    if in_form and isinstance(cause, ValidationError):
        return [
            {"path": path, "line": 0, "message": translate(words)}
            for path, words in yaml_text.problems(cause)
        ]
    if in_form and isinstance(cause, yaml.MarkedYAMLError) and cause.problem_mark:
        return [{"path": [], "line": cause.problem_mark.line + 1, "message": cause.problem}]
    return [{"path": [], "line": 0, "message": str(error)}]


def warnings(rules: ParseRules, settings: Settings, translate: Callable[[str], str]) -> list[Json]:
    """The valid rules that may not do what was meant, by their places."""
    return [
        {"path": [section, place], "line": 0, "message": translate(words)}
        for section, place, words in _doubts(rules, settings)
    ]


def _doubts(rules: ParseRules, settings: Settings) -> Iterator[tuple[str, int, str]]:
    for index, written in enumerate(rules.spellings.values()):
        if not written:
            yield "spellings", index, _DELETES
    for index, value in enumerate(rules.values):
        if value.use and not value.means:
            yield "values", index, _DELETES
    for index, style in enumerate(rules.styles):
        if style.use and style.style not in settings.keep_styles:
            yield "styles", index, _STYLE_NOT_KEPT
    for section, keys in _SUBJECTS.items():
        seen = set()
        for index, rule in enumerate(getattr(rules, section)):
            parts = (getattr(rule, key) for key in keys)
            subject = tuple(frozenset(part) if isinstance(part, tuple) else part for part in parts)
            if rule.use and subject in seen:
                yield section, index, _DOUBLED
            seen.update([subject] * rule.use)
