"""The scores of an MDF page."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from evaluation.clusters import Coder
from evaluation.entries.pairing import pair_entries, pair_fields
from evaluation.entries.records import Record, records
from evaluation.matching import Pair, others
from evaluation.method import Method, Rule
from evaluation.scores import Counts, Metric, Score, f1, order_counts, per
from evaluation.transcripts.lines import MATCH

NO_ENTRY = Record((), (), ())
_COUNTS = (
    *("order_edits", "order_length"),
    *("headword_graphemes", "headword_edits", "value_graphemes", "value_edits"),
)


def _share(missed: str) -> Callable[[Counts], tuple[float, float]]:
    return lambda counts: (counts["entries_tp"], counts["entries_tp"] + counts[missed])


@dataclass(repr=False)
class MdfScore(Score):
    pairs: list[Pair] | None = None
    """A page's matched gold and predicted entries, from 0."""

    stage = "stage2"
    title = "Stage 2"

    field_f1 = Metric("Field F1", f1("fields"))
    entry_accuracy = Metric("Entry Accuracy", _share("entries_fn"))
    entry_precision = Metric("Entry Precision", _share("entries_fp"))
    read_order_edit = Metric("ReadOrderEdit", per("order_rates", "order_pages"), error=True)
    headword_cer = Metric("Headword CER", per("headword_edits", "headword_graphemes"), error=True)
    value_cer = Metric("Value CER", per("value_edits", "value_graphemes"), error=True)

    def to_json(self, confusions: int = 10) -> dict[str, Any]:
        return (
            super().to_json()
            | {name: self.counts[name] for name in _COUNTS}
            | {"entries": self._found("entries"), "fields": self._found("fields")}
            | {"marker_confusions": self._json_of("marker_confusions", confusions)}
            | ({} if self.pairs is None else {"pairs": [list(pair) for pair in self.pairs]})
        )


class FieldPair(NamedTuple):
    """Indices in the two entries. One side may be absent."""

    gold: int | None
    pred: int | None
    matched: bool


def compare_fields(gold: Record, pred: Record, method: Method) -> Iterator[FieldPair]:
    """Every field once. Unmatched fields of the same marker go together, as a misreading."""
    pairs = pair_fields(gold, pred, method)
    for row, column in pairs:
        yield FieldPair(row, column, True)
    if len(pairs) == len(gold.values) == len(pred.values):
        return
    spare: dict[str, list[int]] = {}
    for column in reversed(others(len(pred.values), [column for _, column in pairs])):
        spare.setdefault(pred.classes[column], []).append(column)
    for row in others(len(gold.values), [row for row, _ in pairs]):
        alike = spare.get(gold.classes[row])
        yield FieldPair(row, alike.pop() if alike else None, False)
    for column in sorted(column for columns in spare.values() for column in columns):
        yield FieldPair(None, column, False)


def score_mdf(gold_text: str, predicted_text: str, method: Method) -> MdfScore:
    gold, pred = records(gold_text, method), records(predicted_text, method)
    pairs = pair_entries(gold, pred, method)
    order = [row for row, _ in sorted(pairs, key=lambda pair: pair[1])]
    length = len(gold) or int(not pred or Rule.UNDEFINED_RATES not in method)
    counts = Counter(order_counts(Levenshtein.distance(order, list(range(len(gold)))), length))
    counts.update(entries_tp=len(pairs), entries_fp=len(pred) - len(pairs), entries_fn=len(gold) - len(pairs))
    counts["items"] = len(gold) + len(pred)
    compared = [(gold[row], pred[column]) for row, column in pairs]
    if Rule.LEFTOVERS_COUNT in method:
        compared += [(gold[row], NO_ENTRY) for row in others(len(gold), order)]
        compared += [(NO_ENTRY, pred[at]) for at in others(len(pred), [column for _, column in pairs])]
    score = MdfScore(method, counts, pairs=pairs)
    coder = Coder(current=Rule.CURRENT_GRAPHEMES in method)
    _add_edits(counts, "value", _add_fields(score, compared), coder)
    _add_edits(counts, "headword", [(one.headword, other.headword, True) for one, other in compared], coder)
    return score


def _add_fields(score: MdfScore, compared: list[tuple[Record, Record]]) -> list[tuple[str, str, bool]]:
    """Counts the fields, and returns the values whose characters count, each pair with whether it matched."""
    right = 0
    values: list[tuple[str, str, bool]] = []
    confusions = score.tallies["marker_confusions"]
    for gold, pred in compared:
        if gold.values == pred.values and gold.classes == pred.classes:
            right += len(gold.values)
            values += [(value, value, True) for value in gold.values]
            continue
        for row, column, matched in compare_fields(gold, pred, score.method):
            if matched and row is not None and column is not None:
                values.append((gold.values[row], pred.values[column], True))
                if gold.classes[row] == pred.classes[column]:
                    right += 1
                else:
                    confusions[gold.fields[row][0], pred.fields[column][0]] += 1
            elif Rule.LEFTOVERS_COUNT in score.method:
                values.append(
                    (
                        "" if row is None else gold.values[row],
                        "" if column is None else pred.values[column],
                        False,
                    )
                )
    printed, written = (sum(len(pair[side].values) for pair in compared) for side in (0, 1))
    score.counts.update(fields_tp=right, fields_fp=written - right, fields_fn=printed - right)
    return values


def _add_edits(counts: Counts, name: str, pairs: list[tuple[str, str, bool]], coder: Coder) -> None:
    """Unmatched values that are further apart than two lines may be are wrong throughout."""
    gold = coder.code_lines([value for value, _, _ in pairs])
    pred = coder.code_lines([value for _, value, _ in pairs])
    counts[f"{name}_graphemes"] = sum(map(len, gold))
    for one, other, (_, _, matched) in zip(gold, pred, pairs, strict=True):
        if one != other:
            edits, longer = Levenshtein.distance(one, other), max(len(one), len(other))
            counts[f"{name}_edits"] += edits if matched or edits <= MATCH * longer else longer
