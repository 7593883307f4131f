"""A glyph of a PDF's font that a person corrects once is right everywhere in the book."""

import re
import unicodedata

import pymupdf
import pytest

from converters.inputs import read_pages
from dictionary.geometry import Geometry, PrintedLine, TypeRun
from dictionary.outcomes import FlagKind
from dictionary.page import Flag, Origin, Page
from dictionary.settings import Settings
from dictionary.transcript import Transcript
from ml_backend.learning import Example, Overrides, learn
from tests.workspace.conftest import empty  # noqa: F401

PLAIN = ["the house by the river", "a net for small fish", "to carry on the shoulder"]


def reading(*lines):
    """`{ŋ}` is a doubtful glyph, `{à}` has a doubtful accent, `{�2}` is another unread one,
    and `[N]` is in a second font that is trusted."""
    texts, printed, flags = [], [], []
    for number, line in enumerate(lines):
        text, runs = "", []
        for piece in re.findall(r"\{.*?\}|\[.*?\]|[^{[]+", line):
            shown = piece.strip("{}[]0123456789")
            _, *marks = unicodedata.normalize("NFD", shown)
            glyphs = (("accent", marks[0]) if marks else (piece, shown),) * piece.startswith("{")
            font = "Old" if piece != shown else "Times"
            runs.append(TypeRun(len(text), len(text := text + shown), font, 10, "", glyphs))
        flags += [
            Flag(number, *word.span(), FlagKind.READ_FROM_IMAGE())
            for word in re.finditer(r"\S+", text)
            if any(run.glyphs and word.start() <= run.start < word.end() for run in runs)
        ]
        texts.append(text)
        printed.append(PrintedLine(0, 20 * number, 10 * len(text), 20 * number + 15, runs=tuple(runs)))
    geometry, transcript = Geometry(500, 500, tuple(printed), is_read=True), Transcript.of(["\n".join(texts)])
    return Page("p", transcript, flags=tuple(flags), geometry=geometry, stage1=Origin("local"))


def lessons(read, corrected, overrides=None):
    example = Example([reading(*read, *PLAIN)], Transcript.of(["\n".join([*corrected, *PLAIN])]))
    return learn([example], Settings(), overrides)


def drafted(taught, line):
    page = taught.refine([reading(line)])
    about_glyphs = (FlagKind.READ_FROM_IMAGE, FlagKind.RESPELLED)
    flags = [flag for flag in page.flags if flag.reason.kind in about_glyphs]
    return page.transcript.text, [page.transcript.text[flag.start : flag.end] for flag in flags]


@pytest.mark.parametrize(
    ("read", "corrected", "later", "draft", "flagged"),
    [
        ("ba{η}a", "baŋa", "{η}u η", "ŋu η", []),
        ("o{�}ce", "office", "su{�}x {�2}at", "suffix �at", ["�at"]),
        ("b{�1}{�2}a", "bŋɔa", "{�2}{�1}", "ɔŋ", []),
        ("b{�1}a k{�1}{�2}", "bŋa kŋffi", "a{�2}x", "affix", []),
        ("b{à}t", "bȁt", "k{ò} à", "kȍ à", []),
        ("ba{ŋ}a", "baŋa", "{ŋ}u {ʃ}a", "ŋu ʃa", ["ʃa"]),
        ("{η}a {η}i {η}u", "ŋa ηi ηu", "so{η}", "soŋ", ["soŋ"]),
        ("[baNa] [Nu] [oN] North", "baŋa ŋu oŋ North", "[Ni] Nile", "ŋi Nile", []),
        ("[baNa]", "baŋa", "[Ni]", "ŋi", ["ŋi"]),
        ("Qtter", "Otter", "Queen", "Queen", []),
        ("a mat of straw", "a mot of straw", "a cat", "a cat", []),
    ],
    ids=[
        *("misread", "ligature", "neighbours", "by elimination", "mark", "confirmed", "one place of three"),
        *("a lie that was believed", "such a lie once", "a rare misprint", "a common misprint"),
    ],
)
def test_what_one_correction_teaches(read, corrected, later, draft, flagged):
    assert drafted(lessons([read], [corrected]), later) == (draft, flagged)


def test_the_admin_sees_the_rule_and_can_switch_it_off():
    [rule] = lessons(["ba{η}a"], ["baŋa"]).rules
    assert "“η” → “ŋ” for one glyph" in rule.description
    assert drafted(lessons(["ba{η}a"], ["baŋa"], Overrides(off=(rule.id,))), "{η}u") == ("ηu", ["ηu"])


@pytest.fixture
def old_book(tmp_path):
    """Two pages in a font that calls its `ß` by the name `N`, and with a sound `ß` in another."""
    document = pymupdf.open()
    for words in (["baßa", "dumi"], ["ßoko", "laß"]):
        page = document.new_page(width=300, height=200)
        font = page.insert_font("old", fontbuffer=pymupdf.Font("tiro").buffer)
        for row, word in enumerate(words):
            page.insert_text((20, 50 + 14 * row), word, fontname="old")
            page.insert_text((70, 50 + 14 * row), "a road, as Straße", fontname="helv")
    old = pymupdf.Font("tiro")
    names = " ".join(f"<{old.has_glyph(ord(c)):04x}> <{ord(c.replace('ß', 'N')):04x}>" for c in "baßdumiokl")
    cmap = f"1 begincodespacerange <0000> <ffff> endcodespacerange 10 beginbfchar {names} endbfchar endcmap"
    document.update_stream(int(document.xref_get_key(font, "ToUnicode")[1].split()[0]), cmap.encode())
    document.save(tmp_path / "book.pdf")
    return tmp_path / "book.pdf"


def test_with_learn_from(headword, old_book, tmp_path):
    assert headword("transcribe", old_book, "--pages", "1", "--out", tmp_path / "first").code == 0
    [page] = read_pages(tmp_path / "first", drafts=True)
    assert page.transcript.text.startswith("baßa") and len(page.flags) == 1
    text = (path := tmp_path / "first" / f"{page.id}.txt").read_text(encoding="utf-8")
    path.write_text(text.replace("baßa", "baβa"), encoding="utf-8")
    options = ["--pages", "2", "--learn-from", tmp_path / "first", "--out", tmp_path / "rest"]
    assert headword("transcribe", old_book, *options).code == 0
    [page] = read_pages(tmp_path / "rest", drafts=True)
    assert page.transcript.lines == ("βoko a road, as Straße", "laβ a road, as Straße")


def test_in_a_workspace(empty, old_book):  # noqa: F811
    empty.run("import", old_book)
    empty.submit("page-0001", empty.draft("page-0001").transcript.text.replace("baßa", "baβa"))
    empty.run("sync")
    assert empty.draft("page-0002").transcript.lines == ("βoko a road, as Straße", "laβ a road, as Straße")
