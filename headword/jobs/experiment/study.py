"""Reading an experiment's file, and those of the studies that it comes after."""

from math import prod
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from converters.text_files import read_text
from dictionary import yaml_text
from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from ml_backend.engines.registry import names_engine
from ml_backend.workflow.experiment.cells import STAGE_2_ONLY, CellOptions, Stage
from ml_backend.workflow.experiment.study import Named, Study

SHIPPED = Path(__file__).with_name("studies")
MAX_CELLS = 1000
MAX_CHAIN = 5

_STAGES = {"1": "transcript", "2": "fields", "transcripts": "transcript"}


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Words = Annotated[list[str], BeforeValidator(_listed), Field(min_length=1)]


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
    if name not in CellOptions.model_fields:
        raise HeadwordError(
            f"{path}: there is no option {name!r}. Use {', '.join(CellOptions.model_fields)}."
        )
    if stage == "transcript" and name in STAGE_2_ONLY:
        raise HeadwordError(f"{path}: the option {name} belongs to Stage 2. Add `stage: fields`.")
    try:
        value = getattr(CellOptions.model_validate({name: word}), name)
    except ValidationError as error:
        raise HeadwordError(f"{path}: the option {yaml_text.explain(error)}") from error
    is_folder = name == "hint" and value and not names_engine(value)
    return str((path.parent / Path(value).expanduser()).resolve()) if is_folder else value
