"""Corrected parse rules are in the very next Stage 2 request."""

from datetime import UTC, datetime

from converters.page_folder import read_folder
from dictionary.page import Page
from dictionary.rules import ParseRules
from dictionary.scan import Scan
from dictionary.settings import Settings
from headword import sample
from label_configs.codec import rules as codec
from label_configs.kinds import Kind
from ml_backend.workflow import existing
from ml_backend.workflow.book import Book
from ml_backend.workflow.fields import Fields
from studio.store import Store
from studio.store.tasks import RULES_PAGE, Purpose
from studio.workspace import Workspace
from tests.providers import picture, server  # noqa: F401

PAGES = read_folder(sample.FOLDER / "gold")
RULES = ("Headwords are bold.", "A dagger marks an old word.")


def echo(seen):
    return "\\lx " + seen.text.rpartition("<transcript>")[2].replace("\n", " ")


def rules_in(seen):
    return [rule for rule in RULES if rule in seen.text]


def test_in_a_workspace(server, tmp_path):  # noqa: F811
    server.answer, space = echo, Workspace(tmp_path)
    space.save_settings("book", Settings(fields_model="gemini"))
    (store := Store(space, "book")).create("")
    task, stage = store.tasks.add(Kind.RULES, RULES_PAGE, Purpose.NEW), Fields(Book(space, "book"))
    for rule, page in zip(RULES, PAGES, strict=False):
        store.pages.add(Scan(page.id, picture(1)), page.id)
        store.tasks.add(Kind.TRANSCRIPT, page.id, Purpose.NEW)
        existing.add_page(store, Page(page.id, page.transcript), finished=True)
        result = codec.encode(ParseRules(rules=[rule]).to_yaml())
        store.annotations.mirror(task, [{"id": 1, "result": result, "updated_at": str(datetime.now(UTC))}])
        stage.draft(page.id)
    assert list(map(rules_in, server.seen)) == [[rule] for rule in RULES]


def test_in_a_page_folder(server, headword, tmp_path):  # noqa: F811
    server.answer, folder, out = echo, tmp_path / "pages", tmp_path / "out"
    folder.mkdir()
    out.mkdir()
    for rule, page in zip(RULES, PAGES, strict=False):
        (folder / f"{page.id}.txt").write_text("\n".join(page.transcript.body), encoding="utf-8")
        (out / "rules.yaml").write_text(ParseRules(rules=[rule]).to_yaml(), encoding="utf-8")
        assert headword("label", folder, "--out", out, "--model", "openai").code == 0
    assert list(map(rules_in, server.seen)) == [[rule] for rule in RULES]
