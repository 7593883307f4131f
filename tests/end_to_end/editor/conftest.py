"""The editor in a real browser, on the demo's own Label Studio and backend."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from itertools import count

import pytest

from converters.page_folder import write_page
from headword import sample
from label_configs.kinds import Kind
from ml_backend.workflow.drafts import offer
from studio.workspace import Workspace
from tests import browser as browsers
from tests.label_studio import Desk, eventually, sign_up

_numbers = count(1)


class LiveDesk(Desk):
    """A dictionary whose backend is running, so that its state follows a moment later."""

    def corrected(self, page, condition=bool):
        return eventually(lambda: (found := self.store.pages.corrected(page)) and condition(found) and found)

    def locks(self, task):
        """When each hold on a task ends. Label Studio's API does not say."""
        with closing(sqlite3.connect(Workspace(self.workspace).server_folder / "label_studio.sqlite3")) as db:
            rows = db.execute(
                "SELECT expire_at FROM tasks_tasklock WHERE task_id = ?", [task["id"]]
            ).fetchall()
        return [datetime.fromisoformat(f"{end}Z") for [end] in rows]

    def change_settings(self, **changes):
        space = Workspace(self.workspace)
        space.save_settings(self.name, space.settings(self.name).model_copy(update=changes))

    def flag_fields(self, page, *flags):
        self.drafted_task("fields", page)
        task = self.store.tasks.newest(Kind.FIELDS, page)
        offer(self.store, task, replace(self.store.tasks.drafted_page(task), flags=flags), task.draft_kind)

    def screen(self, kind):
        return self.client.get(f"/api/projects/{self.project(kind)}/")["label_config"]


@pytest.fixture
def desk(demo, monkeypatch, headword):
    """A dictionary in the demo's workspace. Its backend does everything after the import."""
    monkeypatch.setenv("HEADWORD_WORKSPACE", str(demo.workspace.path))
    desk = LiveDesk(demo.client, demo.workspace.path, f"Editor {next(_numbers)}")
    yield desk
    headword("remove", desk.name, "--yes")  # or the backend would go on watching it


@pytest.fixture
def scans(tmp_path):
    """Makes a folder with a scan for each page id."""

    def run(ids, scan=sample.FOLDER / "pages" / "page-0001.png"):
        (folder := tmp_path / "scans").mkdir()
        for page_id in ids:  # The same bytes would be known as the same page.
            (folder / f"{page_id}{scan.suffix}").write_bytes(scan.read_bytes() + page_id.encode())
        return folder

    return run


@pytest.fixture
def shelve(desk, headword, scans, tmp_path):
    """Imports pages as drafts. The transcript of a page with spans is submitted, so its fields are next."""

    def run(*pages, options=(), **scan):
        for page in pages:
            write_page(tmp_path / "drafts", page)
        drafts = ["--name", desk.name, "--drafts", tmp_path / "drafts"]
        outcome = headword("import", scans([page.id for page in pages], **scan), *drafts, *options)
        assert outcome.code == 0, outcome.err
        for page in pages:
            if page.spans:
                desk.correct(page.id)

    return run


@pytest.fixture(scope="module")
def colleague(browser, demo):
    login = f"colleague{next(_numbers)}@example.org", "an annotator's password"
    sign_up(demo.client.url + demo.client.get("/api/invite")["invite_url"], *login)
    person = browsers.Annotator(browser, demo.client.url, *login)
    person.name = login[0]
    return person


@pytest.fixture(autouse=True)
def no_script_errors(request):
    yield
    for person in filter(None, map(request.node.funcargs.get, ("annotator", "colleague"))):
        errors, person.errors = person.errors, []
        person.context.set_offline(False)
        person.page.goto("about:blank")
        assert not errors
