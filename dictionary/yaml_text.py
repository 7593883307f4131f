"""YAML that people edit, read so that no text is lost.

Every scalar loads as a string, since `no` may be an abbreviation. `!`, `&` and `*` are text, not tags,
anchors and aliases: they start click letters and reconstructed forms. For `#`, see `FreeText`.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ValidationError

from dictionary.errors import HeadwordError

Model = TypeVar("Model", bound=BaseModel)

MAX_CHARACTERS = 2_000_000

_MOST_PROBLEMS = 3
_LAYOUT: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "width": 10_000}
_PLAINER = dict.fromkeys(("model_type", "dict_type"), "should be lines of the form `key: value`") | {
    "string_type": "should be text. Put quotes around text that holds a colon or starts with a bracket",
    "extra_forbidden": "there is no such key. Check its spelling and its indentation",
}
_LINE_BREAK = re.compile("\r\n?|[\x85\u2028\u2029]")
_HASH_AFTER_ONE_SPACE = re.compile(r" #[^\r\n]*")


class _BeforeHash(str):
    """Unquoted text that one space and a `#` follow. That may start a comment, or be more of the text."""

    whole: str


def whole(text: Any) -> Any:
    """A loaded value, with the `#` and whatever else follows it on its line if that may be text."""
    return text.whole if isinstance(text, _BeforeHash) else text


def _unambiguous(text: Any) -> Any:
    if isinstance(text, _BeforeHash):
        raise ValueError(f"put quotes around “{text.whole}”, or two spaces before # if it starts a comment")
    return text


_KEEP_HASH = BeforeValidator(whole)
FreeText = Annotated[str, _KEEP_HASH]
"""Prose, in which a `#` is text. A comment after it needs two spaces before its `#`."""
ExactText = Annotated[str, BeforeValidator(_unambiguous)]
"""Text that must be right to the letter, so a `#` that may be either is refused."""


def load(text: str, model: type[Model], source: str, context: Any = None) -> Model:
    """Parse and validate; a key with nothing after it takes its default. Errors name `source` and a line."""
    root, data = _parsed(text, source)
    if isinstance(data, dict):
        free = {name for name, field in model.model_fields.items() if _KEEP_HASH in field.metadata}
        data = {key: value for key, value in data.items() if (whole(value) if key in free else value) != ""}
    try:
        return model.model_validate(data, context=context)
    except ValidationError as error:
        line = f", line {_line_of(root, error.errors()[0]['loc'])}" if root else ""
        raise HeadwordError(f"{source}{line}: {explain(error)}") from error


def dump(data: Any) -> str:
    return str(yaml.dump(data, Dumper=_Dumper, **_LAYOUT))


def edited(text: str, changes: Mapping[str, Any], source: str) -> str:
    """The text with these top-level keys set, and with its other lines and its comments as they were.

    Comments inside a list or mapping that is replaced move to above its key.

    ruamel.yaml cannot do this for us: it refuses `alphabet: !ŋ a` and `alphabet: *a b`, which `load` reads.
    """
    for key, value in changes.items():
        root, data = _parsed(text, source)
        if root and (not isinstance(root, yaml.MappingNode) or root.flow_style):
            return dump({**data, **changes})
        # Not a `|` block, which would take in the comment after it.
        written = yaml.safe_dump({key: value}, **_LAYOUT).rstrip("\n")
        found = [pair for pair in (root.value if root else ()) if pair[0].value == key]
        if found:
            [(name, old)] = found
            indent = "\n" + " " * name.start_mark.column
            end = len(text[: _last_scalar(old).end_mark.index].rstrip())
            if isinstance(old, yaml.CollectionNode) and not old.flow_style:
                end += len(text[end:].partition("\n")[0])
                inside = comments(indent + text[name.start_mark.index : end]).get(key, [])
                written = "\n".join([*inside, written])
            rest = " " * text.startswith(" #", end) + text[end:]
            text = text[: name.start_mark.index] + written.replace("\n", indent) + rest
        else:
            indent = "\n" + " " * (root.value[0][0].start_mark.column if root else 0)
            end = root.end_mark.index if root else len(text)  # A line of `...` may end the document.
            added = indent + written.replace("\n", indent) + "\n"
            text = (text[:end].rstrip("\n") + added + text[end:]).lstrip("\n")
    return text


def comments(text: str) -> dict[str, list[str]]:
    """The comments of a document, by top-level key: the lines above the key, and those within its value.

    A comment that follows other text is given with that text, as a comment too, so that it keeps its subject.
    """
    text = _LINE_BREAK.sub("\n", text)
    root, _ = _parsed(text, "The text")
    keys = [key for key, _ in root.value] if isinstance(root, yaml.MappingNode) else []
    bare = list(text)
    for token in yaml.scan(text, Loader=_Loader):
        if isinstance(token, yaml.ScalarToken) and token.start_mark and token.end_mark:
            start, end = token.start_mark.index, token.end_mark.index
            if token.style in ("|", ">"):  # the line that opens a block may end in a comment
                start += len(text[start:end].partition("\n")[0])
            bare[start:end] = re.sub(r"[^\n]", "x", text[start:end])
    found: dict[str, list[str]] = {}
    section, waiting, starts = "", list[str](), {key.start_mark.line: key.value for key in keys}
    for number, (line, masked) in enumerate(zip(text.split("\n"), "".join(bare).split("\n"), strict=True)):
        is_comment = masked.lstrip().startswith("#")
        if "#" in masked:
            waiting.append(line.strip() if is_comment else f"# {line.strip()}")
        if masked.strip() and not is_comment:
            section = starts.get(number, section)
            found.setdefault(section, []).extend(waiting)
            waiting = []
    found.setdefault(section, []).extend(waiting)
    return found


def problems(error: ValidationError) -> list[tuple[tuple[int | str, ...], str]]:
    """Each problem of a validation: the keys and indexes that lead to it, and what is wrong."""
    return [
        (item["loc"], _PLAINER.get(item["type"]) or item["msg"].removeprefix("Value error, "))
        for item in error.errors()
    ]


def explain(error: ValidationError) -> str:
    """The first few problems of a validation, on one line."""
    first = problems(error)[:_MOST_PROBLEMS]
    line = "; ".join(f"{'.'.join(map(str, path)) or 'the whole'}: {words}" for path, words in first)
    return line if line.endswith("?") else line + "."


def _parsed(text: str, source: str) -> tuple[yaml.Node | None, Any]:
    """The document's nodes, which know their lines, and its data."""
    if len(text) > MAX_CHARACTERS:
        raise HeadwordError(f"{source} is longer than the limit of {MAX_CHARACTERS:,} characters.")
    try:
        loader = _Loader(text)
        root = loader.get_single_node()
        return root, (loader.construct_object(root, deep=True) if root else None) or {}
    except yaml.MarkedYAMLError as error:
        raise HeadwordError(_syntax_error(error, source)) from error
    except (yaml.YAMLError, RecursionError) as error:
        raise HeadwordError(f"{source} is not valid YAML: {error}") from error


def _syntax_error(error: yaml.MarkedYAMLError, source: str) -> str:
    """An unclosed quote or bracket is noticed further down, so it is reported where it opens."""
    unclosed = any(words in (error.context or "") for words in ("quoted scalar", "flow ", "simple key"))
    mark = error.context_mark if unclosed else error.problem_mark
    line = f", line {mark.line + 1}" if mark else ""
    is_yamls_own = type(error) is not yaml.MarkedYAMLError
    remedy = " Check the indentation, and put quotes around text with signs." * is_yamls_own
    return f"{source}{line}: {error.problem}.{remedy}"


def _line_of(node: yaml.Node, path: Sequence[int | str]) -> int:
    """The line, from 1, of the deepest node that a path of keys and indexes reaches."""
    line = node.start_mark.line
    for step in path:
        children = node.value if isinstance(node, yaml.CollectionNode) else []
        pairs = children if isinstance(node, yaml.MappingNode) else [(child, child) for child in children]
        found = [pair for index, pair in enumerate(pairs) if step in (index, pair[0].value)]
        if not found:
            break
        line, node = found[0][0].start_mark.line, found[0][1]
    return int(line) + 1


def _last_scalar(node: Any) -> Any:
    """Where a value's text ends. An indented block reaches further, over the comments below it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return node


class _Loader(yaml.BaseLoader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._text = text

    fetch_tag = fetch_anchor = fetch_alias = yaml.BaseLoader.fetch_plain

    def construct_scalar(self, node: Any) -> str:
        rest = None if node.style else _HASH_AFTER_ONE_SPACE.match(self._text, node.end_mark.index)
        if not rest:
            return str(node.value)
        text = _BeforeHash(node.value)
        text.whole = (node.value + rest[0]).strip()
        return text

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                problem = "put quotes around text that starts with a bracket"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    return dumper.represent_scalar("tag:yaml.org,2002:str", str(text), "|" if "\n" in text else None)


_Dumper.add_representer(type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", ""))
_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(_BeforeHash, _represent_text)
