"""The scores of a transcript."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from rapidfuzz.distance import Levenshtein

from evaluation.glot import LineClass
from evaluation.method import Method, Rule
from evaluation.scores import Counts, Metric, Score, f1, order_counts, per
from evaluation.transcripts.alignment import Alignment
from evaluation.transcripts.diagnosis import SIZES, Diagnosis
from evaluation.transcripts.styles import StyleCounter

_COUNTS = (
    *("order_edits", "order_length", "gold_graphemes", "pred_graphemes", "grapheme_edits"),
    *("gold_words", "word_edits", "matched_units", "missing_units", "extra_units", "lines"),
)


def _in_right_script(counts: Counts) -> tuple[float, float]:
    return counts[LineClass.CORRECT], sum(counts[outcome] for outcome in LineClass)


@dataclass(repr=False)
class TranscriptScore(Score):
    units: list[tuple[tuple[int, ...], tuple[int, ...]]] | None = None
    """A page's alignment: gold lines and predicted lines, by their place in the files, from 0."""

    stage = "stage1"
    title = "Stage 1"
    mean_of_dictionaries = True

    gcer = Metric("GCER", per("grapheme_edits", "gold_graphemes"), error=True)
    text_edit = Metric("TextEdit", per("unit_edits", "items"), error=True)
    wer = Metric("WER", per("word_edits", "gold_words"), error=True)
    markup_f1 = Metric("Markup F1", f1("bold", "italic"))
    read_order_edit = Metric("ReadOrderEdit", per("order_rates", "order_pages"), error=True)
    line_cer = Metric("Line CER", per("line_errors", "lines"), error=True)
    acc0 = Metric("Acc@0", per("lines_at_0", "lines"))
    acc5 = Metric("Acc@5", per("lines_at_5", "lines"))
    script_acc = Metric("ScriptAcc", _in_right_script)

    def scripts(self) -> dict[str, dict[str, Any]]:
        """By ISO 15924 code, the commonest first. Characters count under their own script, and whole lines
        under their dominant one."""
        by_script: dict[str, Counts] = {}
        for (script, name), count in self.tallies["scripts"].items():
            by_script.setdefault(script, Counter())[name] = count
        ranked = sorted(by_script.items(), key=lambda item: (-item[1]["gold_graphemes"], item[0]))
        return {script: _script_json(counts) for script, counts in ranked}

    def to_json(self, confusions: int = 10) -> dict[str, Any]:
        return (
            super().to_json()
            | {name: self.counts[name] for name in _COUNTS}
            | {"bold": self._found("bold"), "italic": self._found("italic")}
            | {"line_classes": _classes(self.counts), "scripts": self.scripts()}
            | {"script_swaps": self._json_of("script_swaps", None)}
            | {"confusions": self._json_of("confusions", confusions)}
            | (
                {}
                if self.units is None
                else {"units": [[list(gold), list(pred)] for gold, pred in self.units]}
            )
        )

    def _published_when_undefined(self, metric: Metric) -> float:
        return float(self.counts["pred_words"]) if metric is TranscriptScore.wer and self.units else 0.0


LINE_METRICS = (
    TranscriptScore.line_cer,
    TranscriptScore.acc0,
    TranscriptScore.acc5,
    TranscriptScore.script_acc,
)
"""GlotOCR Bench's."""


def score_transcript(gold: str, predicted: str, method: Method) -> TranscriptScore:
    alignment = Alignment(gold, predicted, method)
    styles, diagnosis = StyleCounter(method), Diagnosis(alignment.coder, method)
    counts = _text_counts(alignment, styles, diagnosis)
    counts.update(_unit_counts(alignment) | styles.counts())
    tallies = diagnosis.tallies()
    for (_, name), count in tallies["scripts"].items():
        if name not in SIZES:
            counts[name] += count
    gold_number, pred_number = alignment.gold.numbers.__getitem__, alignment.pred.numbers.__getitem__
    units = [
        (tuple(map(gold_number, rows)), tuple(map(pred_number, columns))) for rows, columns in alignment.units
    ]
    return TranscriptScore(method, counts, tallies, units=units)


def _text_counts(alignment: Alignment, styles: StyleCounter, diagnosis: Diagnosis) -> Counts:
    gold_lines, pred_lines = alignment.gold, alignment.pred
    rows = []
    for unit, compare in alignment.comparisons():
        gold, pred = gold_lines.code(unit.gold), pred_lines.code(unit.pred)
        gold_words = _words(alignment, gold)
        pred_words = gold_words if gold == pred else _words(alignment, pred)
        if gold == pred:
            edits = 0, 0
        elif compare:
            edits = Levenshtein.distance(gold, pred), Levenshtein.distance(gold_words, pred_words)
        else:
            edits = max(len(gold), len(pred)), max(len(gold_words), len(pred_words))
        rows.append((len(gold), len(pred), len(gold_words), len(pred_words), *edits))
        styles.add(
            [gold_lines.raw[at] for at in unit.gold],
            [pred_lines.raw[at] for at in unit.pred],
            compare=compare,
        )
        diagnosis.add(gold, pred, [gold_lines.codes[at] for at in unit.gold], compare=compare)
    names = "gold_graphemes", "pred_graphemes", "gold_words", "pred_words", "grapheme_edits", "word_edits"
    counts = Counter(dict(zip(names, map(sum, zip(*rows, strict=True)), strict=False)))
    if not counts["gold_words"] and Rule.UNDEFINED_RATES not in alignment.method:
        counts["word_edits"] = 0
    return counts


def _words(alignment: Alignment, code: str) -> list[str]:
    """Cut from the text, since a space that carries a mark is a cluster of its own kind."""
    return alignment.coder.text(code).split()


def _unit_counts(alignment: Alignment) -> dict[str, Any]:
    units, count = alignment.units, len(alignment.gold)
    order = alignment.reading_order()
    length = max(len(order), count)
    if not length and not (units and Rule.UNDEFINED_RATES in alignment.method):
        length = 1
    missing, extra = sum(not unit.pred for unit in units), sum(not unit.gold for unit in units)
    return order_counts(Levenshtein.distance(order, list(range(count))), length) | {
        "items": len(units),
        "unit_edits": sum(map(alignment.edit, units)),
        "matched_units": len(units) - missing - extra,
        "missing_units": missing,
        "extra_units": extra,
    }


def _classes(counts: Counts) -> dict[str, int]:
    return {outcome.value: counts[outcome] for outcome in LineClass}


def _script_json(counts: Counts) -> dict[str, Any]:
    terms = {metric.key: metric.terms(counts) for metric in (TranscriptScore.gcer, *LINE_METRICS)}
    rates = {key: above / below if below else None for key, (above, below) in terms.items()}
    sizes = {name: counts[name] for name in (*SIZES, "lines")}
    return rates | sizes | {"line_classes": _classes(counts)}
