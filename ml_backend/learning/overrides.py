"""The rules as an admin reads them, and the admin's say over them."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field, field_validator

from dictionary.yaml_text import ExactText


@dataclass(frozen=True)
class Rule:
    id: str
    """The same for as long as the rule is; `Overrides.off` names it."""
    description: str
    evidence: str
    on: bool


class OwnRule(BaseModel):
    """Wherever a draft has `read`, write `printed`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    read: ExactText = Field(min_length=1)
    printed: ExactText
    whole_word: bool = False

    @field_validator("read", "printed")
    @classmethod
    def _one_composed_line(cls, text: str) -> str:
        if text and text.splitlines() != [text]:
            raise ValueError("must not hold a line break")
        return unicodedata.normalize("NFC", text)


LaterRules = Mapping[str, Sequence[OwnRule]]
"""For a version of the book's recogniser, the admin's rules that were made after it was trained."""


class Overrides(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    off: tuple[str, ...] = ()
    """The ids of learned rules that must not be applied."""
    rules: tuple[OwnRule, ...] = ()
