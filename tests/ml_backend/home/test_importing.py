from dataclasses import replace
from io import BytesIO

import pymupdf
import pytest
from PIL import Image

from headword import sample
from ml_backend.web.home.jobs import Job, _NotAgreed
from ml_backend.workflow.estimates import Estimate
from tests.any_order import line_of, picture
from tests.home import text_of
from tests.standin import Fault, StandIn, transcript_json

SCANS = [sample.FOLDER / "introduction" / "intro-0001.png", *sorted((sample.FOLDER / "pages").iterdir())]


@pytest.fixture(scope="module")
def pdf():
    with pymupdf.open() as document:
        for number in range(1, 7):
            document.new_page(width=200, height=100).insert_text((20, 50), f"word{number} n. a gloss")
        return document.tobytes()


def upload(home, *files, to=""):
    return home.post(f"/headword/uploads?to={to}", {"files": [(BytesIO(data), name) for name, data in files]})


def test_the_marked_pages_are_imported_with_what_was_typed(home, pdf):
    form = upload(home, ("Livre ŋ.pdf", pdf))
    thumbnail = home.ask("GET", form.xpath("//ol//img/@src")[5])
    assert max(Image.open(BytesIO(thumbnail.data)).size) <= 320
    marks = {"intro_first": "1", "intro_last": "2", "pages_first": "4", "pages_last": "5"}
    typed = {"name": "Yuanga", "vernacular": "Yuanga", "vernacular_tag": "nua", "alphabet": "a n\u0303\r\nŋ"}
    assert "Pages added2" in text_of(home.press(form, "Import", **marks, **typed))
    book = home.book("Yuanga")
    assert list(book.store.pages.all()) == ["page-0004", "page-0005"]
    assert len(book.store.pages.all(introduction=True)) == 2
    assert (book.settings.alphabet, book.settings.languages["vernacular"].tag) == ("a ñ\nŋ", "nua")

    [kept] = home.see("/headword/import?to=Yuanga").xpath("//a[contains(text(), 'Livre ŋ.pdf')]/@href")
    more = home.see(kept)
    assert text_of(more).count("✓ Imported") == 4
    home.press(more, "Import", pages="3,6")
    assert not list((home.workspace.path / ".headword-uploads").iterdir())
    assert list(book.store.pages.all())[-1] == "page-0006" and book.settings.alphabet == "a ñ\nŋ"


def test_images_are_taken_in_the_order_of_their_names(home):
    files = [
        (f"scan{number}.png", path.read_bytes()) for number, path in zip((1, 10, 2), SCANS, strict=False)
    ]
    home.press(upload(home, *files), "Import", name="Images", intro_first="1")
    assert list(home.book("Images").store.pages.all()) == ["scan2", "scan10"]


def test_a_mistake_keeps_the_upload_and_what_was_typed(home, pdf):
    form = upload(home, ("book.pdf", pdf))
    refused = home.press(form, "Import", name="Yuanga", pages="5-9", alphabet="ŋ")
    assert "past the end" in text_of(refused) and refused.forms[0].fields["alphabet"] == "ŋ"
    failed = home.press(refused, "Import", name="a/b", pages="")
    assert "cannot be a dictionary's name" in text_of(failed) and not home.workspace.names()
    [again] = home.see("/headword/").xpath("//a[text()='book.pdf']/@href")
    assert home.see(again).forms[0].fields["alphabet"] == "ŋ"


@pytest.mark.slow
def test_nothing_is_stored_or_paid_before_the_estimate_is_agreed(home, monkeypatch):
    with StandIn(lambda seen: "") as provider:
        for name, value in provider.environment.items():
            monkeypatch.setenv(name, value)
        form = upload(home, *((path.name, path.read_bytes()) for path in SCANS[1:]))
        estimate = home.press(form, "Import", name="Paid", model="openai", max_cost="2.5")
        said = text_of(estimate)
        assert "3 transcripts" in said and "fields" in said and "US$ 2.50" in said and "may train" in said
        assert not home.workspace.names() and not provider.seen
        assert text_of(home.see(estimate.base_url)) == said
        home.press(estimate, "Agree and start")
    assert (home.book("Paid").settings.model, home.book("Paid").settings.max_cost) == ("openai", 2.5)


@pytest.mark.slow
def test_a_failed_page_is_drafted_again_once_its_cost_is_agreed(home, monkeypatch):
    with StandIn(lambda seen: Fault("blocked")) as provider:
        for name, value in provider.environment.items():
            monkeypatch.setenv(name, value)
        form = upload(home, ("p1.png", picture("p1")))
        home.press(home.press(form, "Import", name="Paid", model="openai", fields_model="local"), "Agree")
        home.runner.worker("Paid").transcripts.draft("p1")
        failed, calls = home.see("/headword/dictionaries/Paid/"), len(provider.seen)
        assert "Failed drafts" in text_of(failed)
        provider.answer = lambda seen: transcript_json([line_of("p1")])
        estimate = home.press(failed, "Draft again")
        assert "Estimated cost" in text_of(estimate) and len(provider.seen) == calls
        assert "Pages drafted1" in text_of(home.press(estimate, "Agree"))


def test_the_cost_of_later_work_is_shown_and_agreed_to_at_once():
    fields = Estimate(2, {"openai": 0.2}, 0, None, "the fields of 2 pages")
    transcripts = Estimate(1, {}, 0, None, "1 transcript", later=fields)
    asking = Job("Draft again", "Paid", "/", "drafted", "/retry", ())
    with pytest.raises(_NotAgreed):
        asking.before_paying(transcripts)
    assert asking.estimates == (fields,)
    agreed = replace(asking, form=tuple(asking.agreement))
    agreed.before_paying(transcripts)
    agreed.before_paying(fields)


def test_a_missing_key_is_named(home, pdf):
    failed = home.press(upload(home, ("book.pdf", pdf)), "Import", name="Paid", model="gemini")
    assert "GEMINI_API_KEY" in text_of(failed) and not home.workspace.names()


def test_a_better_scan_keeps_the_corrections(corrected):
    pages, path = corrected.book("Oŋāri").store.pages, "/headword/dictionaries/Oŋāri/pages/page-0001/scan"
    before, better = pages.corrected("page-0001"), BytesIO()
    Image.open(SCANS[1]).convert("L").save(better, "JPEG")
    both = corrected.post(path, {"files": (BytesIO(better.getvalue()), "IMG_7.jpg")})
    assert "Scans replacedpage-0001" in text_of(corrected.press(both, "Use the new scan"))
    assert pages.image("page-0001").suffix == ".jpg" and pages.corrected("page-0001").spans == before.spans
