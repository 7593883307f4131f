"""The report's comparison of a page with its gold."""

from evaluation.method import Method
from evaluation.report.differences import differences


def test_both_sides_keep_their_spaces_and_only_errors_are_marked():
    gold, read = "<b>aba</b> (n.) père ; [old] 'father'", "<b>aba</b> (n.) pere; [old] 'father'"
    [row] = differences("stage1", gold, read, Method.of())
    assert "".join(piece.text for piece in row.gold) == "aba (n.) père ; [old] 'father'"
    assert "".join(piece.text for piece in row.pred) == "aba (n.) pere; [old] 'father'"
    assert [piece.text for piece in [*row.gold, *row.pred] if "x" in piece.classes] == ["è", "e"]


def test_a_space_that_a_field_lost_is_marked():
    rows = differences("stage2", "\\lx aba\n\\ge father (old)", "\\lx aba\n\\ge father(old)", Method.of())
    assert [piece.text for piece in rows[-1].gold if "x" in piece.classes] == [" "]
