import json

import pytest

from converters.check import KINDS, check_pages
from dictionary.book import join
from dictionary.page import Origin, Page, Span
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from headword.jobs.check import check
from headword.jobs.convert import convert

CASES = [
    ("outside-entry", "\\ge x|\\lx a", "\\_sh v3.0|\\lx a"),
    ("outside-entry", "Title|\\lx a", "|\\lx a"),
    ("no-headword", "\\lx|\\ge x", "\\lx a|\\ge"),
    ("no-parent", "\\lx a|\\ge x|\\xe t", "\\lx a|\\ge x|\\xv e|\\xe t"),
    ("hierarchy", "\\lx a|\\sn 1|\\ps n|\\ge x", "\\lx a|\\ps n|\\sn 1|\\ge x"),
    ("hierarchy", "\\lx a|\\sn 1|\\ge x|\\se b|\\sn 2|\\ge y", "\\lx a|\\sn 1|\\ge x|\\sn 2|\\ge y|\\se b"),
    ("repeated-field", "\\lx a|\\hm 1|\\hm 2", "\\lx a|\\hm 1|\\ge x|\\ge y"),
    ("homograph-number", "\\lx a|\\hm II", "\\lx a|\\hm 2"),
    ("date", "\\lx a|\\dt 31/Feb/2017", "\\lx a|\\dt 17/Jun/92"),
    ("illegal-character", "\\lx a\x07", "\\lx a\u200d"),
    ("affix-marks", "\\lx =a-", "\\lx -a-"),
    ("hidden-marker", "\\lx a|\\ge x|  \\ps n", "\\lx a|\\pc C:\\ps\\n.png"),
    ("markup", "\\lx a|\\de a <i>b</i>", "\\lx a|\\de a < b"),
    ("unknown-marker", "\\lx a|\\zz x", "\\lx a|\\zz"),
    ("ignored-language", "\\lx a|\\gn x", "\\lx a|\\ge x"),
    ("import-residue", "\\lx a|\\pl x", "\\lx a|\\nt x"),
    ("duplicate-headword", "\\lx á|\\lx a\u0301", "\\lx a|\\hm 1|\\lx a|\\hm 2"),
    ("cross-reference", "\\lx a|\\cf b", "\\lx a|\\cf b2, c|\\lx b|\\hm 2|\\se c"),
    ("part-of-speech", "\\lx a|\\ps v.i.|\\lx b|\\ps vi", "\\lx a|\\ps vt|\\lx b|\\ps vi"),
]
SPAN_KINDS = {"overlap", "unlabelled", "incomplete"}


@pytest.mark.parametrize(("kind", "bad", "good"), CASES)
def test_each_rule_trips_on_one_file_and_not_on_its_twin(tmp_path, kind, bad, good):
    for text, expected in ((bad, {kind}), (good, set())):
        (tmp_path / "a.mdf").write_text(text.replace("|", "\n"), encoding="utf-8")
        assert {finding.kind for finding in check(tmp_path / "a.mdf").findings} == expected


def test_every_rule_has_a_case():
    assert {kind for kind, _, _ in CASES} | SPAN_KINDS == set(KINDS) - {"entry-mark", "doubled-value"}


def test_span_findings_name_the_page_and_its_task():
    def page(*spans):
        return Page("p1", Transcript.of(["aba dog\ncat"], "7"), spans=spans, stage2=Origin(url="task"))

    head = Span(0, 3, "lx", "a")
    assert check_pages(join([page(head, Span(4, 11, "ge", "b"))]), Settings()) == []
    findings = check_pages(join([page(head, Span(2, 7, "ge", "b")), Page("p3")]), Settings())
    assert {(one.kind, one.page, one.url) for one in findings} == {
        (kind, "p1", "task") for kind in SPAN_KINDS
    }
    assert findings[-1].line == 3


@pytest.mark.parametrize(("marker", "expected"), [("cf", []), ("ge", ["“See”"])])
def test_a_caption_is_lost_only_if_its_field_is_of_another_kind(marker, expected):
    page = Page(
        "p1", Transcript.of(["aba See aba."]), spans=(Span(0, 3, "lx", "a"), Span(8, 11, marker, "b"))
    )
    assert [finding.message for finding in check_pages(join([page]), Settings())] == expected


def test_the_report_groups_by_kind(tmp_path, headword):
    (tmp_path / "a.db").write_text("".join(f"\\lx w{n}\n\\cf none\n" for n in range(30)), encoding="utf-8")
    result = headword("check", tmp_path / "a.db")
    assert result.code == 1
    assert "cross-reference (30)" in result.out
    assert "line 2, w0" in result.out
    assert "and 20 more" in result.out
    assert len(json.loads(headword("check", tmp_path / "a.db", "--json").out)["findings"]) == 30


@pytest.mark.parametrize("name", ["yuanga", "japhug"])
def test_a_book_from_gold_pages_has_no_hierarchy_finding(data, tmp_path, name):
    convert(data / "born-digital" / name, tmp_path / "book.mdf")
    result = check(tmp_path / "book.mdf")
    assert result.entries == {"yuanga": 195, "japhug": 215}[name]
    assert not {one.kind for one in result.findings} & {"hierarchy", "no-parent", "repeated-field"}
