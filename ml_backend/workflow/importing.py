"""Adds scans, and any work that exists on them, to a dictionary, and drafts them."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Unpack

from converters.scans import SourcePage
from dictionary.errors import HeadwordError
from dictionary.progress import Progress
from dictionary.settings import Settings
from dictionary.wording import counted
from label_configs.kinds import Kind
from ml_backend.calls import Caller, check_model
from ml_backend.engines.registry import names_engine, parse_spec
from ml_backend.transcription import Transcriber, check_readers
from ml_backend.transcription.requests import named_models
from ml_backend.workflow import existing, sync
from ml_backend.workflow.book import Book
from ml_backend.workflow.drafting import Drafted, Drafting
from ml_backend.workflow.drafts import step_for
from ml_backend.workflow.estimates import Estimate, OnEstimate, labelling_cost
from ml_backend.workflow.fields import paid_model
from ml_backend.workflow.import_files import ImportFiles, ImportOptions, open_files
from ml_backend.workflow.planner import Action
from studio import projects
from studio.client import Client
from studio.store import Store
from studio.store.tasks import RULES_PAGE, DraftKind, Purpose
from studio.workspace import Workspace

Changes = Settings | Mapping[str, Any] | None

_PASSED_OVER = "Existing work was not taken: people have worked on the page here, or it has no transcript."


@dataclass
class Imported(Drafted):
    """What an import did."""

    added: list[str] = field(default_factory=list)
    """The pages that were new."""
    replaced: list[str] = field(default_factory=list)
    """The pages that got a new scan."""
    left_out: list[str] = field(default_factory=list)
    """What a folder of scans holds that is no PDF or image."""
    url: str = ""
    """The transcript project."""


class Import:
    """An import that has been checked. Nothing is stored until `run`, each step of which can be repeated."""

    def __init__(
        self, workspace: Workspace, name: str, files: ImportFiles, changes: Mapping[str, Any]
    ) -> None:
        """Checks the models. Only the settings in `changes` change a dictionary that exists."""
        self._workspace, self._name, self._files = workspace, name, files
        self._is_new = name not in workspace.names()
        self._before = files.settings if self._is_new else workspace.settings(name)
        self._settings = _with_absolute_folders(self._before.changed(dict(changes)))
        check_readers(self._settings)
        check_model(self._settings.stage2_model, self._settings)
        self._result = Imported(name, left_out=files.left_out)

    def estimate(self) -> Estimate:
        """The cost of reading the pages that are due, by this command or by the backend.

        Other models than the stored ones will also read the dictionary's earlier pages that still wait.
        """
        settings, due = self._settings, self._due()
        if named_models(settings) != named_models(self._before):
            tasks = Store(self._workspace, self._name).tasks.all(Kind.TRANSCRIPT)
            waiting = {task.page for task in tasks if step_for(task).action is Action.ASK}
            due |= waiting - {page.id for page in self._files.pages}
        count = len(due)
        caller = Caller(self._workspace.database, self._name, settings)
        costs = Transcriber(settings, caller).estimate(count) if count else {}
        return Estimate.of(
            caller,
            count,
            costs,
            counted(count, "transcript"),
            [*named_models(settings), settings.stage2_model],
        )

    def fields_estimate(self) -> Estimate:
        """The cost of Stage 2, which the backend pays as transcripts are corrected.

        It is for the new pages and, with another model than the stored one, for all that have no fields yet.
        """
        store, model = Store(self._workspace, self._name), parse_spec(self._settings.stage2_model)
        caller = Caller(self._workspace.database, self._name, self._settings)
        known, labelled = store.pages.all(), {page.id for page in self._files.work.values() if page.spans}
        due = {page.id for page in self._files.pages} - known.keys()
        if model != parse_spec(self._before.stage2_model):
            drafted = {task.page for task in store.tasks.all(Kind.FIELDS) if task.version or task.work}
            due |= known.keys() - drafted
        count = len(due - labelled)
        costs: dict[str, float | None] = {}
        if count and paid_model(self._settings):
            with_rules = self._is_new and not self._files.rules
            costs[str(model)] = labelling_cost(caller, model, count, with_rules=with_rules)
        return Estimate.of(caller, count, costs, f"the fields of {counted(count, 'page')}")

    def run(
        self,
        client: Client,
        progress: Progress,
        on_estimate: OnEstimate,
        announce: Callable[[str], None],
        *,
        wait: bool,
    ) -> Imported:
        """Stores the pages, sends their tasks and, with `wait`, drafts them.

        Without `wait`, drafting is left to the backend. `on_estimate` is told of Stage 2's cost.
        """
        workspace, name = self._workspace, self._name
        if self._is_new:
            workspace.save_settings(name, self._settings)
            Store(workspace, name).create(projects.server_of(client))
        book = Book(workspace, name, client)
        with book.lock("drafting"):
            sync.sync(book)
            workspace.save_settings(name, self._settings)
            try:
                sync.connect_backend(book)
            except HeadwordError as error:
                announce(str(error))
            drafting = Drafting(book, progress, on_estimate)
            self._add_introduction_and_rules(book.store)
            due, stored = self._due(), self._add_pages(book.store, progress)
            if wait:
                drafting.draft(drafting.transcripts, (page for page in stored if page in due), len(due))
            for _ in stored:  # all of them without `wait`, and the rest after a halt
                drafting.send_now_and_then()
            drafting.transcripts.redraft_imported()
            sync.sync(book, only={})
            if wait:
                drafting.label_due()
            drafted, ours = drafting.finish(), self._result
        drafted.failed |= ours.failed
        drafted.warnings |= ours.warnings
        url = f"{projects.public_url(book.store)}/projects/{book.store.projects[Kind.TRANSCRIPT].id}/data"
        return replace(ours, **vars(drafted), url=url)

    def _due(self) -> set[str]:
        """The pages that a model must read."""
        store, files = Store(self._workspace, self._name), self._files
        tasks, stored = store.tasks.newest_by_page(Kind.TRANSCRIPT), store.pages.all()

        def is_due(page: SourcePage) -> bool:
            if not (task := tasks.get(page.id)):
                return True
            return (
                step_for(task, again=stored[page.id].fingerprint not in ("", page.fingerprint())).action
                is Action.ASK
            )

        brought = {page.id for page in files.work.values() if page.has_transcript}
        return {page.id for page in files.pages if page.id not in brought and is_due(page)}

    def _add_introduction_and_rules(self, store: Store) -> None:
        for page in self._files.introduction:
            self._add(store, page, introduction=True)
        with store.transaction():
            if self._files.is_renumbered:
                store.mark_renumbered()
            if not store.tasks.newest(Kind.RULES, RULES_PAGE):
                store.tasks.add(Kind.RULES, RULES_PAGE, Purpose.NEW)
            if self._files.rules:
                existing.add_rules(store, self._files.rules, finished=self._files.rules_checked)

    def _add_pages(self, store: Store, progress: Progress) -> Iterator[str]:
        """Stores each page, in order, as it is asked for."""
        for done, page in enumerate(self._files.pages, 1):
            if self._add(store, page):
                yield page.id
            progress("Adding pages", done, len(self._files.pages))

    def _add(self, store: Store, page: SourcePage, *, introduction: bool = False) -> bool:
        """Stores a page and its work in one step, so that the backend never drafts what is about to come."""
        known = store.pages.all(introduction=introduction, ids=[page.id]).get(page.id)
        is_current = known and known.fingerprint == page.fingerprint() and store.pages.has(page.id)
        try:
            scan = None if is_current else page.load()
        except HeadwordError as error:
            self._result.failed[page.id] = str(error)
            return False
        with store.transaction():
            if scan:
                store.pages.add(scan, page.fingerprint(), introduction=introduction)
            if known and known.fingerprint not in ("", page.fingerprint()):
                _forget_old_scan(store, page.id)
                self._result.replaced.append(page.id)
            if not introduction and not store.tasks.newest(Kind.TRANSCRIPT, page.id):
                store.tasks.add(Kind.TRANSCRIPT, page.id, Purpose.NEW)
                self._result.added.append(page.id)
            work = self._files.work.get(page.id)
            if work and not existing.add_page(store, work, finished=self._files.finished):
                self._result.warnings.setdefault(_PASSED_OVER, []).append(page.id)
        return True


def checked(
    workspace: Workspace,
    name: str,
    source: str | Path,
    changes: Changes,
    progress: Progress,
    **options: Unpack[ImportOptions],
) -> Import:
    """Opens and checks all that an import is given, and stores nothing."""
    name = unicodedata.normalize("NFC", name)
    workspace.check_new_name(name)
    store = Store(workspace, name) if name in workspace.names() else None
    files = open_files(Path(source), store, progress, **options)
    given = changes.model_dump(exclude_unset=True) if isinstance(changes, Settings) else changes or {}
    return Import(workspace, name, files, given)


def _forget_old_scan(store: Store, page_id: str) -> None:
    """Has an untouched page read again. People's work stays, without its places on the old scan."""
    store.pages.set_readings(page_id, [replace(one, geometry=None) for one in store.pages.readings(page_id)])
    store.pages.mark_changed(page_id)
    task = store.tasks.newest(Kind.TRANSCRIPT, page_id)
    if task and task.open and task.draft_kind in (DraftKind.MODEL, DraftKind.FAILURE):
        store.tasks.discard_draft(task)


def _with_absolute_folders(settings: Settings) -> Settings:
    """The backend may run from another folder."""

    def absolute(spec: str) -> str:
        model = parse_spec(spec) if spec else None
        return f"manual:{Path(model.argument).resolve()}" if model and model.engine == "manual" else spec

    hint = settings.ocr_hint
    return settings.changed(
        {
            "model": absolute(settings.model),
            "fields_model": absolute(settings.fields_model),
            "fallback_models": [absolute(spec) for spec in settings.fallback_models],
            "ocr_hint": str(Path(hint).resolve()) if hint and not names_engine(hint) else hint,
        }
    )
