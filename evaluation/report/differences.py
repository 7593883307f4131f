"""A page's gold and prediction side by side, with what differs marked."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from dictionary import markup
from dictionary.scripts import graphemes
from evaluation.clusters import fold
from evaluation.entries.pairing import pair_entries
from evaluation.entries.records import Record, records
from evaluation.entries.score import NO_ENTRY, compare_fields
from evaluation.matching import others
from evaluation.method import Method
from evaluation.transcripts.alignment import Alignment
from evaluation.transcripts.lines import PUNCTUATION

MOST_ROWS = 400
_LONGEST_CELL = 10_000
_CLASSES = ("", "b", "i", "b i")


class Piece(NamedTuple):
    text: str
    classes: str
    """Of `b` and `i` for its style, `x` where the text differs and `s` where only the style does."""


class Row(NamedTuple):
    gold_label: str = ""
    gold: Sequence[Piece] = ()
    pred_label: str = ""
    pred: Sequence[Piece] = ()
    remark: str = ""
    """What is wrong besides the marked text. A row with nothing else stands for rows that are not shown."""


def differences(stage: str, gold: str, predicted: str, method: Method) -> list[Row]:
    """Only the rows with errors, and at most `MOST_ROWS` of those."""
    rows: list[Row] = []
    found, what = (_lines, "line") if stage == "stage1" else (_entries, "entry")
    for key, group in groupby(
        found(gold, predicted, method), key=lambda row: row and row._replace(pred_label="")
    ):
        first, *rest = group
        if key is None:
            plural = "entries" if what == "entry" else "lines"
            rows.append(Row(remark=f"{len(rest) + 1} {plural if rest else what} right"))
        elif first:
            rows += (
                [first, Row(remark=f"and {len(rest):,} more times")]
                if len(rest) > 1
                else [first, *filter(None, rest)]
            )
        if len(rows) > MOST_ROWS:
            return [*rows[:MOST_ROWS], Row(remark="The rest is not shown.")]
    return rows


def _lines(gold: str, predicted: str, method: Method) -> Iterator[Row | None]:
    """None for each line that is right."""
    alignment = Alignment(gold, predicted, method)
    sides = alignment.gold, alignment.pred
    last = -1
    for unit, compared in alignment.comparisons():
        texts = [" ".join(side.raw[at] for at in lines) for side, lines in zip(sides, unit, strict=True)]
        labels = [
            _numbers([side.numbers[at] + 1 for at in lines]) for side, lines in zip(sides, unit, strict=True)
        ]
        left, right = _marked(*texts, compared=compared, loose=PUNCTUATION)
        remark = "" if compared else _unmatched(bool(unit.gold), bool(unit.pred))
        if compared:
            if unit.gold[0] < last or list(unit.gold) != sorted(unit.gold):
                remark = "out of order"
            last = unit.gold[-1]
        if remark or _has_marks(left, right):
            yield Row(labels[0], left, labels[1], right, remark)
        else:
            yield from [None] * len(unit.gold)


def _entries(gold_text: str, predicted: str, method: Method) -> Iterator[Row | None]:
    """None for each entry that is right. Entries come in the gold's order, and invented ones last."""
    gold, pred = records(gold_text, method), records(predicted, method)
    partner = dict(pair_entries(gold, pred, method))
    last = -1
    for index, entry in enumerate(gold):
        if index not in partner:
            yield from _fields(entry, NO_ENTRY, "missing entry", method)
            continue
        yield from _fields(
            entry, pred[partner[index]], "out of order" if partner[index] < last else "", method
        )
        last = partner[index]
    for index in others(len(pred), partner.values()):
        yield from _fields(NO_ENTRY, pred[index], "invented entry", method)


def _fields(gold: Record, pred: Record, remark: str, method: Method) -> list[Row | None]:
    """The first field, which names the entry, and the wrong ones."""
    rows: list[Row] = []
    wrong = bool(remark)
    pairs = sorted(
        compare_fields(gold, pred, method),
        key=lambda pair: (pair.pred or 0) + 0.5 if pair.gold is None else pair.gold,
    )
    for row, column, matched in pairs:
        one, other = (
            ("", "") if row is None else gold.fields[row],
            ("", "") if column is None else pred.fields[column],
        )
        fault = "" if matched else _unmatched(row is not None, column is not None)
        same = False
        if matched and row is not None and column is not None:
            same = gold.values[row] == pred.values[column]
            fault = "" if gold.classes[row] == pred.classes[column] else "wrong marker"
        wrong |= bool(fault) or not same
        if fault or not same or not rows:
            texts = markup.plain(one[1]), markup.plain(other[1])
            left, right = ([Piece(text, "")] for text in texts) if same else _marked(*texts, compared=True)
            shown = remark if remark and not rows else "" if NO_ENTRY in (gold, pred) else fault
            rows.append(Row(one[0] and f"\\{one[0]}", left, other[0] and f"\\{other[0]}", right, shown))
    return [*rows] if wrong else [None]


def _unmatched(gold: bool, pred: bool) -> str:
    return "misread" if gold and pred else "missing" if gold else "invented"


def _numbers(numbers: list[int]) -> str:
    in_a_row = len(numbers) > 2 and numbers == list(range(numbers[0], numbers[-1] + 1))
    return f"{numbers[0]}–{numbers[-1]}" if in_a_row else ", ".join(map(str, numbers))


def _has_marks(*sides: Sequence[Piece]) -> bool:
    return any("x" in piece.classes or "s" in piece.classes for side in sides for piece in side)


def _marked(gold: str, pred: str, *, compared: bool, loose: str = "") -> tuple[list[Piece], list[Piece]]:
    """Both texts as written, marked where they differ. A space before one of `loose` does not count."""
    left, right = _clusters(gold), _clusters(pred)
    left_marks, right_marks = ["x"] * len(left), ["x"] * len(right)
    if compared:
        left_places, right_places = _scored_places(left, loose), _scored_places(right, loose)
        for marks, places in ((left_marks, left_places), (right_marks, right_places)):
            for at in others(len(marks), places):
                marks[at] = ""
        edits = Levenshtein.editops(
            [fold(left[at].text) for at in left_places], [fold(right[at].text) for at in right_places]
        )
        for start, other, size in edits.as_matching_blocks():
            for at, to in zip(left_places[start:][:size], right_places[other:][:size], strict=True):
                restyled = left[at].classes != right[to].classes and left[at].text[0].isalnum()
                left_marks[at] = right_marks[to] = "s" if restyled else ""
    return _merged(left, left_marks), _merged(right, right_marks)


def _scored_places(clusters: Sequence[Piece], loose: str) -> list[int]:
    return [
        at
        for at, piece in enumerate(clusters)
        if not (piece.text == " " and at + 1 < len(clusters) and clusters[at + 1].text[0] in loose)
    ]


def _clusters(line: str) -> list[Piece]:
    runs = markup.runs(markup.clean(line if len(line) <= _LONGEST_CELL else line[:_LONGEST_CELL] + "…"))
    return [Piece(cluster, _CLASSES[style]) for text, style in runs for cluster in graphemes(text)]


def _merged(clusters: list[Piece], marks: list[str]) -> list[Piece]:
    groups = groupby(
        zip(clusters, marks, strict=True), key=lambda pair: f"{pair[0].classes} {pair[1]}".strip()
    )
    return [Piece("".join(cluster.text for cluster, _ in group), classes) for classes, group in groups]
