"""The default gives the right answer wherever the published scorer does not."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from dictionary.errors import HeadwordError
from dictionary.markup import plain
from evaluation.method import Method, Rule
from headword.jobs.score import score_mdf, score_transcript
from tests.evaluation.samples import mdf_pairs, page_pairs, vectors

A, B, C, D = "alpha river stone", "umbo quick fox", "zygy mild beech", "kept vow jinx"
LONG = "alpha river stone house"
JUNK = ["1111", "2222222222", "33333333333333333333"]

TRANSCRIPT_FLAWS = [
    ("F1", Rule.CURRENT_GRAPHEMES, ["क्षत्रिय"], ["कषत्रिय"], {"gold_graphemes": 3}),
    (
        "F2",
        Rule.LEFTOVERS_COUNT,
        [A, B],
        [A, *JUNK],
        {"extra_units": 3, "pred_graphemes": 51, "gcer": 44 / 31},
    ),
    ("F3", Rule.LEFTOVERS_COUNT, [A, B], [A, B, *JUNK], {"extra_units": 3, "text_edit": 0.6}),
    ("F4", Rule.FREE_BREAKS, [A, B, C], [f"{A} {B}", C], {"text_edit": 0, "gcer": 0}),
    ("F5", Rule.TRUE_ORDER, [A, B, C, D], [f"{A} {D}"], {"read_order_edit": 0.5}),
    ("F5", Rule.TRUE_ORDER, [A, B, C], [f"{A} {C}", B], {"read_order_edit": 2 / 3}),
    ("F6", Rule.LEFTOVERS_COUNT, [A, B], ["1111", "2222"], {"read_order_edit": 1, "matched_units": 0}),
    (
        "F7",
        Rule.LINES_ONCE,
        ["see above", A, "see above", B],
        [A, "see above", B],
        {"missing_units": 1, "read_order_edit": 0.25, "text_edit": 0.25},
    ),
    ("F8", Rule.FREE_BREAKS, [A, B], [A, "", B], {"text_edit": 0, "read_order_edit": 0}),
    ("F8", Rule.FREE_BREAKS, [A, "", B], [A, B], {"text_edit": 0, "read_order_edit": 0}),
    ("F9", Rule.UNDEFINED_RATES, [], ["one two three"], {"gcer": None, "wer": None, "word_edits": 3}),
    ("F10", Rule.UNDEFINED_RATES, [A, B], [A, B], {"markup_f1": None}),
    ("F11", Rule.STYLE_TAGS, ["<b>aba</b>"], ["<b>a</b><b>ba</b>"], {"markup_f1": 1}),
    ("F12", Rule.STYLE_TAGS, ["aba <Skt>"], ["aba <Arab>"], {"grapheme_edits": 4}),
    ("F13", Rule.LINES_ONCE, [LONG, B], ["alpha river stone h", "ouse", B], {"gcer": 1 / 37}),
    (
        "F14",
        Rule.LINES_ONCE,
        [LONG, "stone", B],
        ["alpha river", "stone house", B],
        {"pred_graphemes": 37, "missing_units": 1},
    ),
    (
        "F15",
        Rule.LINES_ONCE,
        ["12", "born in 1912 at sea", B],
        ["born in 1912 at sea", B],
        {"missing_units": 1, "read_order_edit": 1 / 3},
    ),
]

MDF_FLAWS = [
    ("G1", Rule.LEFTOVERS_COUNT, {"entry_precision": 1 / 3, "field_f1": 0.5}),
    ("G2", Rule.LEFTOVERS_COUNT, {"field_f1": 0.5}),
    ("G3", Rule.TRUE_SIMILARITY, {"field_f1": 1, "value_edits": 1}),
    ("G4", Rule.TRUE_SIMILARITY, {"field_f1": 1}),
    ("G5", Rule.MDF_SYNTAX, {"field_f1": 0}),
    ("G6", Rule.BEST_MATCHING, {"entry_accuracy": 1}),
    ("G7", None, {"entry_accuracy": 1, "headword_cer": 1}),
    ("G8", Rule.MDF_SYNTAX, {"entry_accuracy": 1, "field_f1": 1}),
]


def lines(gold, pred, **options):
    return score_transcript("\n".join(gold), "\n".join(pred), **options)


def has(score, expected):
    found = score.to_json()
    return {key: found[key] for key in expected} == approx(expected)


@pytest.mark.parametrize(
    ("flaw", "rule", "gold", "pred", "right"), TRANSCRIPT_FLAWS, ids=[row[0] for row in TRANSCRIPT_FLAWS]
)
def test_transcript_flaw_is_put_right_by_its_rule(flaw, rule, gold, pred, right):
    assert has(lines(gold, pred), right)
    assert not has(lines(gold, pred, without=[rule]), right)


@pytest.mark.parametrize(("flaw", "rule", "right"), MDF_FLAWS, ids=[row[0] for row in MDF_FLAWS])
def test_mdf_flaw_is_put_right_by_its_rule(flaw, rule, right):
    (vector,) = (vector for vector in vectors(2) if vector.get("flaw") == flaw)
    assert has(score_mdf(vector["gold"], vector["pred"]), right)
    assert not rule or not has(score_mdf(vector["gold"], vector["pred"], without=[rule]), right)


def test_f15_the_order_of_two_hosts_does_not_change_text_edit():
    gold, pred = [LONG, "see stone house", "stone"], ["see stone house", "alpha river stone mouse"]
    assert lines(gold, pred).text_edit == approx(lines(gold, pred[::-1]).text_edit)


def test_cases_without_a_flaw_keep_the_published_answer():
    for score, stage in ((score_transcript, 1), (score_mdf, 2)):
        for vector in vectors(stage):
            if "note" in vector and not vector.get("flaw"):
                found = score(vector["gold"], vector["pred"]).to_json()
                found["markup_f1"] = found.get("markup_f1") or 0
                assert all(found[key] == value for key, value in vector["expected"].items()), vector["id"]


def test_a_byte_order_mark_hides_no_field_and_no_letter():
    assert score_mdf("\\lx aba\n\\ge father", "\ufeff\\lx aba\r\n  \\ge father\r\n").field_f1 == 1
    assert score_transcript("aba", "\ufeffaba").gcer == 0


def test_modifier_letters_and_tone_marks_are_scored():
    assert lines(["kʷa ma˥"], ["ka ma"]).to_json()["grapheme_edits"] == 2


def test_a_line_misread_throughout_is_charged_once():
    assert lines([A, "cat", B], [A, "dog", B]).to_json()["grapheme_edits"] == 3


def test_shared_spaces_do_not_make_a_match():
    assert lines(["a b c d"], ["1 2 3 4"]).read_order_edit == 1


def test_rewrapped_text_is_no_error():
    gold = ["the old man sat by the", "river. He mended his nets", "and sang. Then it rained."]
    pred = ["the old man sat by the river.", "He mended his nets and sang.", "Then it rained."]
    score = lines([A, *gold, B], [A, *pred, B])
    assert (score.gcer, score.text_edit, score.read_order_edit, score.acc0) == (0, 0, 0, 1)
    assert lines([A, *gold, B], [A, *pred, B], paper=True).gcer > 0.1


def test_lines_merged_in_the_wrong_order_cost_order_and_not_text():
    score = lines([A, B, C], [f"{B} {A}", C])
    assert (score.gcer, score.read_order_edit) == (0, approx(2 / 3))


def test_rows_read_as_columns_cost_order_and_not_text():
    score = lines([f"{A} {B}", f"{C} {D}"], [A, C, B, D])
    assert (score.gcer, score.read_order_edit) == (0, 0.5)


def test_every_copy_of_a_runaway_line_costs():
    score = lines([A, B, C], [A, *[B] * 5000]).to_json()
    assert (score["matched_units"], score["extra_units"], score["order_edits"]) == (2, 4999, 1)


def test_equal_values_pair_with_their_own_markers():
    assert (
        score_mdf("\\lx aba\n\\hm 1\n\\sn 1\n\\ge father", "\\lx aba\n\\sn 1\n\\hm 1\n\\ge father").field_f1
        == 1
    )


def test_one_wrong_letter_in_a_short_headword_is_one_edit():
    score = score_mdf("\\lx aba\n\\ge father", "\\lx abu\n\\ge father")
    assert (score.headword_cer, score.value_cer, score.field_f1) == (1 / 3, 1 / 9, 0.5)


def test_equivalences_are_configurable():
    gold, pred = "\\lx aba\n\\gr pere\n\\ge father", "\\lx aba\n\\dr pere\n\\de father"
    right = [
        score_mdf(gold, pred, equivalent=groups).counts["fields_tp"]
        for groups in ([], None, ["ge=de,\\gr = \\dr"])
    ]
    assert right == [1, 2, 3]
    assert Method.of(equivalent=["ge=de", "gn=ge"]).equivalent == (("de", "ge", "gn"),)
    assert score_mdf(gold, pred).commonest("marker_confusions") == [("gr", "dr", 1)]


def test_signatures_tell_methods_apart():
    options = {}, {"paper": True}, {"without": ["true-order"]}, {"equivalent": ["gr=dr"]}
    assert len({Method.of(**one).signature for one in options}) == 4


@pytest.mark.parametrize("options", [{"without": ["nonsense"]}, {"equivalent": ["ge"]}])
def test_bad_options_are_refused(options):
    with pytest.raises(HeadwordError):
        Method.of(**options)


def test_a_text_too_large_for_one_page_is_refused():
    with pytest.raises(HeadwordError, match="page by page"):
        lines([f"a{n}" for n in range(4001)], [f"b{n}" for n in range(4001)])


def assert_perfect(score):
    for metric in score.metrics:
        assert score.rate(metric) in (None, 0 if metric.error else 1), metric.key


def assert_no_better(before, after):
    for metric in before.metrics:
        old, new = before.rate(metric), after.rate(metric)
        # ScriptAcc asks only for the script, so junk of that script in place of a missing line satisfies it.
        if None not in (old, new) and metric.key != "script_acc":
            assert (new - old if metric.error else old - new) >= -1e-12, metric.key


@given(st.one_of(page_pairs.map(lambda pair: pair[1]), st.text()))
def test_identical_transcripts_are_perfect(text):
    assert_perfect(score_transcript(text, text))


@given(st.one_of(mdf_pairs.map(lambda pair: pair[1]), st.text("\\lxge \n\r<b>")))
def test_identical_mdf_is_perfect(text):
    assert_perfect(score_mdf(text, text))


def assert_each_line_once(gold, pred):
    score = score_transcript(gold, pred)
    for side, text in enumerate((gold, pred)):
        printed = [at for at, line in enumerate(text.splitlines()) if plain(line).strip()]
        assert sorted(at for unit in score.units for at in unit[side]) == printed
    assert score.counts["lines"] == sum(len(unit[0]) for unit in score.units)
    charged = sum(one["grapheme_edits"] + one["invented_graphemes"] for one in score.scripts().values())
    assert charged == score.counts["grapheme_edits"]


@given(page_pairs)
def test_no_line_is_lost_or_counted_twice(pair):
    assert_each_line_once(*pair)


@given(mdf_pairs)
def test_no_field_is_lost_or_counted_twice(pair):
    fields = score_mdf(*pair).to_json()["fields"]
    for text, wrong in zip(pair, ("fn", "fp"), strict=True):
        assert fields["tp"] + fields[wrong] == score_mdf(text, "").counts["fields_fn"]


@given(page_pairs, st.lists(st.text("123ЖЯ ", max_size=25), min_size=1, max_size=4))
def test_appending_junk_never_improves_a_transcript(pair, junk):
    assert_no_better(score_transcript(*pair), score_transcript(pair[0], pair[1] + "\n".join(junk)))


@given(mdf_pairs, st.lists(st.text("123ЖЯ", min_size=1, max_size=25), min_size=1, max_size=4))
def test_appending_junk_never_improves_entries(pair, junk):
    invented = "".join(f"\n\\lx {value}\n\\ge {value}\n" for value in junk)
    assert_no_better(score_mdf(*pair), score_mdf(pair[0], pair[1] + invented))


def test_the_properties_hold_on_full_pages():
    for vector in vectors(1)[30::2]:
        gold, pred = vector["gold"], vector["pred"]
        assert_each_line_once(gold, pred)
        junk = "\nlorem ipsum dolor sit amet\nqzx wvk 1234\n"
        assert_no_better(score_transcript(gold, pred), score_transcript(gold, pred + junk))


@given(page_pairs, mdf_pairs, st.integers(0, 10**6))
def test_any_set_of_rules_scores_any_page(page, entries, seed):
    without = random.Random(seed).sample(list(Rule), 5)
    assert 0 <= score_transcript(*page, without=without).text_edit <= 1
    assert 0 <= (score_mdf(*entries, without=without).field_f1 or 0) <= 1
