from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from converters.writers.web import indexes
from dictionary.entry import Entry, Field, Place
from dictionary.page import Page
from dictionary.settings import Settings
from headword.jobs.convert import convert
from tests.browser import chromium
from tests.labelled import write_book
from tests.printed_book import page_folder, shade, shades

HOSTILE = "</script><img src=x onerror=alert(1)>{{title}}"
WORDS = {
    "mimi": "enfant qui vient de naître; bébé", "ba": "porter un enfant", "dzo˧mi˧": "marmite",
    "minɛ": "saisir", "nɔgɔya": "facilité", "drava-dröö": "grande feuille sèche", "eniza": "quand",
    "me": "oeil", "su": "sœur", "kʰa⁵⁵": "bouche", "ŋaʔa": "maison", "enfantu": "x", "ẽnõ": "enfant",
    "mine": "l'eau",
}  # fmt: skip
# What Chromium does to a file now and then, made certain.
NO_STORAGE_BEFORE_THE_FIRST_FRAME = """
    const storage = Object.getOwnPropertyDescriptor(window, "localStorage");
    delete window.localStorage;
    requestAnimationFrame(() => Object.defineProperty(window, "localStorage", storage));
"""


@pytest.fixture(scope="module")
def browser(needs_chromium):
    with chromium() as one:
        yield one


@pytest.fixture
def page(browser):
    """A small phone. A fault in the script fails the test."""
    with browser.new_context(viewport={"width": 360, "height": 640}, locale="en-GB") as context:
        one, errors = context.new_page(), []
        one.on("pageerror", lambda error: errors.append(error))
        yield one
        assert errors == []


def opened(page, folder, words, **settings):
    entries = tuple(Entry((Field("lx", word), Field("gn", gloss))) for word, gloss in words.items())
    write_book([Page("p1", entries=entries)], folder / "a.html", Settings(**settings), "Title")
    page.goto((folder / "a.html").as_uri())


def headwords(page):
    return page.locator(".lexical-unit").all_inner_texts()


def test_a_copied_folder_searches_and_links_to_its_scans(tmp_path, page):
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
    page.goto((tmp_path / "copy/a.html").as_uri())
    assert page.locator(".gloss").first.inner_text() == HOSTILE
    assert (
        page.locator("a.page").first.evaluate("a => a.href") == (tmp_path / "copy/images/p #1.png").as_uri()
    )
    page.fill("#search", "ABA")
    assert page.locator(".lexical-unit").all_inner_texts() == ["ábà", "kabá"]
    page.click("a.relation")
    page.wait_for_selector("text=1 of 3")
    assert page.locator(".lexical-unit").evaluate("word => getComputedStyle(word).direction") == "rtl"
    page.fill("#search", "שלום")
    page.wait_for_selector("text=2 of 3")


def test_search_works_from_a_plain_keyboard_and_marks_the_match(tmp_path, page):
    opened(page, tmp_path, WORDS)
    for query, word, marked in [
        ("dzomi", "dzo˧mi˧", ["dzo˧mi˧"]),
        ("dzo3mi3", "dzo˧mi˧", ["dzo˧mi˧"]),
        ("minɛ", "minɛ", ["minɛ"]),
        ("nogoya", "nɔgɔya", ["nɔgɔya"]),
        ("drava droo", "drava-dröö", ["drava-dröö"]),
        ("dravadroo", "drava-dröö", ["drava-dröö"]),
        ("eniza?", "eniza", ["eniza"]),
        ("œil", "me", ["oeil"]),
        ("soeur", "su", ["sœur"]),
        ("seche grande", "drava-dröö", ["grande", "sèche"]),
        ("kha55", "kʰa⁵⁵", ["kʰa⁵⁵"]),
        ("kha", "kʰa⁵⁵", ["kʰa⁵⁵"]),
        ("nga'a", "ŋaʔa", ["ŋaʔa"]),
        ("naa", "ŋaʔa", ["ŋaʔa"]),
        ("eau", "mine", ["eau"]),
        *((slip, "nɔgɔya", ["nɔgɔya"]) for slip in ("nogoia", "nogya", "noggoya", "nogyoa")),
        ("marmitte", "dzo˧mi˧", ["marmite"]),
    ]:
        page.fill("#search", query)
        assert (query, headwords(page)[:1]) == (query, [word])
        assert page.locator("article").first.locator("mark").all_inner_texts() == marked
    for query, expected in [
        ("mine", ["mine", "minɛ"]),
        ("enfant", ["ẽnõ", "ba", "mimi", "enfantu"]),
        ("(*[", []),
    ]:
        page.fill("#search", query)
        assert headwords(page) == expected


@pytest.mark.parametrize(
    ("words", "alphabet", "expected"),
    [
        ("pa ta ka -ki a", "", "p t k a"),
        ("aa ába az ba na ne nga ni ŋa", "a á b n ng ŋ", "a b n ŋ"),
        ("na nu nga ngu za äa", "n ng z ä", "n ng z ä"),
        ("ába àka ba", "", "a b"),
    ],
)
def test_the_letters_are_in_the_books_own_order(words, alphabet, expected):
    entries = [Entry((Field("lx", word),)) for word in words.split()]
    assert [letter for letter, _ in indexes.letters(entries, alphabet)] == expected.split()


def test_letters_meanings_keys_and_the_page_about_the_book(tmp_path, page):
    credits = [{"name": "Willing", "agreed": True}, {"name": "Unasked"}]
    opened(page, tmp_path, WORDS, about={"author": "<A. Author>", "credits": credits})
    page.click(".letters >> text='d'")
    page.wait_for_selector("text=2 of 14")
    assert headwords(page) == ["dzo˧mi˧", "drava-dröö"]
    page.click("text=Meanings")
    page.click(".letters >> text='s'")
    page.wait_for_selector("text=saisir")
    assert page.locator(".term").all_inner_texts() == ["saisir minɛ", "sœur su"]
    page.click(".term >> text=su")
    page.wait_for_selector("text=1 of 14")
    page.fill("#search", "n")
    page.click("#keys >> text='ɔ'")
    assert (page.input_value("#search"), headwords(page)[0]) == ("nɔ", "nɔgɔya")
    page.click("text=About")
    page.wait_for_selector("dd")
    assert page.locator("dd").all_inner_texts() == [
        "Title",
        "<A. Author>",
        "Willing; others who are not named here: 1",
    ]
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_back_returns_to_the_same_place(tmp_path, page):
    opened(page, tmp_path, {f"ka{number}": "dog" for number in range(300)})
    page.locator("#search").press_sequentially("dog")
    while page.locator("article").count() < 100:
        page.mouse.wheel(0, 3000)
    (word := page.locator(".lexical-unit").nth(90)).evaluate("word => word.scrollIntoView({block: 'center'})")
    word.hover()
    place = word.bounding_box()
    word.click()
    page.wait_for_selector("text=1 of 300")
    page.go_back()
    page.wait_for_selector("text=300 of 300")
    assert (page.input_value("#search"), word.bounding_box()) == ("dog", place)
    page.go_back()
    page.wait_for_selector(".letters")


def test_an_entry_shows_its_own_print_across_a_page_end(tmp_path, page):
    convert(page_folder(tmp_path / "in"), tmp_path / "web/a.html")
    page.goto((tmp_path / "web/a.html").as_uri())
    page.click(".lexical-unit >> text=zumbu")
    page.wait_for_function(
        "document.images.length == 2 && [...document.images].every(one => one.naturalWidth)"
    )
    seen = [shades(Image.open(BytesIO(crop.screenshot()))) for crop in page.locator(".crop").all()]
    assert seen == [{shade("p1", 4)}, {shade("p2", 1)}]


def test_both_orthographies_are_searched_and_an_etymons_gloss_is_labelled(tmp_path, page):
    text = "\\lx tchipay\n\\lx_m cîpay\n\\ge ghost\n\\et *ci\n\\eg corpse\n\\lx a\n\\ge cipayish"
    (tmp_path / "a.mdf").write_text(text, encoding="utf-8")
    convert(tmp_path / "a.mdf", tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    for query, marked in (("tchipay", "tchipay"), ("cipay", "cîpay")):
        page.fill("#search", query)
        assert (headwords(page)[0], page.locator("mark").first.inner_text()) == ("tchipay", marked)
    assert page.locator("article").first.locator(".gloss").all_inner_texts() == ["ghost"]


def test_the_controls_follow_the_browsers_language_until_the_reader_picks_one(tmp_path, browser):
    with browser.new_context(locale="fr-CA") as context:
        context.add_init_script(NO_STORAGE_BEFORE_THE_FIRST_FRAME)
        opened(page := context.new_page(), tmp_path, WORDS)
        page.evaluate("new Promise(requestAnimationFrame)")
        assert page.locator("#views a").first.inner_text() == "Mots"
        page.select_option("#language", "es")
        page.reload()
        expect(page.locator("#views a").first).to_have_text("Palabras")
        assert page.input_value("#language") == "es"
