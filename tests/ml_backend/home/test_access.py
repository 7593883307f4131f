"""Who may use each of the home page's routes, and that text stays text."""

import re
from io import BytesIO

import pytest

from tests.home import ADMIN, MERE, SECRET, Home, text_of

BOOK = "/headword/dictionaries/Oŋāri"
ANNOTATORS = {
    *("dictionaries", "style", "unknown", "progress", "go_on", "pages", "page", "open_page", "version"),
    *(
        "scan",
        "printed_line",
        "questions",
        "ask",
        "answer",
        "readings",
        "readings_of_page",
        "table",
        "findings",
    ),
}
ARGUMENTS = {
    "name": "Oŋāri",
    "page": "page-0001",
    "number": 1,
    "line": 2,
    "table": "letters",
    "id": "0",
    "rest": "x",
}


def routes(home):
    addresses = home.app.url_map.bind("")
    for rule in home.app.url_map.iter_rules():
        if rule.endpoint.startswith("home."):
            [method] = rule.methods - {"HEAD", "OPTIONS"}
            path = addresses.build(rule.endpoint, {name: ARGUMENTS[name] for name in rule.arguments})
            yield rule.endpoint.removeprefix("home."), method, path


def test_every_route_is_for_admins_unless_it_corrects_reads_or_asks(corrected):
    secrets = corrected.workspace.secrets
    for view, method, path in routes(corrected):
        assert corrected.http.open(path, method=method).status_code == 401, view
        reply = corrected.ask(method, path, MERE)
        assert (reply.status_code != 403) == (view in ANNOTATORS) and reply.status_code < 500, view
        assert not re.search(f"{SECRET}|{secrets.token}|{secrets.password}|signup".encode(), reply.data), view
    assert {view for view, _, _ in routes(corrected)} > ANNOTATORS


@pytest.mark.slow
def test_no_route_fails_on_an_admins_empty_form(corrected):
    for view, method, path in routes(corrected):
        if view not in ("renew_invitation", "retry"):  # they need no form
            status = corrected.ask(method, path, ADMIN).status_code
            assert status in (200, 303, 400, 404), view
    for job in corrected.site.jobs.running():
        job.ended.wait()
    assert list(corrected.book("Oŋāri").store.pages.all()) == ["page-0001", "page-0002", "page-0003"]


def test_an_annotator_is_shown_no_link_or_button_that_she_may_not_use(corrected):
    seen, due = set(), ["/headword/"]
    while due:
        view = corrected.see(due.pop(), MERE)
        assert {form.action for form in view.forms if form.method == "POST"} <= {
            "/headword/dictionaries/O%C5%8B%C4%81ri/questions"
        }
        for address in view.xpath("//a/@href"):
            kind = re.sub(r"\d+|(?<==)[^&]*", "", address)
            if (
                address.startswith("/headword/")
                and not re.search("/(next|open|scan)", address)
                and kind not in seen
            ):
                seen.add(kind)
                due.append(address)
    assert len(seen) > 12


def test_what_people_and_scans_say_stays_text(drafted):
    attack = "<img src=x onerror=alert(1)>"
    drafted.submit("Oŋāri", "page-0001", {"river mouth.": attack})
    drafted.post(f"{BOOK}/questions", {"page": "1", "line": "2", "text": attack}, MERE)
    for path in ("questions", "pages/page-0001", "pages/page-0001/versions/1", "proofreading/letters?text=<"):
        view = drafted.see(f"{BOOK}/{path}")
        assert attack in text_of(view) and not view.xpath("//*[@onerror]"), path
    assert "default-src 'none'" in drafted.ask("GET", f"{BOOK}/").headers["Content-Security-Policy"]


def test_starting_leaves_the_admins_own_folders_alone(tmp_path, monkeypatch):
    own = [tmp_path / name / "hers" / "form.json" for name in ("downloads", "uploads")]
    for file in own:
        file.parent.mkdir(parents=True)
        file.write_text("{}")
    assert "Uploaded" not in text_of(Home(tmp_path, monkeypatch).see("/headword/"))
    assert all(file.exists() for file in own)


def test_a_form_is_limited_in_size(drafted):
    drafted.post(f"{BOOK}/questions", {"page": "1", "text": "x" * 2**18}, MERE, status=413)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([], "Choose a file"),
        ([("notes.docx", b"x")], "notes.docx: Choose a PDF"),
        ([("book.pdf", b"<html>")], "^That did not work book.pdf is damaged"),
        ([("a.png", b""), ("a.png", b"")], "two files have it"),
        ([("x" * 300 + ".png", b"")], "cannot be used"),
        ([("../../secrets.png", b"no picture")], r" secrets\.png"),
    ],
)
def test_a_bad_upload_is_named_and_leaves_nothing(home, files, message):
    view = home.post(
        "/headword/uploads", {"files": [(BytesIO(data), name) for name, data in files]}, status=400
    )
    assert re.search(message, text_of(view)) and str(home.workspace.path) not in text_of(view)
    assert not list(home.workspace.path.rglob("*.p[nd][gf]"))


def test_links_keep_the_path_under_which_a_proxy_serves_them(corrected):
    for path in ("/headword/", f"{BOOK}/", f"{BOOK}/pages/page-0001"):
        page = corrected.ask("GET", path, more={"X-Headword-Prefix": "/site"}).get_data(as_text=True)
        assert not re.findall(r'(?:href|src|action)="/(?!site/)[^"]*', page)
    reply = corrected.ask("GET", f"{BOOK}/next", more={"X-Headword-Prefix": "/site"})
    assert re.fullmatch(r"/site/projects/\d/data\?labeling=1", reply.headers["Location"])
