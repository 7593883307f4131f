"""`headword score`: its inputs, its totals and its outputs."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from lxml import html
from PIL import Image
from pytest import approx

from converters.page_folder import write_page
from dictionary.entry import Entry, Field
from dictionary.outcomes import FailureKind
from dictionary.page import Origin, Page
from dictionary.transcript import Transcript
from evaluation.intervals import Interval
from evaluation.method import Method, Rule
from evaluation.report.tables import Figure, Table
from evaluation.runs import score_run
from evaluation.sheets import Sheet
from tests import browser as browsers
from tests.evaluation.samples import vectors

TEXT = "<b>aba</b> <i>n.</i> father\n<b>ubu</b> <i>v.</i> to run\n"
WRONG = TEXT.replace("father", "fother")
MDF = "\\lx aba\n\\ps n\n\\ge father\n\n\\lx ubu\n\\ps v\n\\ge to run\n"
SCRIPT = "<script>document.title='run'</script>"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files(contents):
    for name, text in contents.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


@pytest.fixture
def score(headword):
    def run(*arguments):
        outcome = headword("score", *arguments, "--json")
        assert outcome.code == 0, outcome.err
        return json.loads(outcome.out)

    return run


def page(name, text, **parts):
    return Page(name, Transcript.of([text]), **parts)


def test_paper_mode_sees_files_as_they_are(score):
    tiny = [one for one in vectors(1) + vectors(2) if "note" in one]
    suffix = {"s1": "txt", "s2": "mdf"}
    files(
        {
            f"{side}/{one['id']}.{suffix[one['id'][:2]]}": one[side]
            for one in tiny
            for side in ("gold", "pred")
        }
    )
    (run,) = score("gold", "pred", "--paper")["runs"]
    assert (run["name"], "mode:paper" in run["signature"]) == ("pred", True)
    for one in tiny:
        (found,) = run["pages"][one["id"]].values()
        for key, value in one["expected"].items():
            assert found[key] == (approx(value) if isinstance(value, float) else value), (one["id"], key)


def test_two_files_pair_whatever_their_names(score):
    files({"truth.txt": TEXT, "guess.txt": WRONG, "truth.mdf": MDF, "lexicon.txt": MDF})
    assert score("truth.txt", "guess.txt")["runs"][0]["total"]["stage1"]["grapheme_edits"] == 1
    assert score("truth.mdf", "lexicon.txt")["runs"][0]["total"]["stage2"]["field_f1"] == 1


def test_files_as_windows_saves_them(score):
    files({"gold/p1.txt": TEXT, "gold/p1.mdf": MDF})
    files({"run/p1.TXT": TEXT.replace("\n", "\r\n").encode("utf-16"), "run/p1.mdf": MDF.encode("utf-8-sig")})
    total = score("gold", "run", "--paper")["runs"][0]["total"]
    assert (total["stage1"]["gcer"], total["stage2"]["field_f1"]) == (0, 1)


def test_pages_pair_by_number_only_where_that_is_unambiguous(score):
    files({f"gold/{name}.gold.txt": TEXT for name in ("p140", "a7", "b7")})
    files({"run/page-0140.txt": TEXT, "run/page-0007.txt": TEXT})
    (run,) = score("gold", "run")["runs"]
    assert run["pages"]["p140"]["stage1"]["gcer"] == 0
    assert (run["missing"], run["without_gold"]) == ({"stage1": ["a7", "b7"]}, ["page-0007"])


def test_a_missing_or_failed_page_is_wrong_and_named(score, headword):
    files({f"gold/p{number}.txt": TEXT for number in (1, 2, 3, 4)} | {"run/p1.txt": TEXT, "run/p2.txt": TEXT})
    write_page(Path("run"), Page("p4", stage1=Origin("gemini", failure=FailureKind.BLOCKED(detail=""))))
    assert score("gold", "run")["runs"][0]["total"]["stage1"]["gcer"] == 0.5
    assert "counted as wrong: p3, p4" in headword("score", "gold", "run").err
    (published,) = score("gold", "run", "--paper")["runs"]
    assert (published["total"]["stage1"]["gcer"], published["missing"]) == (0, {"stage1": ["p3", "p4"]})


def test_unreviewed_pages_never_pass_as_gold(score, headword):
    entries = (Entry((Field("lx", "aba"),)),)
    write_page(
        Path("gold"), page("p1", TEXT, entries=entries, stage1=Origin(corrected=True), stage2=Origin("local"))
    )
    write_page(Path("gold"), page("p2", WRONG, stage1=Origin("local")))
    files({"run/p1.txt": TEXT, "run/p2.txt": TEXT, "run/p1.mdf": MDF})
    found = score("gold", "run")
    assert {key: list(stages) for key, stages in found["runs"][0]["pages"].items()} == {"p1": ["stage1"]}
    assert found["unreviewed"] == {"stage1": ["p2"], "stage2": ["p1"]}
    assert "no person has reviewed" in headword("score", "gold/p2.txt", "run/p2.txt").err


def test_a_label_studio_export_is_gold_only_where_submitted(score):
    def task(number, *annotations):
        return {"id": number, "data": {"image": f"/data/p{number}.png"}, "annotations": list(annotations)}

    result = [{"from_name": "body_text", "to_name": "image", "type": "textarea", "value": {"text": [TEXT]}}]
    tasks = [task(1, {"result": result}), task(2, {"result": result, "was_cancelled": True}), task(3)]
    files({"export.json": json.dumps(tasks)} | {f"run/p{number}.txt": WRONG for number in (1, 2, 3)})
    found = score("export.json", "run")
    assert list(found["runs"][0]["pages"]) == ["p1"]
    assert found["runs"][0]["total"]["stage1"]["grapheme_edits"] == 1
    assert found["unreviewed"] == {"stage1": ["p2", "p3"]}


def test_a_dictionary_of_the_workspace_is_scored_against_its_own_drafts(score, monkeypatch):
    drafts = [page("p1", WRONG, stage1=Origin("local"))]
    corrections = [page("p1", TEXT, stage1=Origin(corrected=True))]
    monkeypatch.setattr("studio.workspace.Workspace.names", lambda _: ["Na"])
    monkeypatch.setattr(
        "ml_backend.workflow.contents.drafts_and_corrections", lambda *_: (drafts, corrections)
    )
    files({"run/p1.txt": TEXT})
    runs = score("Na")["runs"] + score("Na", "run")["runs"]
    assert [(run["name"], run["total"]["stage1"]["grapheme_edits"]) for run in runs] == [
        ("drafts", 1),
        ("run", 0),
    ]


def test_a_folder_of_another_tools_output_is_a_run(score):
    files({"gold/p1.txt": TEXT, "run/p1.md": "**aba** *n.* fother\n\n**ubu** *v.* to run\n"})
    total = score("gold", "run")["runs"][0]["total"]["stage1"]
    assert (total["grapheme_edits"], total["markup_f1"]) == (1, 1)


def mudidi():
    gold = "Stage 1 Gold OCR/page_{0}/page_{0}_stage1_GOLD_flat.txt"
    books = {"Na-English": {1: "abcd\n", 2: "efghijklmnop\n"}, "Chukchi Ӄ-Russian": {5: "qrstu\n"}}
    for book, pages in books.items():
        for number, text in pages.items():
            files({f"set/dictionaries/{book}/{gold.format(number)}": text})
            for experiment, read in (("good", text), ("poor", "x" + text[1:])):
                folder = f"out/{book}/outputs/stage-1/{experiment}/page_{number}"
                files({f"{folder}/page_{number}_stage1_flat.txt": read})
    files({"set/dictionaries/Na-English/Stage 2 MDF file/page_1/page_1.mdf.txt": MDF})
    files({"out/Na-English/outputs/stage-2/good/page_1/page_1.mdf.txt": MDF})
    files({"set/dictionaries/No-Gold/Alphabet list/alphabet.txt": "a b c"})


def test_mudidi_dictionaries_pool_their_pages_and_weigh_the_same(score):
    mudidi()
    good, poor = score("set", "out")["runs"]
    assert (good["name"], good["total"]["stage1"]["gcer"], good["total"]["stage2"]["field_f1"]) == (
        "good",
        0,
        1,
    )
    assert poor["pages"]["Na-English/page_1"]["stage1"]["gcer"] == 1 / 4
    assert poor["dictionaries"]["Na-English"]["stage1"]["gcer"] == 2 / 16
    assert poor["total"]["stage1"]["gcer"] == approx((2 / 16 + 1 / 5) / 2)


def test_one_mudidi_dictionary_against_one_run(score, headword):
    mudidi()
    tsv = "column_id\tline_number\ttext\nright\t1\tklmnop\nleft\t1\tefghij\n"
    files({"one/stage-1/page_1/page_1_stage1_flat.txt": "abcd", "one/stage-1/page_2/page_2_stage1.tsv": tsv})
    book = "set/dictionaries/Na-English"
    assert score(book, "one")["runs"][0]["total"]["stage1"]["grapheme_edits"] == 1
    assert [run["name"] for run in score(book, "out/Na-English")["runs"]] == ["good", "poor"]
    assert score(book, "out/Na-English/outputs/stage-1/poor")["runs"][0]["total"]["stage1"]["gcer"] == 2 / 16
    assert "no person has reviewed" in headword("score", "one", book).err


def test_order_is_a_mean_of_pages_and_undefined_rates_stay_out_of_means():
    gold = [
        Sheet("p1", "one line\nanother\n", None, "a"),
        Sheet("p2", TEXT * 4, None, "a"),
        Sheet("p1", "plain", None, "b"),
    ]
    run = [Sheet("p1", "another\none line\n", None, "a"), *gold[1:]]
    ours, published = (score_run("run", gold, run, Method.of(paper=paper)) for paper in (False, True))
    assert ours.dictionaries["a"]["stage1"].read_order_edit == 0.5
    assert (ours.total["stage1"].markup_f1, published.total["stage1"].markup_f1) == (1, 0.5)


def test_runs_are_compared_with_intervals(score):
    for number in range(8):
        files({f"gold/p{number}.txt": TEXT + "x" * number, f"a/out/p{number}.txt": WRONG + "x" * number})
    found = score("gold", "a/out", "gold")
    low, high = found["runs"][0]["intervals"]["stage1"]["gcer"]
    assert low < found["runs"][0]["total"]["stage1"]["gcer"] < high
    test = found["comparisons"][0]
    assert (test["baseline"], test["run"], test["metric"], test["p"]) == ("out", "gold", "gcer", 2 / 256)
    assert score("gold", "a/out", "gold") == found


def test_worker_processes_give_the_same_result(score, monkeypatch):
    mudidi()
    monkeypatch.setattr("evaluation.runs.WORTH_PROCESSES", 0)
    assert score("set", "out", "--workers", 2) == score("set", "out", "--workers", 1)


def test_runs_of_one_name_are_told_apart(score):
    files({f"{folder}/p1.txt": TEXT for folder in ("gold", "a/out", "b/out")})
    assert [run["name"] for run in score("gold", "a/out", "b/out", "a/out")["runs"]] == [
        "a/out",
        "b/out",
        "a/out (2)",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere", "run"], "not a file, a folder or a dictionary"),
        (["gold", "nowhere"], "no file or folder"),
        (["gold"], "one or more runs"),
        (["gold", "other"], "pairs with a gold page"),
        (["gold", "entries"], "nothing to compare"),
        (["empty", "run"], "no corrected pages"),
        (["gold", "empty"], "no pages"),
        (["gold", "latin1"], "not utf-8"),
        (["gold", "run", "--csv", "gold/p1.txt"], "overwrite"),
        (["gold", "run", "--without", "nonsense"], "true-order"),
    ],
)
def test_bad_input_gets_one_message(headword, arguments, message):
    files({"gold/p1.txt": TEXT, "run/p1.txt": TEXT, "other/p2.txt": TEXT, "entries/p1.mdf": MDF})
    files({"latin1/p1.txt": b"caf\xe9"})
    Path("empty").mkdir()
    outcome = headword("score", *arguments)
    assert (outcome.code, outcome.out, message in outcome.err) == (2, "", True), outcome.err


def test_text_stays_text_in_every_output(headword):
    name = "=1+1 & 100%_{x} [red]"
    files(
        {
            "gold/=2+2.txt": f"{SCRIPT} one\n\x1b[2J two\n",
            f"{name}/=2+2.txt": f"{SCRIPT} 0ne\n=1+1\n[2J two\n",
        }
    )
    files({"gold/=2+2.mdf": f"\\lx {SCRIPT}\n\\ge a", f"{name}/=2+2.mdf": f"\\lx {SCRIPT}\n\\<img> a"})
    outcome = headword("score", "gold", name, "--html", "r.html", "--csv", "r.csv", "--latex", "r.tex")
    assert name in outcome.out
    assert "\x1b" not in outcome.out + outcome.err
    report = html.fromstring(Path("r.html").read_text(encoding="utf-8"))
    assert not report.xpath("//script | //img")
    assert SCRIPT in report.text_content()
    rows = list(csv.DictReader(Path("r.csv").read_text(encoding="utf-8").splitlines()))
    assert {(row["run"], row["page"]) for row in rows} == {(f"'{name}", ""), (f"'{name}", "'=2+2")}
    assert r"=1+1 \& 100\%\_\{x\} {[}red{]} & 1 &" in Path("r.tex").read_text(encoding="utf-8")


@pytest.mark.usefixtures("needs_chromium")
def test_the_report_in_a_browser(headword):
    files(
        {
            "gold/p1.txt": TEXT,
            "run/p1.txt": WRONG,
            "gold/p2.txt": "كتاب جديد\n",
            "run/p2.txt": f"كتب جديد\n{SCRIPT}",
        }
    )
    Image.new("L", (300, 400), 200).save("gold/p2.png")
    assert headword("score", "gold", "run", "gold", "--html", "r.html").code == 0
    with browsers.chromium() as browser:
        tab = browser.new_page()
        requests = []
        tab.on("request", lambda request: requests.append(request.url))
        tab.goto(Path("r.html").absolute().as_uri())
        assert tab.title() == "Headword scores"
        assert tab.locator(".page > summary > bdi").all_text_contents() == ["p2", "p1"]
        assert tab.locator("svg circle").count() == 10
        line = tab.locator("td.gold").first
        assert line.evaluate("cell => getComputedStyle(cell).direction") == "rtl"
        assert line.locator(".x").all_text_contents() == ["ا"]
        assert (
            tab.locator(".scan img").evaluate("async scan => (await scan.decode(), scan.naturalWidth)") == 300
        )
        assert [url for url in requests if not url.startswith(("file:", "data:"))] == []
        tab.set_viewport_size({"width": 360, "height": 700})
        gold, read = line.bounding_box(), tab.locator("td.pred").first.bounding_box()
        assert gold["width"] == read["width"] > 240 and gold["y"] < read["y"]
        assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_pages_beyond_the_worst_are_still_listed(headword):
    files(
        {"gold/p1.txt": TEXT, "run/p1.txt": TEXT, "gold/p2.txt": TEXT, "run/p2.txt": WRONG + "again\n" * 5000}
    )
    headword("score", "gold", "run", "--html", "r.html", "--worst", 1)
    report = html.fromstring(Path("r.html").read_text(encoding="utf-8"))
    assert report.xpath("//details[@class='page']/summary/bdi/text()") == ["p2"]
    assert report.xpath("(//table)[last()]//td/bdi/text()") == ["p1"]
    assert "and 4,999 more times" in report.text_content()


def test_a_wide_table_is_split_for_a_narrow_terminal():
    table = Table("", ["Run", "First", "Second"], [["local", Figure(0.5, Interval(0.4, 0.6)), Figure(None)]])
    assert [part.rows for part in table.fitted(35)] == [
        [("local", "0.500 [0.400, 0.600]")],
        [("local", "n/a")],
    ]


def test_a_small_score_imports_nothing_heavy():
    files({"a.txt": TEXT, "b.txt": WRONG})
    arguments = [sys.executable, "-X", "importtime", "-m", "headword", "score", "a.txt", "b.txt", "--paper"]
    imported = subprocess.run(arguments, capture_output=True, check=True, encoding="utf-8").stderr
    assert not re.search(
        r"\| +(scipy\.optimize|PIL|pymupdf|jinja2|label_studio_sdk|flask)$", imported, re.MULTILINE
    )


def test_the_manual_names_every_rule():
    manual = (Path(__file__).parents[2] / "docs" / "metrics.md").read_text(encoding="utf-8")
    assert [rule for rule in Rule if f"`{rule}`" not in manual] == []


def test_a_stray_text_file_does_not_hide_another_tools_pages(score):
    files({"gold/p1.txt": "aba water\n", "run/p1.md": "aba water\n", "run/notes.txt": "second try\n"})
    assert score("gold", "run")["runs"][0]["total"]["stage1"]["gcer"] == 0
