"""Importing: repeatable, with clear refusals that leave nothing half made."""

import json
import random
import shutil
import socket
import time

import httpx
import psutil
import pymupdf
import pytest

from headword import sample
from studio.client import Client
from studio.workspace import Workspace
from tests.end_to_end import book
from tests.end_to_end.book import ONE, THREE, TWO
from tests.label_studio import Desk, free_port, running, start

PAGES = sample.FOLDER / "pages"


def titles(client):
    return [project["title"] for project in client.listing("/api/projects/", "results")]


@pytest.fixture
def pdf(tmp_path):
    """Four born-digital pages."""
    document = pymupdf.open()
    for number in range(1, 5):
        page = document.new_page()
        for line, word in enumerate(["aba", "bolo", "dumi", "kerna"]):
            page.insert_text(
                (72, 200 + 14 * line), f"{word}{number} n. a word of the page with its long gloss"
            )
    document.save(tmp_path / "book.pdf")
    document.save(tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="secret")
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.7 and then nothing")
    return tmp_path / "book.pdf"


def test_the_demo_prints_its_login_and_has_the_sample_drafted(demo, headword):
    secrets = demo.workspace.secrets
    assert all(part in demo.greeting for part in (demo.client.url, secrets.email, secrets.password))
    assert (demo.workspace.path / "secrets.yaml").stat().st_mode & 0o077 == 0 or psutil.WINDOWS
    plain, full = (
        json.loads(headword("status", "sample", "--workspace", demo.workspace.path, "--json", *more).out)
        for more in ([], ["--credentials"])
    )
    assert "api_key" not in plain and full["api_key"] == secrets.token and full["url"] == demo.client.url
    assert list(plain["dictionaries"][0]["projects"]) == ["transcript", "rules", "fields"]
    assert (
        "river mouth"
        in Desk(demo.client, demo.workspace.path, "sample").draft("transcript", ONE).transcript.text
    )


def test_ctrl_c_stops_everything_and_the_next_start_finds_it_as_it_was(demo, tmp_path, headword):
    """It starts on a backup that was made while the server ran."""
    moved, port = tmp_path / "moved", free_port()
    assert headword("backup", "--out", tmp_path / "backup.zip", "--workspace", demo.workspace.path).code == 0
    assert headword("backup", "--restore", tmp_path / "backup.zip", "--workspace", moved).code == 0
    with running("demo", moved, "--port", port, "--backend-port", free_port()) as process:
        client = Client(f"http://127.0.0.1:{port}", demo.client.key, local=True)
        desk = Desk(client, moved, "sample")
        assert [len(task["predictions"]) for task in desk.tasks("transcript")] == [1, 1, 1]
        image = httpx.get(
            client.url + desk.task("transcript", ONE)["data"]["image"], headers=token_of(client)
        )
        assert image.content == (PAGES / f"{ONE}.png").read_bytes()
        assert "already running" in headword("up", "--workspace", moved).err
        children = psutil.Process(process.pid).children(recursive=True)
        desk.correct(THREE, "<i>n.</i>", "<i>noun</i>")
    assert process.returncode == 0 and children and not any(child.is_running() for child in children)

    assert headword("export", "sample", "--workspace", moved, "--out", tmp_path / "out").code in (0, 1)
    assert "<i>noun</i>" in (tmp_path / "out" / f"{THREE}.txt").read_text(encoding="utf-8")


def token_of(client):
    return {"Authorization": f"Token {client.key}"}


@pytest.mark.parametrize("option", ["--port", "--backend-port"])
def test_a_busy_port_is_refused(option, headword, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        ports = {"--port": free_port(), "--backend-port": free_port(), option: busy.getsockname()[1]}
        outcome = headword(
            "up", "--workspace", tmp_path / "new", *(part for pair in ports.items() for part in pair)
        )
    assert outcome.code == 2 and f"another with {option}." in outcome.err and outcome.err.count("\n") == 1
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("file", "options", "token", "cause"),
    [
        ("locked.pdf", [], None, "password"),
        ("broken.pdf", [], None, "broken.pdf"),
        ("book.pdf", ["--pages", "3-9"], None, "4"),
        ("book.pdf", ["--intro", "9"], None, "4"),
        ("book.pdf", [], "0" * 40, "refused the access token"),
        ("book.pdf", [], "not.a.token", "refused the access token"),
        ("book.pdf", ["--model", "gemini"], None, "GEMINI_API_KEY"),
        ("book.pdf", ["--fields-model", "openai"], None, "OPENAI_API_KEY"),
        ("book.pdf", ["--name", "../up"], None, "cannot be a dictionary's name"),
    ],
)
def test_bad_input_leaves_nothing_behind(file, options, token, cause, pdf, desk, headword, monkeypatch):
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", token or desk.client.key)
    before = titles(desk.client)
    outcome = headword("import", pdf.with_name(file), "--name", desk.name, *options)
    assert outcome.code == 2 and cause in outcome.err and outcome.err.count("\n") == 1
    assert not desk.workspace.exists() and titles(desk.client) == before


def test_importing_again_adds_only_what_is_new(pdf, desk, headword, monkeypatch, ask):
    personal = desk.client.send("POST", "/api/token/", {})["token"]
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", personal)

    def added(source, *options):
        outcome = headword("import", source, "--name", desk.name, "--json", *options)
        assert outcome.code == 0, outcome.err
        return json.loads(outcome.out)["added"]

    assert added(pdf, "--pages", "2-3", "--intro", "1", "--language", "Oŋāri:qaa") == [TWO, THREE]
    assert added(pdf, "--intro", "1") == ["page-0004"]
    clash = headword("import", PAGES, "--name", desk.name)
    assert clash.code == 2 and "different image" in clash.err
    assert added(pdf, "--pages", "1", "--prefix", "vol2") == ["vol2-0001"]

    assert [len(task["predictions"]) for task in desk.tasks("transcript")] == [1] * 4
    assert "bolo3" in desk.draft("transcript", THREE).transcript.text
    assert len(desk.task("rules")["data"]["pages"]) == 2
    assert sum(title.startswith(f"{desk.name}:") for title in titles(desk.client)) == 3
    assert Workspace(desk.workspace).settings(desk.name).languages["vernacular"].tag == "qaa"


@pytest.mark.parametrize("option", ["--drafts", "--corrected"])
def test_existing_work_comes_in_without_a_model(option, desk, headword, ask, export):
    gold = sample.FOLDER / "gold"
    for _ in range(2):
        assert headword("import", PAGES, "--name", desk.name, option, gold).code == 0
    if option == "--drafts":
        assert ask("status")["counts"] == {"transcript to correct": 3}
        for page in (ONE, TWO, THREE):
            desk.correct(page)
        ask("sync")
        for task in desk.tasks("fields"):
            desk.annotate(task, desk.result(task))
    status, files = ask("status"), export()
    assert status["counts"] == {"done": 3} and status["cost"]["calls"] == 0
    assert [task["total_annotations"] for task in desk.tasks("fields")] == [1, 1, 1]
    for path in gold.iterdir():
        assert files[path.name].strip() == path.read_text(encoding="utf-8").strip()


def test_a_marker_of_imported_corrections_gets_a_label(desk, headword, tmp_path, ask):
    (tmp_path / f"{ONE}.txt").write_text("aba xyz water\n", encoding="utf-8")
    (tmp_path / f"{ONE}.mdf").write_text("\\lx aba\n\\tone xyz\n\\ge water\n", encoding="utf-8")
    command = ["import", PAGES, "--pages", "1", "--name", desk.name, "--corrected", tmp_path]
    assert headword(*command).code == 0
    assert 'value="tone"' in desk.client.get(f"/api/projects/{desk.project('fields')}")["label_config"]


def test_a_dictionary_of_the_mudidi_dataset(desk, headword, tmp_path, ask):
    folder = tmp_path / "Oŋāri-English"
    files = {
        "Alphabet list/alphabet.txt": "a ā ŋ",
        "Stage 1 Gold OCR/page_7/page_7_stage1_GOLD_flat.txt": "<b>aba</b> <i>n.</i> water\n",
        "Stage 2 MDF file/page_7/page_7.mdf.txt": "\\lx aba\n\\ps n.\n\\de water\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "Dictionary pages").mkdir()
    shutil.copy(PAGES / f"{ONE}.png", folder / "Dictionary pages" / "page_7.png")
    assert headword("import", folder, "--name", desk.name, "--corrected", folder).code == 0
    assert ask("status")["pages"] == {"page_7": "done"}
    assert Workspace(desk.workspace).settings(desk.name).alphabet == "a ā ŋ"


def test_being_killed_loses_and_doubles_nothing(desk, provider, headword, ask, export):
    """`benchmarks.workflow` does the same twenty times, on a longer book."""
    provider.answer = lambda seen: time.sleep(0.2) or book.answer(seen)
    command = ["import", PAGES, "--name", desk.name, "--model", "openai", "--fields-model", "local"]
    chance, kills = random.Random(1), 4
    for kill in range(kills):
        process = start(*command, "--concurrency", 1)
        while process.poll() is None and not (desk.workspace.exists() and len(provider.seen) >= kill):
            time.sleep(0.05)
        time.sleep(chance.random() / 2)
        process.kill()
        process.wait()
    assert headword(*command).code == 0
    assert [len(task["predictions"]) for task in desk.tasks("transcript")] == [1, 1, 1]
    assert sum(title.startswith(f"{desk.name}:") for title in titles(desk.client)) == 3
    assert len(provider.seen) <= 3 + kills


def test_a_task_that_arrived_twice_is_reduced_to_one(imported, ask, export):
    path = f"/api/projects/{imported.project('transcript')}/import"
    twins = [{"data": imported.task("transcript", page)["data"]} for page in (ONE, TWO)]
    ids = imported.client.send(
        "POST", path, [*twins, {"data": {"image": "not ours.png"}}], return_task_ids=True
    )
    imported.annotate({"id": ids["task_ids"][1]}, imported.result(imported.task("transcript", THREE)))
    extra = {"task": imported.task("transcript", THREE)["id"], "result": [], "model_version": "headword"}
    imported.client.send("POST", "/api/predictions/", extra)

    ask("sync")
    assert len(imported.tasks("transcript", ONE)) == 1 and len(imported.tasks("transcript")) == 5
    assert list(imported.draft("transcript", THREE).transcript.lines) == book.lines(THREE)
    assert export()[f"{TWO}.txt"].splitlines() == book.lines(THREE)


def test_existing_fields_join_a_corrected_transcript_and_replace_nothing(desk, headword, ask, export):
    command = ["import", PAGES, "--name", desk.name, "--json"]
    headword(*command, "--drafts", sample.FOLDER / "gold")
    desk.correct(ONE, "river mouth", "river's mouth")
    [pages] = json.loads(headword(*command, "--corrected", sample.FOLDER / "gold").out)["warnings"].values()
    assert pages == [ONE] and ask("status")["counts"] == {"done": 3}
    assert "\\ge river's mouth\n" in export()[f"{ONE}.mdf"]
