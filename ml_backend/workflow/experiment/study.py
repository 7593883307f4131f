"""A study: the dictionaries, models and options to try, and the cells that they make."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from ml_backend.workflow.experiment.cells import Cell, CellOptions, Stage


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
        """Each model with each choice of options. `best`, from the study before, gives what is not named."""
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
                CellOptions(**base | dict(zip(self.options, values, strict=True))),
                self.varied,
                tuple(inherited),
            )
            for model, *values in rows
        )
        return list({cell.row: cell for cell in cells}.values())
