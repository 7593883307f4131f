"""Draw sentences, have models read them, and report."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from converters.text_files import require_writable
from dictionary.errors import HeadwordError
from dictionary.progress import Progress, silent
from dictionary.settings import Settings
from evaluation.probe.drawing.fonts import Fonts
from evaluation.probe.report import Probe
from evaluation.probe.samples import SampleSet, save
from evaluation.probe.text.codes import parse_scripts
from headword.jobs.probe import texts
from headword.jobs.probe.reading import Session, questions
from ml_backend.calls import check_model
from ml_backend.engines.registry import parse_spec
from ml_backend.workflow.estimates import OnEstimate
from ml_backend.workflow.folder.results import store_path
from studio.store.database import Database
from studio.workspace import Workspace

MAX_SAMPLES = 10_000


def probe(
    out: str | Path,
    settings: Settings | None = None,
    progress: Progress = silent,
    *,
    models: Sequence[str] | None = None,
    scripts: Sequence[str] = (),
    text: str | Path | None = None,
    dictionary: tuple[str | Path, str] | None = None,
    fonts: str | Path | None = None,
    samples: int = 10,
    seed: int = 0,
    hint: bool = False,
    dataset: str | Path | None = None,
    on_estimate: OnEstimate | None = None,
) -> Probe:
    """Have `models` (by default the settings' own) read `samples` sentences of each script, clean and worn.

    The text is that of `text` (a file of sentences or a page folder), else the corrected lines of
    `dictionary` (a workspace and a name), else the settings' alphabet, else the letters of `scripts`.
    The report and the stored replies go to `out`; a dictionary's own store and budget are used if one is
    named. `on_estimate` is called before any paid work.
    """
    if not 1 <= samples <= MAX_SAMPLES:
        raise HeadwordError(f"Ask for 1 to {MAX_SAMPLES:,} samples of each script, not {samples:,}.")
    workspace, account = (Workspace(dictionary[0]), dictionary[1]) if dictionary else (None, "")
    if workspace:
        workspace.require(account)
    settings = settings or (workspace.settings(account) if workspace else Settings())
    named = [settings.model] if models is None else models
    specs = list(dict.fromkeys(parse_spec(model).for_task("transcript") for model in named))
    for spec in specs:
        check_model(spec, settings)
    for folder in filter(None, [out if specs else None, dataset]):
        require_writable(Path(folder))

    chosen = SampleSet(Fonts(Path(fonts) if fonts else None), samples, seed)
    lines = texts.corrected_lines(workspace.path, account) if workspace and not text else []
    texts.fill(chosen, parse_scripts(list(scripts)), Path(text) if text else None, lines, settings.alphabet)
    if dataset:
        save(chosen.samples, Path(dataset), progress)
    if not specs:
        return Probe(chosen.samples, [], chosen.missing, remarks=chosen.notes)

    asked = {spec: questions(spec, chosen.samples, hint) for spec in specs}
    with closing(workspace.database if workspace else Database(store_path(out))) as store:
        session = Session(store, account, settings)
        if on_estimate and (paid := {spec: asked[spec] for spec in specs if spec.paid}):
            on_estimate(session.estimate(paid))
        for spec in specs:
            session.ask(spec, asked[spec], progress)
    unhinted = [f"{spec} takes no prompt, so it got no hint." for spec in specs if hint and not spec.is_llm]
    remarks = [*chosen.notes, *unhinted]
    result = Probe(chosen.samples, session.readings, chosen.missing, session.failures, remarks, session.cost)
    result.write(Path(out))
    return result
