from converters.outputs import write_book
from dictionary.entry import Entry, Field, Place
from dictionary.page import Page
from dictionary.settings import Settings
from tests.browser import chromium

HOSTILE = "</script><img src=x onerror=alert(1)>{{title}}"


def test_a_copied_folder_searches_and_links_to_its_scans(tmp_path, needs_chromium):
    scan = tmp_path / "export/images/p #1.png"
    scan.parent.mkdir(parents=True)
    scan.write_bytes(b"")
    records = [("kabá", HOSTILE, ""), ("ábà", "father", "שָׁלוֹם"), ("שָׁלוֹם", "peace", "")]
    entries = tuple(
        Entry((Field("lx", lx), Field("ge", ge), Field("cf", cf)), place=Place("p1", "12", image=str(scan)))
        for lx, ge, cf in records
    )
    write_book([Page("p1", entries=entries)], tmp_path / "export/a.html", Settings(), "<b>Title")
    (tmp_path / "export").rename(tmp_path / "copy")
    with chromium() as browser:
        page = browser.new_page()
        page.goto((tmp_path / "copy/a.html").as_uri())
        assert page.locator(".gloss").first.inner_text() == HOSTILE
        assert (
            page.locator("a.page").first.evaluate("a => a.href")
            == (tmp_path / "copy/images/p #1.png").as_uri()
        )
        page.fill("#search", "ABA")
        assert page.locator(".lexical-unit").all_inner_texts() == ["ábà", "kabá"]
        page.click("a.relation")
        page.wait_for_selector("text=1 of 3")
        assert page.locator(".lexical-unit").evaluate("word => getComputedStyle(word).direction") == "rtl"
        page.fill("#search", "שלום")
        page.wait_for_selector("text=2 of 3")
