"""A workspace whose Label Studio is in memory. The commands, the store and the files are real."""

import json
from dataclasses import replace

import pytest

from converters.label_studio_export import decode
from dictionary.page import Origin, Page
from dictionary.transcript import Transcript
from label_configs.codec import fields, transcript
from label_configs.codec.boxes import box
from label_configs.kinds import Kind
from ml_backend.workflow.book import Book
from studio import connecting, projects
from studio.workspace import Workspace
from tests.any_order import HEADWORDS, Provider, line_of, picture
from tests.memory_studio import PROJECTS, MemoryStudio
from tests.providers import server  # noqa: F401 - a fixture

USERS = {1: "Ana", 2: "Ben"}


class Studio(MemoryStudio):
    key, refusal = "token", None

    def check(self):
        if self.refusal:
            raise self.refusal

    def name_of(self, user):
        return USERS.get(user, "")

    def overview(self, project):
        self.check()
        return super().overview(project)

    def get(self, path, task=None):
        if path.endswith("/drafts"):
            user = self.by_id[int(path.split("/")[3])]["started_by"]
            return [{"created_username": f"someone, {user}"}]
        return super().get(path, task)


class Team:
    """The dictionary `book`, with its admin's commands and its annotators' work."""

    def __init__(self, folder, studio, headword):
        self.folder, self.studio, self._headword = folder, studio, headword
        self.workspace, self.scans, self.drafts = folder / "workspace", folder / "scans", folder / "drafts"
        for made in (self.scans, self.drafts):
            made.mkdir()
        for page in HEADWORDS:
            (self.scans / f"{page}.png").write_bytes(picture(page))
            (self.drafts / f"{page}.txt").write_text(line_of(page), encoding="utf-8")

    @property
    def book(self):
        return Book(Workspace(self.workspace), "book")

    def run(self, command, *arguments, code=0):
        name = ["--name", "book"] if command == "import" else [] if command == "backup" else ["book"]
        outcome = self._headword(command, *name, *arguments)
        assert outcome.code == code, outcome.out + outcome.err
        return outcome

    def ask(self, command, *arguments, code=0):
        result = json.loads(self.run(command, *arguments, "--json", code=code).out)
        return result["dictionaries"][0] if command == "status" else result

    def export(self, *arguments, out="out"):
        """The whole book's text."""
        assert self._headword("export", "book", "--out", self.folder / out, *arguments).code in (0, 1)
        return (self.folder / out / "book.txt").read_text(encoding="utf-8")

    def task(self, page, kind=Kind.TRANSCRIPT):
        return self.studio.of_page(kind, page)[-1]

    def draft(self, page, kind=Kind.TRANSCRIPT):
        task = self.task(page, kind)
        return decode(task, task["predictions"][0]["result"], Origin())

    def submit(self, page, text=None, *, user=1, note="", line=None, no_text=False, **more):
        draft = self.draft(page) if text is None else Page(page, Transcript.of([text]))
        result = transcript.encode(replace(draft, no_text=no_text))
        if note:
            result.append(box("comment", "page", [note]) | ({"meta": {"line": line}} if line else {}))
        annotation = {"result": result, "completed_by": user, "lead_time": 360, **more}
        return self.studio.annotate(self.task(page), annotation)

    def update(self, page, text):
        task, result = self.task(page), transcript.encode(Page(page, Transcript.of([text])))
        self.studio.edit(task, task["annotations"][-1], {"result": result})

    def label(self, page, *spans):
        result = fields.encode(replace(self.draft(page, Kind.FIELDS), spans=spans))
        self.studio.annotate(self.task(page, Kind.FIELDS), {"result": result})

    def start(self, page, user):
        self.task(page).update(draft_exists=True, started_by=user)


@pytest.fixture
def empty(tmp_path, monkeypatch, headword):
    studio = Studio(monkeypatch, lambda: None)

    def client(*_, **__):
        studio.refusal = None
        return studio

    def create(_, store, settings):
        for kind in PROJECTS.keys() - store.projects.keys():
            store.projects.add(kind, PROJECTS[kind], "")

    monkeypatch.setattr(projects, "create", create)
    monkeypatch.setattr(connecting, "Client", client)
    monkeypatch.setenv("HEADWORD_WORKSPACE", str(tmp_path / "workspace"))
    monkeypatch.setenv("LABEL_STUDIO_URL", studio.url)
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", studio.key)
    return Team(tmp_path, studio, headword)


@pytest.fixture
def team(empty):
    """Three pages, with drafts that were made elsewhere."""
    empty.run("import", empty.scans, "--drafts", empty.drafts)
    return empty


@pytest.fixture
def provider(monkeypatch):
    for key in ("OPENAI_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.setenv(key, "a key")
    return Provider(monkeypatch)
