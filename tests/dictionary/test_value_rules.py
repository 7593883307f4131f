from dataclasses import replace

import pytest

from converters.check import check_pages
from dictionary.book import join
from dictionary.page import Page
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from dictionary.spellings import Spellings
from dictionary.transcript import Transcript
from tests.labelled import entries, page


def exported(rules, *texts):
    pages = [page(f"p{number}", text) if text else Page(f"p{number}") for number, text in enumerate(texts)]
    parsed = ParseRules.parse(rules)
    assert ParseRules.parse(parsed.to_yaml()) == parsed
    return [entry.replace("\\", "") for entry in entries(*pages, rules=parsed)]


def test_letter_case_with_exceptions():
    rules = "case:\n- {markers: [lx, se], exceptions: [Paris]}\n- {markers: ge, becomes: capitalised}"
    assert exported(rules, "{LX:ÂKWA} {ge:(A) TOWN} {se:PARIS PARISIW} {nt:N. B.}") == [
        "lx âkwa ge (A) town se Paris parisiw nt N. B."
    ]


def test_idem_takes_the_meaning_before_but_not_over_a_missing_page():
    assert exported(
        "repeats:\n- printed: idem",
        "{LX:a} {gn:dur} {gn:sec} {xv:ke}\n{LX:b} {gn:Idem.}",
        "{LX:c} {gn:idem, (corde)}\n{LX:d} {sn:1} {gn:idem et plus} {sn:2} {gn:idem}",
        "",
        "{LX:e} {gn:idem}",
    )[1:] == [
        "lx b gn dur; sec",
        "lx c gn dur; sec, (corde)",
        "lx d sn 1 gn idem et plus sn 2 gn idem et plus",
        "lx e gn idem",
    ]


def test_signs_for_the_headword_are_spelled_out_within_their_field():
    rules = """
case: [{markers: lx}]
values:
- {printed: "~", means: "{headword}"}
- {printed: "{initial}.", means: "{headword}", markers: xv}
"""
    assert exported(rules, "{LX:ABA} {xv:mi A. ke, a. ~ta, b. la. v. a. no} {ge:a. b}") == [
        "lx aba xv mi aba ke, aba abata, b. la. v. a. no ge a. b"
    ]


@pytest.mark.parametrize(
    ("printed", "modern"),
    [("âkkutchiw", "âhkociw"), ("TCHIKKU", "CIHKO"), ("Tchû c", "Cû k"), ("ṵ̃u̥", "ṵ̃u̥")],
)
def test_a_table_of_spellings_acts_once_and_keeps_the_case(printed, modern):
    assert Spellings({"tch": "c", "c": "k", "kk": "hk", "u": "o"}).respelled(printed) == modern


def test_the_second_orthography_stands_beside_the_first():
    assert exported("spellings: {tch: c}", "{hm:²}{lx:tchi} {ge:match} {xv:tchi ka}") == [
        "lx tchi lx_m ci hm 2 ge match xv tchi ka xv_m ci ka"
    ]


def test_an_etymon_is_not_respelled():
    assert exported("spellings: {tch: c}", "{lx:tchi} {et:tcha}") == ["lx tchi lx_m ci et tcha"]


def test_parts_of_speech_get_their_names():
    rules = "parts_of_speech:\n  v. a.: Transitive verb\n  n.: Noun"
    assert exported(rules, "{LX:a} {ps:v.a} {ge:n.} {ps:va} {ps:n.,}") == [
        "lx a ps Transitive verb ge n. ps va ps Noun"
    ]


def test_derivatives_are_linked_to_the_root_before():
    printed = "« {LX:a}\nx {LX:B}{hm:²}\n« {LX:ba} {ge:x}\n“ {LX:bi}\n{LX:c}\n« {LX:ca}"
    root = "case: [{markers: lx}]\nentries:\n- {sign: ×, starts: root}\n"
    assert exported(root + "- {sign: «, starts: derivative}", printed) == [
        *("lx a", "lx b hm 2", "lx ba rt b2 ge x", "lx bi rt b2", "lx c", "lx ca")
    ]
    interrupted = exported(root + "- {sign: «, starts: derivative}", "× {LX:BA}\n{LX:c}\n« {LX:bat}")
    assert interrupted[1:] == ["lx c", "lx bat rt ba"]
    assert exported(root, printed, "", "{LX:d}")[-2:] == ["lx ca rt b2", "lx d"]


def test_a_value_can_keep_small_capitals_and_underlining():
    line = "AKI<smallcaps>new</smallcaps> a <underline>big</underline> dog"
    labelled = replace(page("p1", "{LX:AKInew} {ge:a big dog}"), transcript=Transcript.of([line]))
    rules = ParseRules.parse("case: [{markers: lx}]\nstyles: [{style: smallcaps}, {style: underline}]")
    assert entries(labelled, rules=rules) == ["\\lx aki|sm{new} \\ge a |u{big} dog"]
    assert entries(labelled) == ["\\lx AKInew \\ge a big dog"]


def test_check_does_not_list_the_captions_of_the_rules():
    pages = join([page("p1", "x {LX:a} {ge:b}, v.g., {xv:c}; on dit {xv:d}")])
    rules = ParseRules.parse("entries: [{sign: ×}]\ncaptions: [{caption: v. g.}]")
    assert [one.message for one in check_pages(pages, Settings(), rules=rules)] == ["“on dit”"]
