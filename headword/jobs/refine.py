"""One transcript, with flags, from one or several runs of Stage 1. No model is called."""

from collections.abc import Sequence
from pathlib import Path

from converters.text_files import read_text
from dictionary import yaml_text
from dictionary.errors import HeadwordError
from dictionary.progress import Progress, silent
from dictionary.settings import Settings
from ml_backend.learning import Overrides
from ml_backend.workflow.folder.refining import Refined, refine_runs
from ml_backend.workflow.folder.transcripts import TranscriptFolder

MAX_RUNS = 16


def refine(
    runs: str | Path | Sequence[str | Path],
    out: str | Path,
    settings: Settings | None = None,
    progress: Progress = silent,
    *,
    learn_from: str | Path | None = None,
    lessons: str | Path | None = None,
) -> Refined:
    """Vote on, fix and flag the pages of `runs`. In a tie the first run wins. Edits in `out` are kept.

    `lessons` is a YAML file of rules to switch off and rules of one's own.
    """
    paths = [Path(run) for run in ([runs] if isinstance(runs, str | Path) else runs)]
    folder, corrected = TranscriptFolder(Path(out)), Path(learn_from) if learn_from else None
    _check(paths, folder.path, corrected)
    overrides = yaml_text.load(read_text(Path(lessons)), Overrides, str(lessons)) if lessons else None
    return refine_runs(paths, folder, corrected, settings or Settings(), overrides, progress)


def _check(runs: Sequence[Path], out: Path, learn_from: Path | None) -> None:
    if not 0 < len(runs) <= MAX_RUNS:
        raise HeadwordError(f"Name between 1 and {MAX_RUNS} runs to refine.")
    places = [path.resolve() for path in runs]
    if out.resolve() in (*places, learn_from and learn_from.resolve()):
        raise HeadwordError(f"{out} is one of the inputs. Name another folder with --out.")
    if learn_from and learn_from.resolve() in places:
        raise HeadwordError(f"{learn_from} cannot be both a run and its corrections. Correct a copy of it.")
    if len(set(places)) < len(places):
        raise HeadwordError("A run is named twice, which would give it two votes. Name each once.")
