"""Reading replies, and telling loops from honest repetition."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictionary.transcript import Transcript
from ml_backend.calls import looping
from ml_backend.transcription.replies import Unreadable, parse_reply
from tests.providers import columns_of

PAGE = Transcript(("12",), (("<b>ŋa</b> *x* `y", "a &amp; b"), ("{c} \\d",)), ("1.10",))
DATA = {"header": ["12"], "columns": [list(column) for column in PAGE.columns], "footer": ["1.10"]}
CLEAN = json.dumps(DATA, ensure_ascii=False)
LEFT, RIGHT = DATA["columns"]
HONEST = "\n".join(line for number in range(4) for column in columns_of(number) for line in column)


@pytest.mark.parametrize(
    "reply",
    [
        CLEAN,
        json.dumps(DATA, indent=2),
        f"\ufeff```json\n{CLEAN}\n```",
        f"Here is the page {{as asked}}:\n\n```\n{CLEAN}\n```\nAnything else?",
        f'<think>Like {{"columns": []}}?</think>\n{CLEAN}',
        f'{{"page": {CLEAN}}}',
        f"[{CLEAN}]",
        CLEAN.replace('["12"]', "12").replace('["1.10"]', "1.10"),
        CLEAN.replace('`y", "a', "`y\na"),
        json.dumps({"Header": "12", "Body": ["\n".join(LEFT), RIGHT[0]], "Footer_Lines": ["1.10", None]}),
        json.dumps(DATA | {"columns": [{"id": 1, "lines": LEFT}, {"id": 2, "lines": RIGHT}]}),
        json.dumps(DATA | {"columns": {"right": RIGHT, "left": LEFT}}),
        json.dumps({"header": "12", "right_text": RIGHT, "left_text": LEFT, "footer": "1.10"}),
    ],
)
def test_wrapping_and_shape_make_no_difference(reply):
    assert parse_reply(reply).transcript == PAGE


def test_letters_escaped_twice_are_letters():
    reply = json.dumps({"columns": [["\\u0441\\u044f \\u0438", "\\u0438 alone"]]})
    assert parse_reply(reply).transcript.body == ("ся и", "\\u0438 alone")


def test_a_flat_list_is_one_column():
    for reply in ('{"columns": ["a", "b"]}', '["a", "b"]', '{"lines": [{"text": "a"}, {"text": "b"}]}'):
        assert parse_reply(reply).transcript.columns == (("a", "b"),)


@pytest.mark.parametrize(
    "reply",
    [
        CLEAN[:-20],
        CLEAN + CLEAN,
        '{"columns": [["a \\d"]]}',
        "{'columns': [['a']]}",
        '{"columns": [["a"]], "columns": [["b"]]}',
        '{"columns": [[true]]}',
        '{"error": "no image"}',
        '{"columns": [{"word": "a", "gloss": "b"}]}',
        json.dumps({"columns": [["a"]], "more": ["a further line"] * 30}),
        '{"columns": ' + "[" * 100_000,
        "a" * 1_000_001,
    ],
    ids=range(11),
)
def test_a_reply_that_would_need_a_guess_is_unreadable(reply):
    with pytest.raises(Unreadable):
        parse_reply(reply)


def test_what_a_model_adds_goes_to_the_notes():
    parsed = parse_reply(json.dumps(DATA | {"notes": "Torn corner.", "margin": "Bb 2"}))
    assert tuple(map(str, parsed.notes)) == ("Torn corner.", "The model also wrote, as “margin”: Bb 2")


def test_plain_text_is_read_as_markdown():
    parsed = parse_reply("Sure:\n```markdown\n**ʔaˊ** *n.* water\n[kʰa] fire\n```")
    assert parsed.transcript.body == ("<b>ʔaˊ</b> <i>n.</i> water", "[kʰa] fire") and not parsed.is_json
    assert parse_reply('["a] water\nb fire').transcript.body == ('["a] water', "b fire")


@given(st.lists(st.lists(st.text(), max_size=4), max_size=3), st.booleans())
def test_every_letter_survives(columns, escaped):
    reply = "```json\n" + json.dumps({"header": [], "columns": columns}, ensure_ascii=escaped) + "\n```"
    assert parse_reply(reply).transcript == Transcript.of(map("\n".join, columns))


@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.text(max_size=5),
        lambda inner: (
            st.lists(inner) | st.dictionaries(st.sampled_from(["columns", "header", "notes", "x"]), inner)
        ),
        max_leaves=8,
    )
)
def test_any_json_is_a_transcript_or_unreadable(data):
    with suppress(Unreadable):
        assert isinstance(parse_reply(json.dumps(data)).transcript, Transcript)


@pytest.mark.parametrize(
    "text",
    [
        "the " * 200,
        "Karavajeva\n" + "Kav\n" * 20,
        "水" * 60,
        HONEST + " of the" * 40,
        HONEST + "\n<b>kara</b> n. a hand, the hand of a clock" * 20,
        HONEST + "\nkara n. hand\nkari n. elephant\nkaru n. bitter" * 15,
        HONEST + "\n" + HONEST,
        HONEST + "." * 1000,
        json.dumps({"header": [], "columns": [["kar"] * 100], "footer": []}),
    ],
    ids=range(9),
)
def test_loops(text):
    assert looping(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        HONEST,
        "\n".join(f"{line.split()[0]} see the preceding word." for line in HONEST.splitlines()),
        "\n".join(f"{line} {'. ' * 40} id." for line in HONEST.splitlines()),
        HONEST + "\nid." * 60,
        HONEST + "\n”   ”   ”" * 60,
        "\n".join(f"ma{tone} n. a kind of tree" for tone in range(1, 40)),
        "\n".join(f"\\lx {line.split()[0]}\n\\ps n\n\\ge a kind of fish\n" for line in HONEST.splitlines()),
        "wiki-wiki-wiki ideo. ha ha ha ha ha",
    ],
    ids=range(9),
)
def test_honest_repetition(text):
    assert not looping(text)


def test_no_real_page_is_taken_for_a_loop(data):
    pages = [*data.glob("**/*.gold.txt"), *data.glob("**/*.gold.mdf"), *data.glob("**/*.model-labelled.*")]
    assert len(pages) > 50
    assert not [page for page in pages if looping(page.read_text(encoding="utf-8"))]
