"""Dictionaries from a workspace, a page folder or the MUDIDI dataset."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from converters import mudidi
from converters.page_folder import read_folder
from converters.scans import SourcePage, open_source
from converters.text_files import read_text
from dictionary import yaml_text
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.page_ids import pair_ids
from dictionary.rules import ParseRules
from dictionary.scan import Scan
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from evaluation.inputs import read_gold
from evaluation.sheets import Sheet
from ml_backend.workflow.experiment.dictionaries import Dictionary
from ml_backend.workflow.experiment.study import Named, Study
from studio.workspace import Workspace

_Load = Callable[[], Dictionary]


def find_dictionaries(
    study: Study, data: Sequence[str | Path], workspace: str | Path | None, wanted: Sequence[str]
) -> list[Dictionary]:
    named = [Named(path=Path(path)) for path in data] or study.dictionaries
    if not named and wanted and workspace:
        named = [Named(workspace=Path(workspace), name=_composed(name)) for name in dict.fromkeys(wanted)]
    if not named:
        raise HeadwordError(
            f"{study.path.name} names no dictionary. Give --dictionary NAME for one in your workspace, or "
            "--data DIR for a page folder or the MUDIDI dataset."
        )
    offered = [pair for each in named for pair in _offered(each)]
    names = Counter(name for name, _ in offered)
    if twice := [name for name, count in names.items() if count > 1]:
        raise HeadwordError(
            f"Two dictionaries are called {twice[0]}. Give each a `name` in an experiment file."
        )
    chosen = list(map(_composed, wanted))
    if unknown := [name for name in chosen if name not in names]:
        raise HeadwordError(f"There is no dictionary {unknown[0]!r}. There are: {', '.join(names)}.")
    return [load() for name, load in offered if name in chosen or not chosen]


def _offered(named: Named) -> Iterator[tuple[str, _Load]]:
    if named.workspace:
        workspace = Workspace(named.workspace)
        for name in [named.name] if named.name else workspace.names() or [""]:
            workspace.require(name)
            yield name, partial(_from_workspace, workspace, name)
        return
    assert named.path is not None
    if not named.path.is_dir():
        raise HeadwordError(f"There is no folder {named.path}. Name a page folder or the MUDIDI dataset.")
    if dataset := mudidi.dictionaries(named.path):
        yield from _from_dataset(dataset, named)
    else:
        name = _composed(named.name or named.path.resolve().name)
        yield name, partial(_from_folder, name, named.path, named, Settings())


def _composed(name: str) -> str:
    """macOS keeps file names decomposed."""
    return unicodedata.normalize("NFC", name)


def _from_dataset(dataset: list[mudidi.DatasetDictionary], named: Named) -> Iterator[tuple[str, _Load]]:
    given = named.model_dump(exclude_unset=True, exclude={"path"})
    if len(dataset) > 1 and given:
        raise HeadwordError(
            f"{named.path} holds several dictionaries. To say more of one, name its own folder."
        )
    for each in dataset:
        files = {"scans": each.scans, "introduction": each.introduction, "rules": each.rules}
        name, filled = _composed(named.name or each.name), named.model_copy(update=files | given)
        yield name, partial(_from_folder, name, each.folder, filled, each.settings)


def _from_workspace(workspace: Workspace, name: str) -> Dictionary:
    """A workspace's dictionary as its store has it, so that Label Studio need not be running."""
    from ml_backend.workflow.contents import joined, stored_pages
    from ml_backend.workflow.rules import current
    from ml_backend.workflow.sync import current_book

    book = current_book(workspace.path, name, offline=True)
    stored, rules = book.store.pages, current(book.store)
    pages = joined(book, list(stored_pages(book)))
    return Dictionary(
        name,
        book.settings,
        workspace.folder(name) / "settings.yaml",
        *_gold(pages, []),
        scans={page.id: partial(stored.scan, page.id) for page in pages},
        introduction=[partial(stored.scan, page_id) for page_id in stored.all(introduction=True)],
        rules=rules.rules if rules.submitted else None,
        workspace=book.workspace,
    )


def _from_folder(name: str, root: Path, named: Named, settings: Settings) -> Dictionary:
    """What the file does not name is looked for in the folder."""

    def usual(*names: str) -> Path | None:
        return next((root / each for each in names if (root / each).exists()), None)

    gold = usual("gold") or root
    pages, sheets = _gold(read_folder(gold), read_gold(gold))
    settings_file = named.settings or root / "settings.yaml"
    changes: dict[str, Any] = {}
    if named.settings or settings_file.exists():
        changes = yaml_text.load(read_text(settings_file), Settings, str(settings_file)).model_dump(
            exclude_unset=True
        )
    if alphabet := named.alphabet or (None if changes.get("alphabet") else usual("alphabet.txt")):
        changes["alphabet"] = read_text(alphabet).strip()
    introduction = named.introduction or usual("introduction", "introduction.pdf")
    rules = named.rules or usual("rules.yaml")
    return Dictionary(
        name,
        settings.changed(changes),
        settings_file,
        pages,
        sheets,
        _scans(pages, named, usual("pages", "scans", "images")),
        [page.load for page in open_source(introduction)] if introduction else [],
        ParseRules.parse(read_text(rules), str(rules)) if rules else None,
    )


def _gold(pages: Sequence[Page], as_written: Sequence[Sheet]) -> tuple[list[Page], dict[str, Sheet]]:
    """The pages with only what people reviewed, and the same as the scorer's sheets.

    The scorer reads gold files as they are written, where there are any.
    """
    written = {sheet.id: sheet for sheet in as_written}
    sheets = {page.id: (written.get(page.id) or Sheet.of(page)).reviewed() for page in pages}
    reviewed = [
        replace(
            page,
            transcript=page.transcript if sheets[page.id].transcript else Transcript(),
            entries=page.entries if sheets[page.id].mdf else None,
        )
        for page in pages
    ]
    return reviewed, sheets


def _scans(pages: Sequence[Page], named: Named, usual: Path | None) -> dict[str, Callable[[], Scan]]:
    """A loader for each page's scan: from the source that the file names, or else the image beside it."""
    wanted = [page for page in pages if page.transcript.body]
    found: dict[str, SourcePage] = {}
    if not named.scans:
        found = {
            page.id: open_source(Path(page.image))[0]
            for page in wanted
            if page.image and Path(page.image).is_file()
        }
    source = named.scans or (usual if len(found) < len(wanted) else None)
    if source:
        scans = {page.id: page for page in open_source(source, None, None, named.first_number)}
        pairs = pair_ids([page.id for page in pages], list(scans))
        if wanted and not pairs and not found:
            raise HeadwordError(
                f"No gold page (such as {wanted[0].id}) has its scan in {source} (such as "
                f"{next(iter(scans))}). Make the numbers agree with `first_number`."
            )
        found = {ours: scans[theirs] for ours, theirs in pairs.items()} | found
    return {page_id: page.load for page_id, page in found.items()}
