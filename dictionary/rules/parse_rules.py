"""All the rules of one dictionary, and the YAML file that holds them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, ValidationError, ValidationInfo, field_validator
from pydantic_core import InitErrorDetails

from dictionary import yaml_text
from dictionary.errors import HeadwordError
from dictionary.markers import MARKERS
from dictionary.rules import kinds
from dictionary.rules.kinds import HEADWORD, Exact, Filled, MarkerRule, Rule, Text

RULE_LISTS = ("entries", "looks", "captions", "relabel", "case", "values", "repeats", "styles")
"""The sections whose items are a `Rule`."""

_COMMENTS = {
    "markers": "The fields of this dictionary, one a line: the MDF marker, a colon, and what it holds here.",
    "entries": "What starts an entry, root, derivative, subentry or nothing, such as\n"
    "  - {sign: ×, starts: root}",
    "looks": "Looks that mean a field, such as\n  - {look: [italic, round brackets], marker: ps}",
    "captions": "Words and signs in no field, and the field that each announces, if any, such as\n"
    "  - {caption: v. g., marker: xv}",
    "relabel": "Markers to change in every new draft, such as\n  - {marker: de, becomes: ge}",
    "case": "Fields to export in lower case, such as\n  - {markers: [lx], exceptions: [Paris]}",
    "values": "Printed signs that the export spells out, such as\n"
    f'  - {{printed: "~", means: "{HEADWORD}", markers: [xv, se]}}',
    "repeats": "Words that repeat the field before, such as\n  - {printed: idem}",
    "styles": "Styles that values keep, such as\n  - {style: smallcaps}",
    "parts_of_speech": "Parts of speech: as printed, a colon, and the name to export.",
    "spellings": "A second orthography: letters as printed, a colon, and as they are written today.",
    "abbreviations": "The book's abbreviations: as printed, a colon, and the meaning.",
    "rules": "Read only by an LLM: how to tell the fields apart, in sentences. Start each with a dash.",
}
# What pasting from a chat window or a web page brings along, and YAML refuses.
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_LAYOUT = re.compile(r"^[ \t\xa0]+|(?<=^-)\xa0|(?<=\S:)[\t\xa0]", re.MULTILINE)
_LAST_KEYS = ("markers", "after", "within", "why", "use")
_HOW_TO_ACCEPT = 'A rule with "use: no" is a proposal. To accept it, change no to yes.'


def _as_spaces(found: re.Match[str]) -> str:
    return found[0].expandtabs(2).replace("\xa0", " ")


class ParseRules(BaseModel):
    model_config = kinds.Frozen.model_config

    markers: list[MarkerRule] = []
    entries: list[kinds.EntryRule] = []
    looks: list[kinds.LookRule] = []
    captions: list[kinds.CaptionRule] = []
    relabel: list[kinds.RelabelRule] = []
    case: list[kinds.CaseRule] = []
    values: list[kinds.ValueRule] = []
    repeats: list[kinds.RepeatRule] = []
    styles: list[kinds.StyleRule] = []
    parts_of_speech: dict[Filled, Filled] = {}
    spellings: dict[Filled, Exact] = {}
    abbreviations: dict[Text, Text] = {}
    rules: list[Text] = []
    """Sentences, which only an LLM reads."""

    @field_validator("markers", mode="before")
    @classmethod
    def _listed(cls, markers: Any) -> Any:
        """People write a mapping or a list of codes; the MUDIDI files have a list of objects."""
        if isinstance(markers, dict):
            return [{"marker": code, "description": text} for code, text in markers.items()]
        if isinstance(markers, list):
            return [{"marker": item} if isinstance(item, str) else _present(item) for item in markers]
        return markers

    @field_validator("markers")
    @classmethod
    def _once_each(cls, markers: list[MarkerRule]) -> list[MarkerRule]:
        roles: dict[str, dict[str, None]] = {}
        for rule in markers:
            roles.setdefault(rule.marker, {})[rule.description] = None
        return [
            MarkerRule(marker=code, description="; ".join(filter(None, texts)))
            for code, texts in roles.items()
        ]

    @field_validator("rules", mode="before")
    @classmethod
    def _sentences(cls, rules: Any) -> Any:
        """YAML reads a sentence with a colon in it as a mapping."""
        if isinstance(rules, str):
            return yaml_text.whole(rules).splitlines()
        if not isinstance(rules, list):
            return rules
        return [
            " ".join(f"{key}: {yaml_text.whole(text)}" for key, text in rule.items())
            if isinstance(rule, dict)
            else rule
            for rule in rules
        ]

    @field_validator(*RULE_LISTS)
    @classmethod
    def _known_markers(cls, rules: list[Rule], info: ValidationInfo) -> list[Rule]:
        """A marker that is neither MDF's nor listed is a slip, which would make a field of its own."""
        if "markers" not in info.data or (info.context or {}).get("any_marker"):
            return rules
        known = {*MARKERS, *(rule.marker for rule in info.data["markers"])}
        slips = [
            InitErrorDetails(
                type="value_error",
                loc=(index, key),
                input=code,
                ctx={"error": f"there is no marker {code}. Correct it, or list it under `markers`"},
            )
            for index, rule in enumerate(rules)
            for key, code in _markers_of(rule)
            if rule.use and code not in known
        ]
        if slips:
            raise ValidationError.from_exception_data(cls.__name__, slips)
        return rules

    @property
    def proposals(self) -> list[Rule]:
        """The rules that nobody has accepted."""
        return [rule for name in RULE_LISTS for rule in getattr(self, name) if not rule.use]

    def in_force(self) -> "ParseRules":
        """The rules without the proposals: all that drafts and exports depend on."""
        return self.model_copy(
            update={name: [r for r in getattr(self, name) if r.use] for name in RULE_LISTS}
        )

    @classmethod
    def parse(cls, text: str, source: str = "The parse rules", *, submitted: bool = False) -> "ParseRules":
        """Reads rules from our YAML, or from the JSON of the MUDIDI dataset.

        `submitted` rules may come from the screen of 0.2.0, which had no `looks` and took any marker.
        """
        text = _FENCE.sub("", text)
        if not text.lstrip().startswith("{") or len(text) > yaml_text.MAX_CHARACTERS:
            context = {"any_marker": submitted and "\nlooks:" not in text}
            return yaml_text.load(_LAYOUT.sub(_as_spaces, text), cls, source, context)
        try:
            data = json.loads(text)
            data.pop("dictionary_name", None)
            return cls.model_validate(_present(data))
        except json.JSONDecodeError as error:
            raise HeadwordError(f"{source}, line {error.lineno}: not valid JSON ({error.msg}).") from error
        except RecursionError as error:
            raise HeadwordError(f"{source}: the JSON is nested too deeply.") from error
        except ValidationError as error:
            raise HeadwordError(f"{source}: {yaml_text.explain(error)}") from error

    @staticmethod
    def comments(text: str) -> dict[str, list[str]]:
        """The comments of a text that `parse` reads, by section."""
        text = _FENCE.sub("", text)
        return {} if text.lstrip().startswith("{") else yaml_text.comments(_LAYOUT.sub(_as_spaces, text))

    def to_yaml(self) -> str:
        sections = self.model_dump() | {"markers": {rule.marker: rule.description for rule in self.markers}}
        sections |= {name: list(map(_written, getattr(self, name))) for name in RULE_LISTS}
        parts = []
        for name, content in sections.items():
            proposing = name in RULE_LISTS and not all(rule.use for rule in getattr(self, name))
            comment = _COMMENTS[name].split("\n") + [_HOW_TO_ACCEPT] * proposing
            body = yaml_text.dump({name: content or None})
            body = body.replace("\n  use: false\n", "\n  use: no\n").replace(
                "\n  use: true\n", "\n  use: yes\n"
            )
            parts.append("".join(f"# {line}\n" for line in comment) + body)
        return "\n".join(parts)


def _present(data: Any) -> Any:
    """Without JSON's nulls."""
    return (
        {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data
    )


def _written(rule: Rule) -> dict[str, Any]:
    """A rule's keys for the file: what it is about first, its conditions next, and no empty ones."""
    fields = rule.model_dump(mode="json")
    keys = sorted(fields, key=lambda key: _LAST_KEYS.index(key) if key in _LAST_KEYS else -1)
    return {key: fields[key] for key in keys if fields[key] or key in ("use", "means")}


def _markers_of(rule: Rule) -> Iterator[tuple[str, str]]:
    """The markers that a rule names, each with its key."""
    for key in ("marker", "after", *(["becomes"] if isinstance(rule, kinds.RelabelRule) else [])):
        if code := getattr(rule, key, ""):
            yield key, code
    yield from (("markers", code) for code in getattr(rule, "markers", ()))
