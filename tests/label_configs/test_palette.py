from dictionary.transcript import Transcript
from label_configs import palette


def test_the_palette_has_the_alphabet_then_its_capitals_then_what_was_typed():
    assert palette.keys("a, ā; b ŋ ◌́ ɛ̀ (1) ʼ ß ı", "√ ā") == [*"āŋ\u0301", "ɛ̀", *"ʼßıĀŊ", "Ɛ̀", "√"]


def test_typed_signs_are_added_at_the_end_and_a_misreading_never():
    draft, corrected = (
        Transcript.of(["<b>ñaka</b> ö v x 2"]),
        Transcript.of(["<b>ŋaka</b> ö √ × ² 水 \ufffd"]),
    )
    assert palette.with_typed("« √", draft, corrected) == "« √ ŋ × ²"
