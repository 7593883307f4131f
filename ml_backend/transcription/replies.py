"""Reading a model's reply. Any wrapping and any sensible shape will do, but no letter is changed or lost."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from converters.readers import markdown
from dictionary.geometry import Geometry
from dictionary.line_pairing import paired
from dictionary.outcomes import NoteKind, Outcome
from dictionary.page import Flag
from dictionary.transcript import Transcript, clean_lines, printable

_LINES = {"type": "array", "items": {"type": "string"}}
SCHEMA = {
    "type": "object",
    "properties": {"header": _LINES, "columns": {"type": "array", "items": _LINES}, "footer": _LINES},
    "required": ["header", "columns", "footer"],
    "additionalProperties": False,
}
MAX_REPLY = 1_000_000
"""Characters. The densest page has about 15,000."""

_THINKING = re.compile(r"\s*<think>.*?</think>", re.DOTALL)
_FENCED = re.compile(r"^```[\w-]*[ \t]*\n(.*?)\n```[ \t]*$", re.DOTALL | re.MULTILINE)
_OBJECT = re.compile(r"""\{\s*["']\w[\w ]{0,40}["']\s*:""")
_LIST = re.compile(r'\s*(?:```\w*\s*)?(?=\[\s*[\[{"\]])')
_PART = re.compile(r"(header|footer|body|columns?|lines|text|left|middle|right)(?:_(?:lines|text|column))?")
_ESCAPE = r"\\u[0-9a-fA-F]{4}"
_SIDES = ("left", "middle", "right")
_LABELS = {"id", "index", "number", "column", "column_id", "position", "name"}


class Unreadable(Exception):
    """The reply is no transcript. The message says why."""


@dataclass(frozen=True)
class Parsed:
    transcript: Transcript
    notes: tuple[Outcome, ...] = ()
    is_json: bool = True
    raw: str = ""
    """An OCR service's own text, before any clean-up."""
    flags: tuple[Flag, ...] = ()
    geometry: Geometry | None = None
    error: float | None = None
    """The character error that the book's own recogniser expects."""


class _EngineExtras(BaseModel):
    """What one of our own engines gives beside the lines."""

    notes: tuple[Outcome, ...] = ()
    raw: str = ""
    flags: tuple[Flag, ...] = ()
    geometry: Geometry | None = None
    error: float | None = None


def parse_reply(text: str, *, is_llm: bool = True, right_to_left: bool = False) -> Parsed:
    """JSON wherever it stands in the reply, or else the reply as Markdown."""
    if is_llm and len(text) > MAX_REPLY:
        raise Unreadable(f"longer than {MAX_REPLY:,} characters")
    thinking = _THINKING.match(text)
    text = text[thinking.end() if thinking else 0 :].lstrip("\ufeff")
    try:
        data = _json_in(text)
        if data is None:
            blocks = _FENCED.findall(text) if text.count("```") <= 20 else []
            inside = "\n".join(blocks)
            is_wrapped = len(inside) > len(text) / 2
            return Parsed(markdown.to_transcript(inside if is_wrapped else text), is_json=False)
        parsed = _parsed(data if isinstance(data, dict) else {"columns": data}, is_llm, right_to_left)
        return parsed if is_llm else _with_extras(parsed, data, _EngineExtras.model_validate_json(text))
    except RecursionError:
        raise Unreadable("the JSON is nested too deeply") from None


def _with_extras(parsed: Parsed, data: dict[str, Any], extras: _EngineExtras) -> Parsed:
    """An engine's geometry is of its lines as it wrote them, before any blank one was dropped."""
    if extras.geometry:
        written = [*data["header"], *(line for column in data["columns"] for line in column), *data["footer"]]
        extras.geometry = paired(extras.geometry, written, parsed.transcript.lines)
    return replace(parsed, **dict(extras))


def _json_in(text: str) -> Any:
    listed, braced = _LIST.match(text), _OBJECT.search(text)
    if not listed and not braced:
        return {} if text.strip() == "{}" else None
    # Numbers stay as they were written: "1.10" is not 1.1.
    decoder = json.JSONDecoder(strict=False, parse_int=str, parse_float=str, object_pairs_hook=_once_each)
    try:
        data, end = decoder.raw_decode(text, listed.end() if listed else braced.start() if braced else 0)
    except json.JSONDecodeError as error:
        if not braced and not text.rstrip("` \n").endswith(('"]', "]]", '"', ",")):
            return None  # A first line such as `["a] b` is text.
        raise Unreadable(f"broken JSON ({error.msg.removesuffix(' at')}, line {error.lineno})") from None
    if _OBJECT.search(text, end):
        raise Unreadable("more than one JSON object")
    return data


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = {key.strip().lower(): value for key, value in pairs}
    if len(found) < len(pairs):
        raise Unreadable("a key appears twice in the JSON")
    return found


def _parsed(data: dict[str, Any], is_llm: bool, right_to_left: bool) -> Parsed:
    while len(data) == 1:  # Such as {"page": {...}}.
        [(key, inner)] = data.items()
        if (
            isinstance(inner, list)
            and len(inner) == 1
            and isinstance(inner[0], dict)
            and "header" in inner[0]
        ):
            data = inner[0]
        elif isinstance(inner, dict) and not _PART.fullmatch(key):
            data = inner
        else:
            break
    parts: dict[str, Any] = {}
    notes = [NoteKind.TEXT(text=line) for line in clean_lines(_text(data.get("notes")))] if is_llm else []
    for key, value in data.items():
        part = _PART.fullmatch(key)
        if part and part[1] not in parts:
            parts[part[1]] = value
        elif is_llm and key != "notes" and value:
            notes.append(_aside(key, value))
    if data and not parts:
        raise Unreadable("the JSON has no columns")
    header, footer = _text(parts.pop("header", "")), _text(parts.pop("footer", ""))
    transcript = Transcript.of(_columns(parts, right_to_left), header, footer)
    return Parsed(transcript, tuple(notes))


def _aside(key: str, value: Any) -> Outcome:
    """What a model adds unasked is shown to the annotator. More than a remark may be part of the page."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if len(text) > 300:
        raise Unreadable(f"text under the unknown key {key[:40]!r}")
    return NoteKind.MODEL_REMARK(key=printable(key[:40]), text=" ".join(clean_lines(text)))


def _columns(body: Any, right_to_left: bool) -> list[str]:
    if isinstance(body, dict):
        keys = list(body)
        if set(keys) <= set(_SIDES):
            keys.sort(key=_SIDES.index, reverse=right_to_left)
        return [column for key in keys for column in _columns(body[key], right_to_left)]
    if isinstance(body, list) and any(isinstance(item, list) or _is_column(item) for item in body):
        return [_text(item) for item in body]
    return [_text(body)]


def _is_column(item: Any) -> bool:
    """As opposed to a line."""
    if isinstance(item, dict):
        return any(isinstance(value, list) or _is_column(value) for value in item.values())
    return isinstance(item, str) and "\n" in item.strip()


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(_text, value))
    if isinstance(value, dict):
        contents = [inner for key, inner in value.items() if key not in _LABELS]
        if len(contents) == 1:
            return _text(contents[0])
    elif value is None or isinstance(value, str):
        return _unescaped(value or "")
    raise Unreadable("the JSON holds something other than lines")


def _unescaped(text: str) -> str:
    """Some models escape their JSON twice. No book prints two such escapes in a row, so they are letters."""
    if not re.search(_ESCAPE * 2, text):
        return text
    return re.sub(f"(?:{_ESCAPE})+", lambda run: json.loads(f'"{run[0]}"'), text)
