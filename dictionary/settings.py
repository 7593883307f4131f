"""What an admin says about a dictionary. The workspace keeps it as `settings.yaml`."""

import re
import unicodedata
from enum import StrEnum
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from dictionary.about import About
from dictionary.errors import HeadwordError
from dictionary.markup import TAG_NAMES, Style
from dictionary.yaml_text import FreeText, explain


class Order(StrEnum):
    COLUMNS = "columns"
    ROWS = "rows"


class Language(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str = ""
    tag: str = ""
    """BCP 47, for LIFT."""

    @field_validator("tag")
    @classmethod
    def _well_formed(cls, tag: str) -> str:
        if tag and not re.fullmatch(r"[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*", tag):
            raise ValueError(f"{tag!r} is no language tag. Give one such as fr, nua or qaa-x-mine")
        return tag


Slot = Literal["vernacular", "english", "national", "regional", "modern"]
RareStyle = Literal["smallcaps", "underline"]
Effort = Literal["low", "medium", "high"]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    languages: dict[Slot, Language] = {}
    """The language in each of MDF's four roles, and under `modern` the headwords' second orthography."""
    about: About = About()
    alphabet: FreeText = ""
    """Free text. Models get it as it is; the palette offers its special letters."""
    order: Order = Order.COLUMNS
    right_to_left: bool = False
    guidelines: FreeText = ""
    """Free text for models and annotators."""
    keep_styles: tuple[RareStyle, ...] = ()
    """What the transcripts keep besides bold and italic, because the book gives it a meaning."""
    pdf_text: bool = True
    """Take a born-digital PDF's own text; otherwise read its pages as images."""

    model: str = "local"
    fields_model: str = ""
    """Stage 2's model; empty for the same as Stage 1's."""
    fallback_models: tuple[str, ...] = ()
    """Tried in turn where a page is blocked or cut off."""
    voters: tuple[str, ...] = ()
    """Further models that read every page and vote with `model`. Naming one again runs it again."""
    base_url: str = ""
    """The server of `compatible:` models."""
    plain_text: bool = False
    """Ask for plain text instead of JSON, for OCR models that follow no schema."""
    flex: bool = False
    """Use the providers' half-price tier, with its longer waits."""
    max_cost: float | None = Field(default=None, ge=0)
    """The budget in US dollars."""
    concurrency: int = Field(default=8, ge=1, le=256)

    use_alphabet: Literal["auto", "always", "never"] = "auto"
    """Under `auto`, a given alphabet is always sent, and an inferred one once invalid letters appear."""
    ocr_hint: str = ""
    """A model, or a folder of another tool's output, whose reading is shown to Stage 1's model."""
    transcript_effort: Effort = "low"
    fields_effort: Effort = "medium"
    intro_with_fields: bool = False
    """Send the introduction with every page in Stage 2, not only when inferring the parse rules."""
    use_mdf_guidelines: bool = False
    mdf_guidelines: FreeText = ""
    """The user's own text, sent in place of ours."""
    learn: bool = True
    """Let corrections improve the drafts of untouched pages."""

    @field_validator("alphabet")
    @classmethod
    def _composed(cls, alphabet: str) -> str:
        return unicodedata.normalize("NFC", alphabet)

    @property
    def kept_styles(self) -> Style:
        """All the styles that its transcripts keep."""
        return Style(sum(style for style, name in TAG_NAMES.items() if name in ("b", "i", *self.keep_styles)))

    @property
    def stage2_model(self) -> str:
        return self.fields_model or self.model

    def changed(self, changes: dict[str, Any]) -> "Settings":
        """A validated copy. Languages are added to those it has."""
        merged = self.model_dump() | changes
        merged["languages"] = self.languages | changes.get("languages", {})
        try:
            return Settings.model_validate(merged)
        except ValidationError as error:
            raise HeadwordError(f"Bad setting {explain(error)}") from error
