"""A rules file as the rows of the form, and its slips by their places. The editor writes the rows back."""

from collections.abc import Callable
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from dictionary import yaml_text
from dictionary.errors import HeadwordError
from dictionary.rules import ParseRules
from label_configs.kinds import Json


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
