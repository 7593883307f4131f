import json

import pytest

from converters.page_folder import page_from_json, page_to_json
from dictionary import catalogue
from dictionary.errors import HeadwordError
from dictionary.outcomes import FailureKind, FlagKind, NoteKind, first_cause, is_waiting, may_clear, stored
from dictionary.outcomes.failures import fallbacks_tried
from dictionary.page import Flag, Origin, Page
from dictionary.transcript import Transcript
from label_configs.codec.boxes import notes_on

BLOCKED = FailureKind.BLOCKED(detail="RECITATION")
PAGE = Page(
    "p1",
    Transcript.of(["aba water"]),
    flags=(Flag(0, 0, 3, FlagKind.MAY_BE(reading="abaŋ")),),
    notes=(NoteKind.TEXT(text="blocked"), NoteKind.LABELLED_LOCALLY(failure=BLOCKED)),
    stage1=Origin("m", failure=FailureKind.THEN_MODEL(earlier=BLOCKED, model="b", failure=BLOCKED)),
)


def test_no_two_kinds_share_a_name_or_a_sentence():
    names = [name for kinds in (FailureKind, NoteKind, FlagKind) for name in kinds.__members__]
    assert len(names) == len(stored.KINDS) == len({kind.value for kind in stored.KINDS.values()})


def test_a_pages_json_has_sentences_for_readers_and_keeps_the_data():
    text = page_to_json(PAGE)
    data = json.loads(text)
    assert data["flags"] == [{"line": 0, "start": 0, "end": 3, "reason": "May be “abaŋ”"}]
    assert data["stage1"]["failure"] == "blocked: RECITATION; then b, blocked: RECITATION"
    assert data["outcomes"]["May be “abaŋ”"] == {"kind": "may_be", "arguments": {"reading": "abaŋ"}}
    assert page_from_json(text) == PAGE


def test_an_unknown_kind_is_refused_with_its_place():
    with pytest.raises(HeadwordError, match="flags"):
        page_from_json(page_to_json(PAGE).replace("may_be", "other"))


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("cut off", FailureKind.CUT_OFF),
        ("damaged scan: p.png is cut short", FailureKind.DAMAGED_SCAN),
        ("The .mdf was edited by hand, so its entries stand in place of the spans.", NoteKind.MDF_EDITED),
        ("In no entry, because its headword is on a missing page: \\ge salt", NoteKind.ORPHANED),
        ("In no entry, because it stands before the first \\lx: \\_sh v3.0", NoteKind.BEFORE_FIRST_ENTRY),
        ("Labelled without a model, which failed: blocked; then b, cut off", NoteKind.LABELLED_LOCALLY),
        ("Read without the OCR hint (the folder lacks this page).", NoteKind.NO_HINT),
        ("Much of the text has no field: 12% of its letters.", NoteKind.MUCH_UNLABELLED),
        ("“ɨ” is on no corrected page: 9 words.", NoteKind.MANY_FLAGS),
        ("no field", FlagKind.NO_FIELD),
        ("The readings differ on the space after it", FlagKind.SPACE_DISPUTED),
        ("unlike the corrected pages: gloss (\\ge) may be note (\\nt)", FlagKind.UNLIKE_CORRECTED),
        ("Also read as “a” or “b”", FlagKind.ALSO_READ_TWO_WAYS),
        ("Torn {corner}.", NoteKind.TEXT),
    ],
)
def test_a_sentence_stored_by_0_2_0_gets_its_kind_and_keeps_its_words(sentence, kind):
    outcome = stored.from_text(sentence)
    assert (outcome.kind, str(outcome)) == (kind, sentence)
    assert stored.from_text(stored.to_text(outcome)) == outcome


def test_failures_stored_by_0_2_0_keep_their_meaning():
    chain = stored.from_text(
        "cut off: length, in a loop; then a:b: error: no answer after 6 tries (HTTP 503)"
    )
    assert (first_cause(chain), fallbacks_tried(chain), may_clear(chain)) == (
        FailureKind.CUT_OFF,
        ["a:b"],
        True,
    )
    assert is_waiting(
        stored.from_text("waiting: save the reply as r.txt; README.txt says how (after blocked)")
    )
    assert not may_clear(stored.from_text("error: HTTP 400: The image is too small."))


def test_annotators_are_not_told_what_only_an_admin_can_act_on():
    notes = (NoteKind.POORLY_READ(percent=40), NoteKind.UNKNOWN_TO_ENGINE(advice="Use tesseract:LANGS."))
    assert notes_on(Page("p", notes=notes)) == [str(notes[0])]


def test_a_language_is_one_file(tmp_path, monkeypatch):
    (tmp_path / "de.po").write_text('msgid "May be “{reading}”"\nmsgstr "Vielleicht „{reading}“"\n', "utf-8")
    monkeypatch.setattr(catalogue, "FOLDER", tmp_path)
    monkeypatch.setattr(catalogue, "languages", catalogue.languages.__wrapped__)
    assert FlagKind.MAY_BE(reading="{ŋ}").words("de") == "Vielleicht „{ŋ}“"
    assert FlagKind.NO_FIELD().words("de") == FlagKind.NO_FIELD().words("../de") == "no field"
