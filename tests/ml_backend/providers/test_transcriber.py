"""Stage 1 for one page: what is sent, what is accepted, and what is tried next."""

import random

import pytest
from PIL import Image, ImageFilter

from dictionary.errors import HeadwordError
from dictionary.outcomes import may_clear
from dictionary.scan import Scan
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.calls import Caller
from ml_backend.learning import Advice
from ml_backend.transcription import Transcriber, check_readers
from tests.providers import WIRES, as_sent, columns_of, faithful, in_turn, jpeg, number_in, reading_of, scan
from tests.standin import Fault, transcript_json

LEFT, RIGHT = columns_of(1)
TRUE = (tuple(LEFT), tuple(RIGHT))


@pytest.fixture
def read(server, database):
    def run(page=None, advice=None, **changes):
        settings = Settings(**{"model": "openai", "base_url": server.base_url} | changes)
        return Transcriber(settings, Caller(database, "book", settings)).read(page or scan(), advice)

    return run


@pytest.mark.parametrize("spec", WIRES)
def test_a_page_is_read(read, spec):
    [page] = read(model=spec)
    assert (page.id, page.transcript.columns, page.notes, page.no_text) == ("p1", TRUE, (), False)
    assert page.stage1.model.startswith(spec) and page.stage1.reply == reading_of(1)


def test_the_book_and_its_advice_come_before_the_page_and_are_the_same_for_every_page(server, read):
    advice = Advice(Transcript.of(["<b>ŋaro</b> n. fog"]), [("n", "ŋ"), ("", "ʼ")], "inferred")
    book = {
        "alphabet": "a ŋ {{ 7 * 7 }}",
        "guidelines": "Keep <sic>.",
        "languages": {"vernacular": {"name": "Yuanga"}},
        "right_to_left": True,
    }
    for number in (1, 2):
        read(scan(number), advice, **book)
    first, second = server.seen
    assert first.parts[:-1] == second.parts[:-1] and first.parts[-1] == as_sent(scan(1).data)
    for wanted in ("a ŋ {{ 7 * 7 }}", "Keep <sic>.", "Yuanga (the headwords)", "rightmost", "<b>ŋaro</b>"):
        assert wanted in first.text
    assert "“n” was written where “ŋ” is printed" in first.text and "inferred" not in first.text


def test_options_that_are_off_leave_no_trace(server, read):
    read(advice=Advice(alphabet="x"), alphabet="a ŋ", use_alphabet="never")
    read(advice=Advice(alphabet="ɓ ɗ"), order="rows")
    bare, rows = (seen.text for seen in server.seen)
    assert not any(tag in bare for tag in ("<alphabet>", "<ocr>", "<guidelines>", "<example>", "by rows"))
    assert "ɓ ɗ" in rows and "read by rows" in rows and "read by columns" not in rows


def test_a_hint_from_an_engine_is_its_raw_text(server, read):
    server.answer = lambda seen: "\\textbf{kara} hand" if seen.provider == "mathpix" else faithful(seen)
    read(ocr_hint="mathpix", voters=["gemini"])
    assert [seen.provider for seen in server.seen] == ["mathpix", "openai", "gemini"]
    assert all("<ocr>\n\\textbf{kara} hand\n</ocr>" in seen.text for seen in server.seen[1:])


def test_a_hint_from_a_folder(server, read, tmp_path):
    (tmp_path / "hints").mkdir()
    (tmp_path / "hints" / "page-0001.txt").write_text("kara hand\n", encoding="utf-8")
    assert read(ocr_hint=str(tmp_path / "hints"))[0].notes == ()
    assert "kara hand" in server.seen[0].text
    assert "without the OCR hint" in str(read(scan(2), ocr_hint=str(tmp_path / "hints"))[0].notes[0])
    with pytest.raises(HeadwordError, match="neither a model nor a folder"):
        check_readers(Settings(model="openai", ocr_hint=str(tmp_path / "typo")))


def test_plain_text_mode_gives_glm_ocr_its_own_prompt(server, read):
    server.answer = lambda seen: "**kaʔa** *n.* waˊter\n\nʻōlelo"
    [page] = read(model="compatible:zai-org/GLM-OCR", plain_text=True)
    assert server.seen[0].parts == [as_sent(scan().data), "Text Recognition:"] and not server.seen[0].schema
    assert page.transcript.body == ("<b>kaʔa</b> <i>n.</i> waˊter", "ʻōlelo")
    server.answer = faithful
    read(ocr_hint="compatible:zai-org/GLM-OCR", plain_text=True)
    assert server.seen[-1].schema and "waˊter" in server.seen[-1].text


@pytest.mark.parametrize("spec", WIRES[:3])
@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (Fault("cut off", reading_of(1)), "cut off"),
        (Fault("blocked"), "blocked"),
        (Fault("empty"), "empty"),
        (transcript_json([" "]), "empty"),
        (transcript_json(["kara"] * 24), "looping"),
        ("I’m sorry, but I can’t help with that.", "refused"),
        (transcript_json(["I cannot transcribe this copyrighted page."]), "refused"),
        ("The image shows a page of a dictionary.", "unreadable"),
        (reading_of(1)[:200], "unreadable"),
    ],
    ids=range(9),
)
def test_what_is_never_a_page(server, read, database, spec, answer, reason):
    server.answer = lambda seen: answer
    [page] = read(model=spec)
    assert str(page.stage1.failure).startswith(reason) and page.stage1.cost > 0
    assert not page.transcript.lines and not page.no_text
    [call] = database.query("SELECT stop, rejection FROM calls LIMIT 1")
    assert (call["rejection"] or call["stop"]).startswith(reason)


def test_a_cut_off_says_if_the_model_was_stuck(server, read):
    server.answer = lambda seen: Fault("cut off", '{"columns": [[' + '"kara", ' * 500)
    assert str(read()[0].stage1.failure).startswith("cut off: max_output_tokens, in a loop")


def test_a_phrase_book_may_say_sorry(server, read):
    server.answer = lambda seen: transcript_json(["I'm sorry, I cannot come.", *LEFT[1:]], RIGHT)
    assert not read()[0].stage1.failure


def test_a_blank_leaf_is_not_sent_so_nothing_can_be_invented_for_it(server, read):
    grain = bytes(random.Random(1).choices(range(215, 235), k=900_000))
    leaf = Scan("p9", jpeg(Image.frombytes("L", (900, 1000), grain).filter(ImageFilter.BLUR)))
    pages = read(leaf, voters=["gemini"])
    assert [(page.no_text, page.stage1.failure, page.transcript.lines) for page in pages] == [
        (True, None, ())
    ] * 2
    assert not server.seen


@pytest.mark.parametrize(
    ("columns", "word"), [([LEFT], "skipped"), ([LEFT, RIGHT, columns_of(2)[0]], "invented")]
)
def test_lines_that_disagree_with_the_ink_get_a_note(server, read, columns, word):
    server.answer = lambda seen: transcript_json(*columns)
    [note] = map(str, read()[0].notes)
    assert "the scan about 24" in note and word in note


@pytest.mark.parametrize(
    "fault", [Fault("cut off"), Fault("blocked"), transcript_json(["kara"] * 99)], ids=range(3)
)
def test_a_page_that_is_too_much_is_read_column_by_column(server, read, fault):
    left, right = transcript_json(LEFT, header=["7"]), transcript_json(RIGHT[1:], header=RIGHT[:1])
    server.answer = in_turn(fault, left, right)
    [page] = read(fallback_models=["gemini"])
    assert page.transcript == Transcript(("7",), TRUE)
    assert page.stage1.cost == pytest.approx(3 * 0.045) and "column by column" in str(page.notes[0])
    assert [number_in(seen) for seen in server.seen] == [1, None, None]


def test_then_the_fallbacks_in_turn(server, read):
    server.answer = lambda seen: faithful(seen) if seen.provider == "openrouter" else Fault("blocked")
    [page] = read(model="gemini", fallback_models=["openai", WIRES[2], WIRES[3]])
    assert [seen.provider for seen in server.seen] == ["gemini"] * 2 + ["openai"] * 2 + ["openrouter"]
    assert (page.transcript.columns, page.stage1.model) == (TRUE, WIRES[2])
    assert "RECITATION" in str(page.notes[0])


def test_a_page_that_every_model_fails_has_every_reason(server, read):
    server.answer = lambda seen: Fault("blocked" if seen.provider == "gemini" else "refused")
    failure = str(read(model="gemini", fallback_models=["openai"])[0].stage1.failure)
    assert failure == (
        "blocked: RECITATION; then column 1, blocked: RECITATION; "
        "then openai:gpt-5.5, refused: I cannot help with that."
    )


def test_a_passing_fault_does_not_hand_the_page_to_another_model(server, read):
    server.answer = lambda seen: Fault("server error")
    assert may_clear(read(fallback_models=["gemini"])[0].stage1.failure)
    assert {seen.provider for seen in server.seen} == {"openai"}


def test_a_model_named_twice_reads_twice(server, read):
    server.answer = in_turn(reading_of(1), reading_of(2), Fault("empty"))
    pages = read(voters=["openai:gpt-5.5", "gemini"], fallback_models=[WIRES[2]])
    assert [page.transcript.columns == TRUE for page in pages] == [True, False, False]
    assert pages[2].stage1.failure and len(server.seen) == 3


def test_a_person_is_the_last_fallback_and_may_better_the_reply(server, read, tmp_path):
    server.answer = lambda seen: Fault("blocked")
    options = {"fallback_models": [f"manual:{tmp_path / 'chat'}"]}
    assert str(read(**options)[0].stage1.failure).startswith("waiting")
    reply = tmp_path / "chat" / "p1-transcript" / "reply.txt"
    reply.write_text(reading_of(1)[:99], encoding="utf-8")
    failure = str(read(**options)[0].stage1.failure)
    assert failure.startswith("waiting") and "broken JSON" in failure
    reply.write_text("\n".join(LEFT + RIGHT), encoding="utf-8")
    assert read(**options)[0].transcript.body == tuple(LEFT + RIGHT)
    assert len(server.seen) == 2


def test_each_line_of_a_models_reading_knows_its_print(server, read):
    [page] = read()
    tops = [line.top for line in page.geometry.lines[: len(TRUE[0])]]
    assert tops == sorted(set(tops)) and len(page.geometry.lines) == len(page.transcript.lines)


def test_the_prompt_names_only_the_styles_that_the_book_keeps(server, read):
    read()
    read(keep_styles=["smallcaps"])
    assert ["<smallcaps>" in seen.text for seen in server.seen] == [False, True]
    assert not any("<underline>" in seen.text for seen in server.seen)
