"""The kinds of rule: for finding entries, for finding fields, and for turning print into values."""

import re
import unicodedata
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

from dictionary import looks, yaml_text
from dictionary.catalogue import N_
from dictionary.markers import MARKERS, is_marker
from dictionary.page import MARKS
from dictionary.settings import RareStyle

HEADWORD = "{headword}"
"""In what a value rule means, the headword of the entry."""
INITIAL = "{initial}"
"""In what a value rule finds printed, the headword's first letter."""

# MDF's own `|fv{text}` is no placeholder.
_PLACEHOLDER = re.compile(r"\|\w+\{|(\{ *\w+ *\})")
# Signs that typists and OCR take for one another.
_LOOK_ALIKES = str.maketrans("×✕X“”„«《≪‘’", 'xxx""""""' + "''")


def plain_sign(sign: str) -> str:
    """A sign without spaces, and the same as its look-alikes."""
    return "".join(sign.split()).translate(_LOOK_ALIKES)


def _marker(code: str) -> str:
    code = code.strip().removeprefix("\\")
    if not code:
        raise ValueError(N_("Choose a field"))
    if not is_marker(code) or code in MARKS:
        raise ValueError(f"{code!r} cannot be a marker. Use a short code of Latin letters, such as ge")
    return code.lower() if code.lower() in MARKERS else code


def _filled(text: Any) -> Any:
    if not text:
        raise ValueError(N_("This must not be empty"))
    return text


def _only_placeholder(known: str) -> AfterValidator:
    def check(text: str) -> str:
        if wrong := next((found for found in _PLACEHOLDER.findall(text) if found not in ("", known)), None):
            raise ValueError(f"{wrong} stands for nothing here. Did you mean {known}?")
        return text

    return AfterValidator(check)


def _listed(items: Any) -> Any:
    """One item, or several with commas between them, may stand for a list."""
    return [item.strip() for item in items.split(",") if item.strip()] if isinstance(items, str) else items


Code = Annotated[str, AfterValidator(_marker)]
OptionalCode = Annotated[str, AfterValidator(lambda code: code and _marker(code))]
Codes = Annotated[tuple[Code, ...], BeforeValidator(_listed)]
_COMPOSED = AfterValidator(lambda text: unicodedata.normalize("NFC", text).strip())
Text = Annotated[yaml_text.FreeText, _COMPOSED]
Exact = Annotated[yaml_text.ExactText, _COMPOSED]
Filled = Annotated[Exact, AfterValidator(_filled)]
Traits = Annotated[tuple[Annotated[str, AfterValidator(looks.trait)], ...], BeforeValidator(_listed)]
Within = Literal["", "head", "body", "subentry"]
"""The head of an entry or a sense is what stands before its first meaning; the body is the rest."""
Starts = Literal["entry", "root", "derivative", "subentry", "nothing"]


class Frozen(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class MarkerRule(Frozen):
    marker: Code
    description: Text = ""


class Rule(Frozen):
    """A rule that Headword can propose. It acts only while `use` is true."""

    why: str = ""
    use: bool = True


class EntryRule(Rule):
    """What a line starts if it opens with `sign`, and its first word has `look`.

    A derivative is an entry of its own, linked to the root before it. A subentry's sign may be in mid-line.
    """

    sign: Exact = ""
    look: Traits = ()
    starts: Starts = "entry"

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.sign and not self.look:
            raise ValueError(N_("Give a sign or a look"))
        return self

    def fits(self, sign: str, look: looks.Look) -> bool:
        """`sign` is what is printed before the word."""
        return plain_sign(sign).startswith(plain_sign(self.sign)) and look.issuperset(self.look)


class FieldRule(Rule):
    """A rule that gives text a field, perhaps only in one place."""

    after: OptionalCode = ""
    """Only straight after a field with this marker."""
    within: Within = ""


class LookRule(FieldRule):
    """Text with this look is a field. Straight after an example, a meaning is its translation."""

    look: Annotated[Traits, AfterValidator(_filled)]
    marker: Code

    @model_validator(mode="after")
    def _is_of_words(self) -> Self:
        if {looks.AT_MARGIN, looks.INDENTED} & set(self.look):
            raise ValueError(N_("The start of a line can only start an entry"))
        if sum(trait in looks.BRACKETS for trait in self.look) > 1:
            raise ValueError(N_("Choose one kind of brackets"))
        if self.marker == "lx":
            raise ValueError(N_("For headwords, say what starts an entry"))
        return self


class CaptionRule(FieldRule):
    """This word or sign belongs to no field. With a `marker`, it announces that one."""

    caption: Filled
    marker: OptionalCode = ""


class RelabelRule(Rule):
    """A drafted field with `marker` gets `becomes` in its place."""

    marker: Code
    becomes: Code
    text: Exact = ""
    """Only where the field is this text; empty for every field."""


class RuleForValues(Rule):
    markers: Codes = ()
    """Empty for every marker."""

    def covers(self, marker: str) -> bool:
        return not self.markers or marker in self.markers


class ValueRule(RuleForValues):
    """Wherever a field prints `printed`, its value has `means`."""

    printed: Annotated[Filled, _only_placeholder(INITIAL)]
    means: Annotated[Exact, _only_placeholder(HEADWORD)]


class CaseRule(RuleForValues):
    """These fields are written in another letter case than they are printed."""

    markers: Annotated[Codes, AfterValidator(_filled)]
    becomes: Literal["lower", "capitalised"] = "lower"
    exceptions: Annotated[tuple[Filled, ...], BeforeValidator(_listed)] = ()
    """Words, such as names, that are written as they are given here."""


class RepeatRule(RuleForValues):
    """A field that opens with this word, such as "idem", takes the value of the same field before it."""

    printed: Filled


class StyleRule(RuleForValues):
    """Values keep this style, as one of MDF's character styles."""

    style: RareStyle
