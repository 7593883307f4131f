import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import headword.sample
from benchmarks.fields import f1
from converters import mdf
from converters.page_folder import read_folder
from dictionary import markup, span_checks
from dictionary.book import join
from dictionary.errors import HeadwordError
from dictionary.outcomes import FlagKind, NoteKind
from dictionary.page import Origin, Page
from dictionary.placing import place_entries
from dictionary.rules import ParseRules, RelabelRule, ValueRule
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.calls import Caller
from ml_backend.labelling import Labeller, infer_rules, propose, training
from studio.store.database import Database
from tests.standin import Fault, StandIn

GOLD = read_folder(Path(headword.sample.__file__).with_name("gold"))
PAGE = Page(
    "p1", Transcript.of(["<b>aɓa</b> <i>n.</i> fresh water.\n<b>beke</b> <i>v.</i> go up the\nriver."])
)
REPLY = "\\lx aɓa\n\\ps n.\n\\ge fresh water\n\n\\lx beke\n\\ps v.\n\\ge go up the river\n"


def bare(page):
    return Page(page.id, page.transcript)


def text_of(page):
    return mdf.format_entries(join([page])[0].entries)


def renamed(pages, **markers):
    return [
        replace(page, spans=tuple(replace(s, marker=markers.get(s.marker, s.marker)) for s in page.spans))
        for page in place_entries(pages)
    ]


@pytest.fixture
def model(tmp_path, monkeypatch):
    """A stand-in, and a caller that reaches it. Set `answer` on the server."""
    database = Database(tmp_path / "store.sqlite")
    with StandIn(lambda seen: REPLY) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        server.settings = Settings(model="openai:gpt-5.5")
        server.caller = Caller(database, "book", server.settings)
        yield server
    database.close()


@pytest.mark.parametrize(
    "reply",
    [
        f"Here is the MDF:\n```mdf\n{REPLY}```\nLet me know if you need more!",
        REPLY + "I hope that this helps with your dictionary.",
        f"<think>Maybe \n\\lx river\n</think>{REPLY}",
        REPLY.replace("\\", "  \\\\").replace("lx", "LX").replace("\n", "\r\n"),
        REPLY.replace("aɓa", "<b>aba</b>").replace("the river", "the\nriver"),
        REPLY.replace("\n\\", " \\"),
    ],
)
def test_fences_chatter_and_sloppy_mdf(model, reply):
    model.answer = lambda seen: reply
    draft = Labeller(model.settings, model.caller, ParseRules()).draft(PAGE)
    assert (text_of(draft), draft.notes, draft.flags) == (REPLY, (), ())
    assert (draft.stage2.reply, draft.stage2.model) == (reply, "openai:gpt-5.5")


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (Fault("cut off", REPLY[:30]), "cut off"),
        (Fault("blocked"), "blocked"),
        (Fault("refused", "I cannot."), "refused"),
        (Fault("empty"), "empty"),
        ("I am unable to help with this page.", "empty"),
        (REPLY + "\\ge river\n" * 300, "looping"),
        ("\\lx zumo\n\\ge a kind of long thin lizard", "invented"),
    ],
)
def test_a_bad_reply_is_a_failure_unless_a_fallback_answers(model, answer, reason):
    model.answer = lambda seen: answer if seen.model == "gpt-5.5" else REPLY

    def draft(*fallbacks):
        settings = model.settings.changed({"fallback_models": fallbacks})
        return Labeller(settings, model.caller, ParseRules()).draft(PAGE)

    failed = draft()
    assert failed.spans is None
    assert str(failed.stage2.failure).startswith(reason)
    saved = draft("openai:gpt-5-mini")
    assert (text_of(saved), saved.stage2.model, saved.stage2.failure) == (REPLY, "openai:gpt-5-mini", None)
    local = draft("tesseract:eng")
    assert (text_of(local), local.notes) == (
        REPLY,
        (NoteKind.LABELLED_LOCALLY(failure=failed.stage2.failure),),
    )
    assert len(model.seen) == 2


def test_the_constant_part_of_the_prompt_comes_first(model):
    settings = model.settings.changed({"use_mdf_guidelines": True, "guidelines": "Mind the hooks."})
    rules = ParseRules(markers={"ge": "", "sge": "gloss of a phrase"}, abbreviations={"n.": "noun"})
    labeller = Labeller(settings, model.caller, rules, GOLD)
    labeller.draft(PAGE)
    labeller.draft(bare(GOLD[1]), previous=GOLD[0])
    one, other = (seen.text.partition("People have corrected") for seen in model.seen)
    assert one[0] == other[0]
    assert all(
        part in one[0] for part in ("guide to MDF", "Mind the hooks.", "\\sge: gloss of a", "n. = noun")
    )
    examples, _, rest = other[2].partition("<before>")
    assert examples.count("<example>") == 5
    assert not any(f"\\lx {entry.headword}\n" in examples for entry in GOLD[1].entries)
    assert GOLD[0].transcript.body[-2] in rest


def test_redrafting_applies_new_rules_without_a_call(model):
    model.answer = lambda seen: REPLY.replace("\\ge", "\\de").replace("\\ps v.\n", "\\nt made up\n")
    draft = Labeller(model.settings, model.caller, ParseRules()).draft(PAGE)
    assert [(flag.line, flag.start, flag.end, flag.reason) for flag in draft.flags] == [
        (1, 5, 6, FlagKind.NO_FIELD())
    ]
    rules = ParseRules(relabel=[RelabelRule(marker="de", becomes="ge")])
    labeller = Labeller(model.settings, model.caller, rules)
    again = labeller.redraft(draft)
    assert text_of(again) == REPLY.replace("\\ps v.\n", "")
    assert (again.notes, again.flags, again.stage2, len(model.seen)) == (
        draft.notes,
        draft.flags,
        draft.stage2,
        1,
    )
    corrected = replace(draft, stage2=Origin(corrected=True))
    assert labeller.redraft(corrected) == corrected


def test_a_model_is_told_the_rules_and_its_draft_is_held_to_them(model):
    model.answer = lambda seen: REPLY.replace("\\ps", "\\nt")
    rules = ParseRules.parse(
        "entries: [{look: bold}]\nlooks: [{look: italic, marker: ps, within: head}]\n"
        "captions: [{caption: v. g., marker: xv}, {caption: unused, use: no}]"
    )
    assert text_of(Labeller(model.settings, model.caller, rules).draft(PAGE)) == REPLY
    prompt = model.seen[0].text
    assert "(italic) before the first meaning is \\ps." in prompt
    assert "“v. g.” is in no field, and announces \\xv." in prompt
    assert "unused" not in prompt


def test_peoples_labels_outrank_a_rule():
    rules = ParseRules.parse("looks: [{look: italic, marker: ps, within: head}]")
    labeller = Labeller(Settings(), None, rules, renamed(GOLD, ps="ng")[:2])
    assert "\\ps" not in text_of(labeller.draft(bare(GOLD[2])))


def test_the_rest_of_a_page_is_drafted_again_from_its_first_entries():
    true = renamed(GOLD, ge="gn", xe="xn")[0]
    start = sorted(span.start for span in true.spans if span.marker == "entry")[5]
    labeller = Labeller(Settings(), None, ParseRules())
    done = [span for span in true.spans if span.start < start]
    later = [span for span in labeller.draft(bare(true)).spans if span.start >= start]
    again = labeller.draft_rest(replace(true, spans=(*done, *later)), start)
    assert again.spans[: len(done)] == tuple(done)
    assert f1(join([true]), join([again]))[0] > 0.95
    only_the_first = Labeller(Settings(), None, ParseRules(), [replace(true, spans=tuple(done))])
    assert f1(join([true]), join([only_the_first.draft(bare(true))]))[0] > 0.95


def test_the_tagger_flags_a_wrong_marker(model):
    right = mdf.format_entries(GOLD[2].entries)
    model.answer = lambda seen: right.replace("\\ps", "\\xe", 1)
    draft = Labeller(model.settings, model.caller, ParseRules(), GOLD[:2]).draft(bare(GOLD[2]))
    [flag] = [flag for flag in draft.flags if flag.reason.kind is FlagKind.UNLIKE_CORRECTED]
    assert "part of speech" in str(flag.reason)
    assert "\\xe" in text_of(draft).split("\n")[1]


def test_rules_are_inferred_from_the_reply(model):
    reply = {
        "markers": [{"marker": "\\lx", "description": "bold"}, {"marker": "not one", "description": ""}],
        "rules": ["Bold starts an entry."],
        "abbreviations": [{"meaning": "noun", "printed": "n."}],
    }
    model.answer = lambda seen: f"```json\n{json.dumps(reply)}\n```"
    expected = ParseRules(markers={"lx": "bold"}, rules=reply["rules"], abbreviations={"n.": "noun"})
    assert infer_rules(model.settings, model.caller, [], PAGE, None) == expected
    model.answer = lambda seen: "Sorry."
    with pytest.raises(HeadwordError, match="malformed"):
        infer_rules(model.settings, model.caller, [], GOLD[0], None)


def test_local_rules_are_a_starter_from_the_sample():
    rules = infer_rules(Settings(), None, [], GOLD[0], None)
    assert {"lx", "ps", "ge", "xv", "cf"} <= {rule.marker for rule in rules.markers}
    assert rules.abbreviations["adj."] == "adjective"


def test_typography_labels_a_book_with_no_corrections():
    labeller = Labeller(Settings(), None, ParseRules())
    assert min(f1(GOLD, join([labeller.draft(bare(page)) for page in GOLD]))) > 0.95
    plain = [Page(page.id, Transcript.of([page.transcript.text])) for page in GOLD]
    fields, entries = f1(GOLD, join([labeller.draft(page) for page in plain]))
    assert fields > 0.7
    assert entries > 0.9


def test_typography_uses_the_dictionarys_own_markers():
    draft = Labeller(Settings(), None, ParseRules(markers=["ps", "dn"])).draft(PAGE)
    assert text_of(draft) == REPLY.replace("\\ge", "\\dn")


@pytest.mark.parametrize("room", [training.MOST_TOKENS, 400])
def test_corrections_teach_the_local_labeller(room, monkeypatch):
    monkeypatch.setattr(training, "MOST_TOKENS", room)
    corrected = renamed(GOLD, ge="sge", xe="xn")
    labeller = Labeller(Settings(), None, ParseRules(), corrected[:2])
    assert f1(join(corrected[2:]), join([labeller.draft(bare(GOLD[2]))]))[0] > 0.9
    unlearning = Labeller(Settings(learn=False), None, ParseRules(), corrected[:2])
    assert "\\sge" not in text_of(unlearning.draft(bare(GOLD[2])))


@pytest.mark.slow
def test_many_pages_are_learned_in_another_process_with_the_same_result(monkeypatch):
    pages = [training.TrainingPage(page, []) for page in place_entries(GOLD)]
    here = training.train(pages)
    monkeypatch.setattr(training, "MOST_CHARACTERS_IN_PROCESS", 0)
    monkeypatch.setattr(training, "_train", None)
    assert training.train(pages) == here


def test_what_is_printed_before_the_headword_is_learned():
    def page(page_id, rows):
        records = "".join(f"\\lx {word}\n\\gn {sign}\n\\ge {gloss}\n" for sign, word, gloss in rows)
        return Page(
            page_id, Transcript.of(["\n".join(map(" ".join, rows))]), entries=mdf.parse(records).entries
        )

    rows = list(
        zip("水火山木人口日", ["shuǐ", "huǒ", "shān", "mù", "rén", "kǒu", "rì"], "abcdefg", strict=True)
    )
    rows = [(sign, f"<b>{word}</b>", f"gloss {letter}") for sign, word, letter in rows]
    plain = [(sign, markup.plain(word), gloss) for sign, word, gloss in rows]
    corrected = replace(page("p1", plain[:5]), transcript=page("p1", rows[:5]).transcript)
    draft = Labeller(Settings(), None, ParseRules(), [corrected]).draft(bare(page("p2", rows[5:])))
    assert text_of(draft) == mdf.format_entries(page("p2", plain[5:]).entries)


RULES = ParseRules.parse("""
entries: [{sign: ×, starts: root}, {sign: ■, starts: subentry}, {sign: ¶, starts: nothing}, {look: capitals}]
looks: [{look: italic, marker: gn}, {look: round brackets, marker: ps}, {look: slashes, marker: va}]
captions: [{caption: v. g., marker: xv}, {caption: See}]
""")
LABELLERS = [
    Labeller(Settings(), None, rules, pages) for rules in (ParseRules(), RULES) for pages in ((), GOLD[:1])
]
PIECES = [
    *"\n\n\n   .,:1②²-()[]/¶■×~‘’【】水̤½ɛ",
    *("<b>", "</b>", "<i>", "</i>", "aba", "ABA", "See", "cf", "n", "v. g.", "Ex", "caus"),
]


@pytest.mark.slow
@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_page_can_be_labelled_locally(pieces):
    page = Page("p1", Transcript.of(["".join(pieces)]))
    for labeller in LABELLERS:
        draft = labeller.draft(page)
        assert all(0 <= span.start < span.end <= len(page.transcript.text) for span in draft.spans)
        assert not span_checks.overlaps(draft)
        assert join([draft, labeller.draft(replace(page, id="p2"), previous=draft)])[0].entries is not None


def test_repeated_relabelling_is_proposed_once_and_not_in_force():
    pairs = list(zip(renamed(GOLD, ge="de"), GOLD, strict=True))
    proposed = propose(ParseRules(), pairs)
    assert [(rule.marker, rule.becomes, rule.text) for rule in proposed.proposals] == [("de", "ge", "")]
    assert proposed.in_force() == ParseRules()
    assert propose(proposed, pairs) == proposed


def test_relabelling_of_one_word_is_proposed_for_that_word():
    def corrected(page):
        text = page.transcript.text
        return replace(
            page,
            spans=tuple(
                replace(s, marker="ng") if text[s.start : s.end] == "adj." else s for s in page.spans
            ),
        )

    proposed = propose(ParseRules(), [(page, corrected(page)) for page in place_entries(GOLD)])
    assert [(rule.marker, rule.becomes, rule.text) for rule in proposed.proposals] == [("ps", "ng", "adj.")]


def test_a_sign_for_the_headword_is_proposed():
    headwords = ["aba", "beke", "colo", "dumi"]
    transcript = Transcript.of(
        ["\n".join(f"<b>{word}</b> a thing. <i>mi ~ ke ~ta</i>" for word in headwords)]
    )
    draft = Labeller(Settings(), None, ParseRules()).draft(Page("p1", transcript))
    typed = iter([*(f"mi {word} ke {word}ta" for word in headwords[:3]), None])
    corrected = replace(
        draft, spans=tuple(replace(s, value=next(typed)) if s.marker == "xv" else s for s in draft.spans)
    )
    [rule] = propose(ParseRules(), [(draft, corrected)]).proposals
    assert rule == ValueRule(printed="~", means="{headword}", markers=("xv",), why=rule.why, use=False)
    accepted = ParseRules(values=[rule.model_copy(update={"use": True})])
    assert join([corrected], accepted)[0].entries[-1].fields[-1].value == "mi dumi ke dumita"


def test_learning_works_for_a_user_whose_name_is_not_ascii(tmp_path, monkeypatch):
    """On Windows the temporary folder lies in the user's own."""
    (folder := tmp_path / "Zoë ŋ").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    labeller = Labeller(Settings(), None, ParseRules(), renamed(GOLD, ge="sge")[:2])
    assert "\\sge" in text_of(labeller.draft(bare(GOLD[2])))
