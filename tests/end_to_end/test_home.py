"""From an empty server to a downloaded LIFT in Chromium, with no command after `up`."""

import os
import re
import shutil

import pymupdf
import pytest
from lxml import etree
from playwright.sync_api import expect

from studio.workspace import Workspace
from tests.label_studio import eventually, free_port, running

ENTRIES = [("aba", "water of the river"), ("bolo", "a net for small fish"), ("dumi", "a stone for grinding")]
PATIENCE_MS = 60_000


@pytest.fixture
def server(tmp_path):
    space = Workspace(tmp_path / "workspace")
    if database := os.environ.get("HEADWORD_TEST_DATABASE"):
        space.server_folder.mkdir(parents=True)
        shutil.copy(database, space.server_folder / "label_studio.sqlite3")
    with running("up", space.path, "--port", free_port(), "--backend-port", free_port()) as process:
        yield re.search(r"ready at (\S+)\s+Email: +(\S+)\s+Password: +(\S+)", process.greeting).groups()


@pytest.fixture
def book(tmp_path):
    """An introduction, a page of entries, and an index."""
    with pymupdf.open() as document:
        document.new_page(width=300, height=200).insert_text((30, 50), "Headwords are printed in bold.")
        page = document.new_page(width=300, height=200)
        for row, (headword, gloss) in enumerate(ENTRIES):
            for left, text, font in ((30, headword, "tibo"), (60, "n.", "tiit"), (72, gloss, "tiro")):
                page.insert_text((left, 70 + 14 * row), text, fontname=font)
        document.new_page(width=300, height=200).insert_text((30, 50), "Index of English words")
        document.save(tmp_path / "book.pdf")
    return tmp_path / "book.pdf"


def tab(browser, address, email, password, name=""):
    """Signs in, or signs up, at an address."""
    page = browser.new_context(viewport={"width": 1024, "height": 600}).new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.goto(address)
    if name:
        page.get_by_label("Your name").fill(name)
    page.fill("#email", email)
    page.fill("#password", password)
    page.keyboard.press("Enter")
    page.wait_for_url("**/headword/")
    return page


def click(page, name, role="link"):
    page.get_by_role(role, name=name).first.click()


def shows(page, text):
    """Waits for the backend to catch up with what was just done."""
    eventually(lambda: page.reload() and text in page.inner_text("body"))


def go_on(page, home):
    page.goto(home)
    click(page, "Go on with my work")
    expect(page.locator(".hw-editor .cm-content")).to_contain_text("small fish", timeout=PATIENCE_MS)


def submit(page):
    with page.expect_response("**/submit") as reply:
        page.click(".hw-footer button[name=submit]")
    assert reply.value.ok


def append(page, line, text):
    page.locator(".hw-editor .cm-line", has_text=line).click()
    page.keyboard.press("End")
    page.keyboard.type(text)


def test_the_whole_path(server, browser, book):
    home, email, password = server
    admin = tab(browser, home, email, password)
    click(admin, "Import a dictionary")
    admin.set_input_files("[type=file]", book)
    click(admin, "Upload", "button")
    for mark, position in (("intro_first", 1), ("pages_first", 2), ("pages_last", 2)):
        admin.check(f"[name={mark}][value='{position}']")
    expect(admin.locator(".thumbnails img").last).to_have_js_property(
        "naturalWidth", 320, timeout=PATIENCE_MS
    )
    admin.get_by_label("Name", exact=True).fill("Oŋa words")
    admin.get_by_label("Language of the headwords").fill("Oŋa")
    admin.get_by_label("Code").first.fill("qaa")
    admin.get_by_label("Alphabet").fill("a b d i l m ŋ o u")
    click(admin, "Import", "button")
    click(admin, "Invite someone")
    mere = tab(browser, admin.inner_text("#invitation"), "mere@example.org", "a long password", "Mere Ŋata")
    assert mere.goto(f"{home}team").status == 403

    # Mere corrects the transcript, with a note. The admin overwrites a word, and then brings hers back.
    admin.goto(home)
    click(admin, "Oŋa words")
    progress = admin.url
    shows(admin, "Transcript to correct")
    go_on(mere, home)
    append(mere, "grinding", " ŋali")
    mere.locator(".hw-footer textarea").fill("The elder says that dumi is wrong.")
    submit(mere)
    click(admin, "Questions")
    shows(admin, "The elder says that dumi is wrong.")
    expect(admin.locator(".question")).to_contain_text("Mere Ŋata")
    admin.get_by_label("Your answer").fill("Keep what is printed.")
    click(admin, "Close", "button")
    admin.goto(progress)
    admin.click(".map a")
    history = admin.url
    click(admin, "Open the transcript")
    append(admin, "grinding", " by mistake")
    submit(admin)
    admin.goto(history)
    shows(admin, "Version 2")
    click(admin, "Version 1")
    expect(admin.locator(".pair mark")).to_have_text(" by mistake")
    click(admin, "Bring back", "button")
    expect(admin.locator("#history tr").first).to_contain_text("Brought back", timeout=PATIENCE_MS)

    # The admin labels the fields. Mere finds the list of tasks open to her, and her question answered.
    shows(admin, "Fields to correct")
    go_on(admin, home)
    submit(admin)
    mere.goto(history)
    shows(mere, "Done")
    expect(mere.locator(".answer")).to_contain_text("Keep what is printed.")
    refused = []
    mere.on("response", lambda reply: reply.status == 403 and refused.append(reply.url))
    click(mere, "Label Studio")
    mere.get_by_text("1 Transcript").click()
    mere.get_by_label("Sort").first.click()
    mere.reload()
    expect(mere.locator(".lsf-table-row")).to_have_text(re.compile(r"^page-0002\s*done"), timeout=PATIENCE_MS)
    assert (
        refused == []
        and not mere.get_by_text(re.compile("^(Settings|Import|Export)$")).filter(visible=True).count()
    )
    click(mere, "← Headword")
    expect(mere.locator("h1")).to_have_text("Dictionaries")

    admin.goto(progress)
    expect(admin.locator("main")).to_contain_text("Pages finished: 1 of 1")
    click(admin, "Export")
    click(admin, "LIFT", "button")
    with admin.expect_download() as started:
        click(admin, "Download")
    assert started.value.suggested_filename == "Oŋa words.lift"
    lift = etree.parse(started.value.path())
    assert lift.xpath("//lexical-unit/form[@lang='qaa']/text/text()") == [headword for headword, _ in ENTRIES]
    assert "a stone for grinding ŋali" in lift.xpath("//sense//text/text()")

    admin.goto(f"{home}?language=fr")
    admin.goto(home)
    expect(admin.locator("h1")).to_have_text("Dictionnaires")
