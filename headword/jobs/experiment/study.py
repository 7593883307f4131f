"""The experiment file, and the grid that it describes."""

from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from converters.text_files import read_text
from dictionary import yaml_text
from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from headword.jobs.experiment.cells import STAGE_2_ONLY, Cell, Options, Stage
from ml_backend.engines.registry import names_engine

SHIPPED = Path(__file__).with_name("studies")
MAX_CELLS = 1000
MAX_CHAIN = 5

_STAGES = {"1": "transcript", "2": "fields", "transcripts": "transcript"}


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Words = Annotated[list[str], BeforeValidator(_listed), Field(min_length=1)]


class Named(BaseModel):
    """A dictionary, or with a MUDIDI dataset all of them, as the file names it."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str = ""
    path: Path | None = None
    workspace: Path | None = None
    scans: Path | None = None
    first_number: int | None = None
    introduction: Path | None = None
    alphabet: Path | None = None
    rules: Path | None = None
    settings: Path | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_home(self) -> "Named":
        if (self.path is None) == (self.workspace is None):
            raise ValueError("give either its path or its workspace")
        if self.workspace and self.model_fields_set - {"name", "workspace"}:
            raise ValueError("a dictionary in a workspace takes only a name")
        return self

    def relative_to(self, folder: Path) -> "Named":
        paths = {name: folder / value.expanduser() for name, value in self if isinstance(value, Path)}
        return self.model_copy(update=paths)


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    title: str = ""
    stage: Annotated[Stage, BeforeValidator(lambda word: _STAGES.get(str(word), str(word).lower()))] = (
        "transcript"
    )
    dictionaries: Annotated[list[Named], BeforeValidator(_listed)] = []
    models: Words | None = None
    options: dict[str, Words] = {}
    after: str = ""
    pages: int | None = Field(default=None, ge=1)
    settings: Settings = Settings()


@dataclass(frozen=True)
class Study:
    path: Path
    title: str
    stage: Stage
    dictionaries: list[Named]
    models: list[str]
    """Empty for each dictionary's best model in the study before."""
    options: dict[str, list[Any]]
    pages: int | None
    settings: dict[str, Any]

    @property
    def varied(self) -> tuple[str, ...]:
        return tuple(name for name, values in self.options.items() if len(values) > 1)

    def cells(self, best: Cell | None = None) -> list[Cell]:
        """`best` won the study before, and gives whatever this one does not name."""
        base = best.options.model_dump() if best else {}
        inherited = [name for name in (*best.inherited, *best.varied) if name != "model"] if best else []
        if best and best.stage != self.stage:
            base["reader"] = best.model
            inherited.insert(0, "reader")
        inherited = [name for name in inherited if name not in self.options] + ["model"] * (not self.models)
        rows = product(self.models or ([best.model] if best else []), *self.options.values())
        cells = (
            Cell(
                self.stage,
                model,
                Options(**base | dict(zip(self.options, values, strict=True))),
                self.varied,
                tuple(inherited),
            )
            for model, *values in rows
        )
        return list({cell.row: cell for cell in cells}.values())


def shipped() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.yaml"))


def load_studies(file: str | Path, models: list[str]) -> list[Study]:
    """The studies that this one comes `after`, and then itself. `models` replace those of the files."""
    studies: list[Study] = []
    name, folder = str(file), Path()
    while name:
        path = _find(name, folder)
        if len(studies) == MAX_CHAIN:
            raise HeadwordError(f"{path}: `after` goes in a circle, or back more than {MAX_CHAIN} studies.")
        given = yaml_text.load(read_text(path), _File, str(path))
        if studies and (studies[0].stage, given.stage) == ("transcript", "fields"):
            raise HeadwordError(f"{studies[0].path} is about transcripts, so it cannot come after {path}.")
        own = (models or given.models or []) if given.models or not given.after else []
        if not own and not given.after:
            raise HeadwordError(f"{path} names no model. Add `models: [local]`, or give --model.")
        studies.insert(0, _study(path, given, own))
        name, folder = given.after, path.parent
    return studies


def _find(name: str, folder: Path) -> Path:
    for path in (folder / name, folder / f"{name}.yaml"):
        if path.is_file():
            return path
    if name.removesuffix(".yaml") in shipped():
        return SHIPPED / f"{name.removesuffix('.yaml')}.yaml"
    raise HeadwordError(f"There is no file {folder / name}. The shipped studies are: {', '.join(shipped())}.")


def _study(path: Path, given: _File, models: list[str]) -> Study:
    options = {
        name: list(dict.fromkeys(_value(path, given.stage, name, word) for word in words))
        for name, words in given.options.items()
    }
    if len(models or [""]) * prod(map(len, options.values())) > MAX_CELLS:
        raise HeadwordError(f"{path} has more than {MAX_CELLS:,} cells. Split it, and use `after`.")
    dictionaries = [named.relative_to(path.parent) for named in given.dictionaries]
    settings = given.settings.model_dump(exclude_unset=True)
    return Study(
        path, given.title or path.stem, given.stage, dictionaries, models, options, given.pages, settings
    )


def _value(path: Path, stage: Stage, name: str, word: str) -> Any:
    if name not in Options.model_fields:
        raise HeadwordError(f"{path}: there is no option {name!r}. Use {', '.join(Options.model_fields)}.")
    if stage == "transcript" and name in STAGE_2_ONLY:
        raise HeadwordError(f"{path}: the option {name} belongs to Stage 2. Add `stage: fields`.")
    try:
        value = getattr(Options.model_validate({name: word}), name)
    except ValidationError as error:
        raise HeadwordError(f"{path}: the option {yaml_text.explain(error)}") from error
    is_folder = name == "hint" and value and not names_engine(value)
    return str((path.parent / Path(value).expanduser()).resolve()) if is_folder else value
