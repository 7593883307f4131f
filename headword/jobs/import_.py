"""Importing scans, and any work that already exists on them, into Label Studio."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from converters.scans import SourcePage
from dictionary.errors import HeadwordError
from dictionary.progress import Progress, silent
from dictionary.settings import Settings
from headword.jobs.drafting import Announce, Drafted, Drafting, quiet
from headword.jobs.material import Material, gather
from label_configs.kinds import Kind
from ml_backend.calls import check_model
from ml_backend.engines.registry import names_engine, parse_spec
from ml_backend.transcription import check_readers
from ml_backend.workflow import existing, sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.drafts import is_due
from studio import projects
from studio.client import Client, StudioError, connect
from studio.store import Store
from studio.store.tasks import RULES_PAGE, Purpose
from studio.workspace import Workspace

_PASSED_OVER = "Existing work was not taken: people have worked on the page here, or it has no transcript."


@dataclass
class Imported(Drafted):
    added: list[str] = field(default_factory=list)
    """The pages that were new."""
    url: str = ""
    """The transcript project."""


def import_dictionary(
    source: str | Path,
    name: str,
    workspace: str | Path,
    settings: Settings | Mapping[str, Any] | None = None,
    progress: Progress = silent,
    *,
    pages: str | None = None,
    intro: str | Path | None = None,
    prefix: str | None = None,
    first_number: int | None = None,
    rules: str | Path | None = None,
    drafts: str | Path | None = None,
    corrected: str | Path | None = None,
    wait: bool = True,
    announce: Announce = quiet,
    client: Client | None = None,
) -> Imported:
    """Create the dictionary's projects, add its pages and draft them. Safe to repeat.

    Only the settings that are given change a dictionary that exists. `drafts` and `corrected` are existing
    work on the same pages. Without `wait`, drafting is left to the backend.
    """
    space, name = Workspace(workspace), unicodedata.normalize("NFC", name)
    space.check_new_name(name)
    known = name in space.names()
    material = gather(Path(source), pages, intro, prefix, first_number, rules, drafts, corrected, progress)
    changes = (
        settings.model_dump(exclude_unset=True) if isinstance(settings, Settings) else dict(settings or {})
    )
    merged = (space.settings(name) if known else material.settings).changed(changes)
    merged = _anchored(merged)
    check_readers(merged)
    check_model(merged.stage2_model, merged)
    if known:
        _check_images(Store(space, name), material)
    client = client or connect(space)
    client.check()

    # Everything that can be checked has been. From here on, each step can be repeated.
    if not known:
        space.save_settings(name, merged)
        Store(space, name).create(projects.server_of(client))
    book = Book(space, name, client)
    with space.lock(name, "drafting"):
        sync.sync(book)
        if merged != book.settings:
            space.save_settings(name, merged)
        try:
            sync.connect_backend(book)
        except StudioError as error:
            announce(str(error))
        run = _Import(book, material, Drafting(book, progress, announce), progress)
        return run.carry_out(wait)


class _Import:
    def __init__(self, book: Book, material: Material, drafting: Drafting, progress: Progress) -> None:
        self._book, self._material, self._drafting, self._progress = book, material, drafting, progress
        self._store = book.store
        self._added: list[str] = []
        self._passed_over: list[str] = []
        self._damaged: dict[str, str] = {}

    def carry_out(self, wait: bool) -> Imported:
        store, material, drafting = self._store, self._material, self._drafting
        for page in material.introduction:
            self._keep(page, introduction=True)
        with store.database.transaction():
            if not store.tasks.newest(Kind.RULES, RULES_PAGE):
                store.tasks.add(Kind.RULES, RULES_PAGE, Purpose.NEW)
            if material.rules:
                existing.add_rules(store, material.rules, finished=material.rules_checked)
        tasks = store.tasks.newest_by_page(Kind.TRANSCRIPT)
        due = {page.id for page in material.pages if page.id not in tasks or is_due(tasks[page.id])}
        due -= {page.id for page in material.work.values() if existing.has_transcript(page)}
        stored = self._stored_pages()
        if wait:
            drafting.transcribe((page_id for page_id in stored if page_id in due), len(due))
        for _ in stored:  # all of them without `wait`, and the rest after a halt
            drafting.send_now_and_then()
        sync.sync(self._book, only={})
        if wait:
            drafting.label()
        result = drafting.finish()
        result.failed |= self._damaged
        if self._passed_over:
            result.warnings[_PASSED_OVER] = self._passed_over
        url = f"{projects.public_url(store)}/projects/{store.projects[Kind.TRANSCRIPT].id}/data"
        return Imported(**vars(result), added=self._added, url=url)

    def _stored_pages(self) -> Iterator[str]:
        """Stores each page, in order, as it is asked for."""
        pages = self._material.pages
        for done, page in enumerate(pages, 1):
            if self._keep(page):
                yield page.id
            self._progress("Adding pages", done, len(pages))

    def _keep(self, page: SourcePage, *, introduction: bool = False) -> bool:
        """In one step, so that the backend never drafts a page whose existing work is about to come."""
        store = self._store
        try:
            scan = None if store.pages.has(page.id) else page.load()
        except HeadwordError as error:
            self._damaged[page.id] = str(error)
            return False
        with store.database.transaction():
            if scan:
                store.pages.add(scan, page.fingerprint(), introduction=introduction)
            if not introduction and not store.tasks.newest(Kind.TRANSCRIPT, page.id):
                store.tasks.add(Kind.TRANSCRIPT, page.id, Purpose.NEW)
                self._added.append(page.id)
            work = self._material.work.get(page.id)
            if work and not existing.add_page(store, work, finished=self._material.finished):
                self._passed_over.append(page.id)
        return True


def _check_images(store: Store, material: Material) -> None:
    known = {
        page.id.casefold(): page
        for kind in (False, True)
        for page in store.pages.all(introduction=kind).values()
    }
    for page in [*material.introduction, *material.pages]:
        stored = known.get(page.id.casefold())
        if stored and (stored.id, stored.fingerprint) != (page.id, page.fingerprint()):
            raise HeadwordError(
                f"{store.name} already has a page {stored.id}, with a different image than the one in "
                f"{page.file.path}. For a further volume, give --prefix or --first-number."
            )


def _anchored(settings: Settings) -> Settings:
    """With its folders made absolute, since the backend may run from another one."""

    def anchored(spec: str) -> str:
        model = parse_spec(spec) if spec else None
        return f"manual:{Path(model.argument).resolve()}" if model and model.engine == "manual" else spec

    hint = settings.ocr_hint
    return settings.changed(
        {
            "model": anchored(settings.model),
            "fields_model": anchored(settings.fields_model),
            "fallback_models": [anchored(spec) for spec in settings.fallback_models],
            "ocr_hint": str(Path(hint).resolve()) if hint and not names_engine(hint) else hint,
        }
    )
