"""Parse rules: how one dictionary's print maps to MDF. People edit them as YAML."""

import json
import re
import unicodedata
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, field_validator

from dictionary import yaml_text
from dictionary.errors import HeadwordError
from dictionary.markers import MARKERS, is_marker
from dictionary.page import MARKS

HEADWORD = "{headword}"
"""In a value rule, the headword of the entry."""

_COMMENTS = {
    "markers": "The fields of this dictionary, one a line: the MDF marker, a colon, and what it holds here.",
    "rules": "How to tell the fields apart, in plain sentences. Start each with a dash.",
    "abbreviations": "The book's abbreviations: as printed, a colon, and the meaning.",
    "values": "Printed signs that the export spells out, such as\n"
    f'  - {{printed: "~", means: "{HEADWORD}", markers: [xv, se]}}',
    "relabel": "Markers to change in every new draft, such as\n  - {marker: de, becomes: ge}",
}
# What pasting from a chat window or a web page brings along, and YAML refuses.
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_LAYOUT = re.compile(r"^[ \t\xa0]+|(?<=^-)\xa0|(?<=\S:)[\t\xa0]", re.MULTILINE)
_HOW_TO_ACCEPT = 'A rule with "use: no" is a proposal. To accept it, change no to yes.'


def _as_spaces(found: re.Match[str]) -> str:
    return found[0].expandtabs(2).replace("\xa0", " ")


def _marker(code: str) -> str:
    code = code.strip().removeprefix("\\")
    if not is_marker(code) or code in MARKS:
        raise ValueError(f"{code!r} cannot be a marker. Use a short code of Latin letters, such as ge")
    return code.lower() if code.lower() in MARKERS else code


Code = Annotated[str, AfterValidator(_marker)]
_COMPOSED = AfterValidator(lambda text: unicodedata.normalize("NFC", text).strip())
Text = Annotated[yaml_text.FreeText, _COMPOSED]
Exact = Annotated[yaml_text.ExactText, _COMPOSED]


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class MarkerRule(_Model):
    marker: Code
    description: Text = ""


class ValueRule(_Model):
    """Wherever a field prints `printed`, its value has `means`."""

    printed: Annotated[Exact, Field(pattern=r"\S")]
    means: Exact
    markers: tuple[Code, ...] = ()
    """Empty for every marker."""
    why: str = ""
    use: bool = True


class RelabelRule(_Model):
    """A drafted field with `marker` gets `becomes` in its place."""

    marker: Code
    becomes: Code
    text: Exact = ""
    """Only where the field is this text; empty for every field."""
    why: str = ""
    use: bool = True


class ParseRules(_Model):
    markers: list[MarkerRule] = []
    rules: list[Text] = []
    abbreviations: dict[Text, Text] = {}
    values: list[ValueRule] = []
    relabel: list[RelabelRule] = []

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

    @property
    def proposals(self) -> list[ValueRule | RelabelRule]:
        """The rules that nobody has accepted."""
        rules: list[ValueRule | RelabelRule] = [*self.values, *self.relabel]
        return [rule for rule in rules if not rule.use]

    def in_force(self) -> "ParseRules":
        """Without the proposals: all that drafts and exports depend on."""
        values = [rule for rule in self.values if rule.use]
        return self.model_copy(update={"values": values, "relabel": [r for r in self.relabel if r.use]})

    @classmethod
    def parse(cls, text: str, source: str = "The parse rules") -> "ParseRules":
        """From our YAML, or from the JSON of the MUDIDI dataset."""
        text = _FENCE.sub("", text)
        if not text.lstrip().startswith("{") or len(text) > yaml_text.MAX_CHARACTERS:
            return yaml_text.load(_LAYOUT.sub(_as_spaces, text), cls, source)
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

    def to_yaml(self) -> str:
        sections = {
            "markers": {rule.marker: rule.description for rule in self.markers},
            "rules": self.rules,
            "abbreviations": self.abbreviations,
            "values": [_written(rule) for rule in self.values],
            "relabel": [_written(rule) for rule in self.relabel],
        }
        proposing = {"values" if isinstance(rule, ValueRule) else "relabel" for rule in self.proposals}
        parts = []
        for name, content in sections.items():
            comment = _COMMENTS[name].split("\n") + [_HOW_TO_ACCEPT] * (name in proposing)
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


def _written(rule: ValueRule | RelabelRule) -> dict[str, Any]:
    fields = rule.model_dump(mode="json")
    return {key: value for key, value in fields.items() if value or key in ("use", "means")}
