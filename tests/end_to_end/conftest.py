"""One real Label Studio, started by the README's first command, serves all these tests."""

import json
import os
import shutil
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest

from headword import sample
from studio.client import Client
from studio.workspace import Workspace
from tests import browser as browsers
from tests.end_to_end import book
from tests.label_studio import SERVE_PORT, Desk, free_port, running
from tests.standin import StandIn

_names = count(1)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With `--dist loadgroup`, each folder's tests keep their order and share one Label Studio."""
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker("studio")
            item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


@dataclass
class Demo:
    workspace: Workspace
    client: Client
    greeting: str


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "mes dictionnaires ŋ"
    if database := os.environ.get("HEADWORD_TEST_DATABASE"):  # Migrated and empty, it saves a minute.
        Workspace(folder).server_folder.mkdir(parents=True)
        shutil.copy(database, Workspace(folder).server_folder / "label_studio.sqlite3")
    port = free_port()
    os.environ["HEADWORD_ALLOWED_BACKENDS"] = f"http://127.0.0.1:{SERVE_PORT}"
    with running("demo", folder, "--port", port, "--backend-port", free_port()) as process:
        space = Workspace(folder)
        yield Demo(
            space, Client(f"http://127.0.0.1:{port}", space.secrets.token, local=True), process.greeting
        )


@pytest.fixture(scope="module")
def browser(needs_chromium):
    with browsers.chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def annotator(browser, demo):
    secrets = demo.workspace.secrets
    return browsers.Annotator(browser, demo.client.url, secrets.email, secrets.password)


@pytest.fixture
def desk(demo, tmp_path, monkeypatch):
    """A workspace of its own, for which the demo's Label Studio is an existing server. No backend runs."""
    monkeypatch.setenv("HEADWORD_WORKSPACE", str(tmp_path / "workspace"))
    monkeypatch.setenv("LABEL_STUDIO_URL", demo.client.url)
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", demo.client.key)
    return Desk(demo.client, tmp_path / "workspace", f"Book {next(_names)}")


@pytest.fixture
def provider(monkeypatch):
    with StandIn(book.answer) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def imported(desk, provider, headword):
    """The three pages of `book`, read by the stand-in and labelled locally."""
    options = ["--name", desk.name, "--model", "openai", "--fields-model", "local"]
    outcome = headword("import", sample.FOLDER / "pages", *options)
    assert outcome.code == 0, outcome.err
    return desk


@pytest.fixture
def ask(headword, desk):
    """Run a command on the desk's dictionary, and return its JSON."""

    def run(command, *arguments, codes=(0,)):
        outcome = headword(command, desk.name, *arguments, "--json")
        assert outcome.code in codes, outcome.err
        result = json.loads(outcome.out)
        return result["dictionaries"][0] if command == "status" else result

    return run


@pytest.fixture
def export(ask, tmp_path):
    """Export, and return the text of each .txt and .mdf file."""

    def run(*arguments):
        ask("export", "--out", tmp_path / "out", *arguments, codes=(0, 1))
        files = [path for path in (tmp_path / "out").iterdir() if path.suffix in (".txt", ".mdf")]
        return {path.name: path.read_text(encoding="utf-8") for path in files}

    return run
