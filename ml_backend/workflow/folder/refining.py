"""One run of `refine`: it drafts each page from its readings in other page folders, and calls no model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from converters.inputs import read_pages
from dictionary.errors import HeadwordError
from dictionary.outcomes import FailureKind, NoteKind
from dictionary.page import Origin, Page
from dictionary.page_ids import natural_key, pair_ids
from dictionary.progress import Progress
from dictionary.settings import Settings
from ml_backend.learning import Example, Lessons, Overrides, Rule, confidence, learn
from ml_backend.workflow.folder.corrected import corrected_transcripts
from ml_backend.workflow.folder.transcripts import TranscriptFolder


@dataclass
class Refined:
    """What a run of `refine` did."""

    out: Path
    confidence: dict[str, float] = field(default_factory=dict)
    """For each page that was refined, from 0 to 1, the worst first."""
    flags: int = 0
    kept: list[str] = field(default_factory=list)
    """Pages of `out` that are somebody's own work."""
    failed: dict[str, str] = field(default_factory=dict)
    """The reason for each page that no run has read."""
    learned_from: list[str] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)


def refine_runs(
    runs: Sequence[Path],
    folder: TranscriptFolder,
    corrected: Path | None,
    settings: Settings,
    overrides: Overrides | None,
    progress: Progress,
) -> Refined:
    """Learn from the `corrected` folder, and write a draft of every page of `runs` that is not touched."""
    readings = _readings(runs)
    examples = _examples(corrected, readings) if corrected else {}
    progress("Learning", 0, 1)
    learned = learn(list(examples.values()), settings, overrides)
    progress("Learning", 1, 1)
    result = Refined(folder.path, learned_from=[page for page in examples if page in readings])
    result.rules = list(learned.rules)
    for done, (page_id, own) in enumerate(readings.items(), 1):
        _write(folder, _draft(learned, own, page_id in examples), own, result)
        progress("Refining", done, len(readings))
    result.confidence = dict(sorted(result.confidence.items(), key=lambda item: item[1]))
    return result


def _readings(runs: Sequence[Path]) -> dict[str, list[Page]]:
    """For each page, one reading per run. A run that lacks the page has a failed one."""
    pages: dict[str, dict[int, Page]] = {}
    models = []
    for position, run in enumerate(runs):
        own = {page.id: page for page in read_pages(run, drafts=True) if page.transcript.lines or page.stage1}
        if not own:
            raise HeadwordError(f"{run} has no transcripts. Name a page folder, as `transcribe` writes.")
        same = pair_ids(list(own), list(pages))
        if pages and not same:
            raise HeadwordError(
                f"{run} (with pages such as {next(iter(own))}) has no page in common with {runs[0]} (such as "
                f"{next(iter(pages))}). Refine each by itself, or make the ids agree."
            )
        for page_id, page in own.items():
            pages.setdefault(same.get(page_id, page_id), {})[position] = page
        named = Counter(page.stage1.model for page in own.values() if page.stage1 and page.stage1.model)
        models.append(max(named, key=named.__getitem__, default=run.resolve().name))
    return {
        page_id: [_reading(page_id, pages[page_id].get(at), model) for at, model in enumerate(models)]
        for page_id in sorted(pages, key=natural_key)
    }


def _reading(page_id: str, page: Page | None, model: str) -> Page:
    """A run's page as a raw reading. Its flags and fields go, since the text may now change."""
    if page is None:
        return Page(page_id, stage1=Origin(model, failure=FailureKind.NOT_IN_RUN(model=model)))
    origin = page.stage1 or Origin()
    origin = replace(origin, model=origin.model or model)
    notes = page.without_notes(NoteKind.LEARNED_FROM).notes
    return Page(page_id, page.transcript, page.no_text, notes=notes, image=page.image, stage1=origin)


def _examples(folder: Path, readings: dict[str, list[Page]]) -> dict[str, Example]:
    """What to learn from, by the ids that the runs use. A page that they lack still teaches spelling."""
    corrected = corrected_transcripts(folder)
    same = pair_ids(list(corrected), list(readings))
    if not same:
        raise HeadwordError(
            f"No page of {folder} (such as {next(iter(corrected))}) has a draft in the runs (such as "
            f"{next(iter(readings))}), so their mistakes cannot be learned. Transcribe those pages too."
        )
    return {
        same.get(page_id, page_id): Example(readings[same[page_id]] if page_id in same else (), transcript)
        for page_id, transcript in sorted(corrected.items(), key=lambda item: item[0] in same)
    }


def _draft(lessons: Lessons, readings: Sequence[Page], was_learned: bool) -> Page:
    """One page made from its readings. One that a person submitted is passed on as it is."""
    if corrected := next((page for page in readings if page.stage1 and page.stage1.corrected), None):
        return corrected
    draft = lessons.refine(readings)
    if not draft.stage1 or draft.stage1.failure:
        return draft
    models = " + ".join(page.stage1.model for page in readings if page.stage1 and not page.stage1.failure)
    notes = (*draft.notes, NoteKind.LEARNED_FROM()) if was_learned else draft.notes
    return replace(draft, notes=notes, stage1=replace(draft.stage1, model=models))


def _write(folder: TranscriptFolder, draft: Page, readings: list[Page], result: Refined) -> None:
    if folder.is_touched(draft.id):
        result.kept.append(draft.id)
        return
    folder.set_readings(draft.id, readings)
    folder.write(draft)
    if draft.stage1 and draft.stage1.failure:
        result.failed[draft.id] = str(draft.stage1.failure)
    else:
        result.confidence[draft.id] = round(confidence(draft), 3)
        result.flags += len(draft.flags)
