"""YAML that people edit. Every scalar loads as a string, since `no` may be an abbreviation."""

from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from dictionary.errors import HeadwordError

Model = TypeVar("Model", bound=BaseModel)

MAX_CHARACTERS = 2_000_000

_PLAINER = dict.fromkeys(("model_type", "dict_type"), "should be lines of the form `key: value`")


def load(text: str, model: type[Model], source: str) -> Model:
    """Parse and validate; a key with nothing after it takes its default. Errors name `source`."""
    if len(text) > MAX_CHARACTERS:
        raise HeadwordError(f"{source} is longer than the limit of {MAX_CHARACTERS:,} characters.")
    try:
        data = yaml.load(text, _Loader) or {}
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise HeadwordError(f"{source}{line}: {error.problem}.") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise HeadwordError(f"{source} is not valid YAML: {error}") from error
    if isinstance(data, dict):
        data = {key: value for key, value in data.items() if value != ""}
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise HeadwordError(f"{source}: {explain(error)}") from error


def dump(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=10_000)


def explain(error: ValidationError) -> str:
    """The first few problems of a validation, on one line."""
    problems = []
    for item in error.errors()[:3]:
        message = _PLAINER.get(item["type"]) or item["msg"].removeprefix("Value error, ")
        problems.append(f"{'.'.join(map(str, item['loc'])) or 'the whole'}: {message}")
    return "; ".join(problems) + "."


class _Loader(yaml.BaseLoader):
    """Refuses what would lose or multiply text without a word: repeated keys and aliases."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            mark = self.get_mark()
            raise yaml.MarkedYAMLError(problem="put quotes around text that starts with *", problem_mark=mark)
        return super().compose_node(parent, index)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for key, _ in node.value:
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
        return mapping


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", ""))
_Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, "|" if "\n" in text else None
    ),
)
