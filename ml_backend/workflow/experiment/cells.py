"""One cell of a grid: a model with a value for each option, and the settings that make it so."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, field_validator

from dictionary.settings import Effort, Settings
from evaluation.experiment.cells import CellName
from ml_backend.engines.registry import Spec, parse_spec

Stage = Literal["transcript", "fields"]

STAGE_2_ONLY = ("introduction", "mdf_guidelines", "fields_effort", "rules", "transcript", "reader", "markup")
_SAME_AS = {"false": "no", "off": "no", "true": "yes", "on": "yes"}


class CellOptions(BaseModel):
    """The options that a study can vary. None leaves one as the dictionary's settings have it."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    alphabet: bool | None = None
    hint: str | None = None
    """A model or a folder; empty for no hint."""
    transcript_effort: Effort | None = None
    learn: bool = False
    """From the dictionary's other gold pages."""
    introduction: Literal["no", "rules", "yes"] | None = None
    """`rules` sends it to pass 1 alone, and `yes` to both passes."""
    mdf_guidelines: bool | None = None
    fields_effort: Effort | None = None
    rules: Literal["inferred", "corrected"] = "inferred"
    transcript: Literal["gold", "predicted", "none"] = "gold"
    reader: str = ""
    """The model of predicted transcripts, if not the cell's own."""
    markup: bool = True

    @field_validator("hint", mode="before")
    @classmethod
    def _no_hint(cls, hint: Any) -> Any:
        return "" if str(hint).lower() in ("no", "none", "false", "off") else hint

    @field_validator(
        "introduction", "transcript_effort", "fields_effort", "rules", "transcript", mode="before"
    )
    @classmethod
    def _any_case(cls, word: Any) -> Any:
        return _SAME_AS.get(word.lower(), word.lower()) if isinstance(word, str) else word

    def shown(self, name: str) -> str:
        value = getattr(self, name)
        return "yes" if value is True else str(value or "no")


@dataclass(frozen=True)
class Cell:
    stage: Stage
    model: str
    options: CellOptions
    varied: tuple[str, ...] = ()
    """The options that differ between the cells of its grid."""
    inherited: tuple[str, ...] = ()
    """What comes from the dictionary's best cell in an earlier study: options, and perhaps `model`."""

    def __str__(self) -> str:
        return str(self.name)

    @property
    def name(self) -> CellName:
        shown = {
            name: self.options.shown(name) for name in (*self.inherited, *self.varied) if name != "model"
        }
        return CellName(str(self.spec), shown, self.row, self.varied)

    @property
    def row(self) -> tuple[str, ...]:
        """What it has in common with its like in other dictionaries."""
        model = "best" if "model" in self.inherited else str(self.spec)
        return model, *map(self.options.shown, self.varied)

    @property
    def spec(self) -> Spec:
        return parse_spec(self.model).for_task(self.stage)

    @property
    def reader(self) -> Spec:
        return parse_spec(self.options.reader or self.model).for_task("transcript")

    @property
    def transcribes(self) -> bool:
        return self.stage == "transcript" or self.options.transcript == "predicted"

    @property
    def is_for_research(self) -> bool:
        """Whether it works in a way that no setting gives a dictionary."""
        return self.options.transcript == "none" or not self.options.markup

    def changes(self) -> dict[str, Any]:
        """The settings that its model and options stand for."""
        options = self.options
        reading = {
            "model": str(self.reader) if self.transcribes else None,
            "use_alphabet": {True: "auto", False: "never", None: None}[options.alphabet],
            "ocr_hint": options.hint,
            "transcript_effort": options.transcript_effort,
        }
        labelling = {
            "fields_model": str(self.spec),
            "intro_with_fields": options.introduction and options.introduction == "yes",
            "use_mdf_guidelines": options.mdf_guidelines,
            "fields_effort": options.fields_effort,
        }
        reads = self.transcribes or options.transcript == "none"
        changes = (reading if reads else {}) | (labelling if self.stage == "fields" else {})
        return {name: value for name, value in changes.items() if value is not None}

    def settings(self, own: Settings) -> Settings:
        """The settings to run it with. No fallback or voter may step in, or the score would be theirs."""
        return own.changed(
            {"voters": (), "fallback_models": (), "learn": self.options.learn} | self.changes()
        )
