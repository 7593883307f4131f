"""Where the errors are: by script, by character, and line by line as GlotOCR Bench measures them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from rapidfuzz.distance import Levenshtein

from dictionary.scripts import script_of
from evaluation.clusters import Coder
from evaluation.glot import LineClass, LineScore, measure_line
from evaluation.method import Method, Rule

SHARED = "Zyyy"
"""The script of spaces, digits and punctuation."""
SIZES = "gold_graphemes", "grapheme_edits", "invented_graphemes"


class Diagnosis:
    """Takes the coded sides of each unit of a page."""

    def __init__(self, coder: Coder, method: Method) -> None:
        self._coder = coder
        self._paper = Rule.STRICT_LINES not in method
        self._gold: list[str] = []
        self._charged: list[str] = []
        """For each edit, the cluster whose script it counts against."""
        self._invented: list[str] = []
        """Insertions that stand for nothing printed: lines of their own, or a script not on the line."""
        self._confused: list[tuple[str, str]] = []
        self._lines: Counter[LineScore] = Counter()

    def add(self, gold: str, pred: str, lines: Sequence[str], *, compare: bool) -> None:
        """`lines` are the gold lines that make up `gold`."""
        self._gold.append(gold)
        if not compare:
            self._charged.append(gold)
            if surplus := pred[len(gold) :]:
                letter = next((code for code in reversed(gold) if self._script(code) != SHARED), "")
                self._charged.append(letter * len(surplus))
                self._invented.append("" if letter else surplus)
        elif gold != pred:
            self._charge(gold, pred)
        for line, read in zip(lines, _cut(pred, lines) if len(lines) > 1 else [pred], strict=False):
            if line:
                score = measure_line(self._coder.text(line), self._coder.text(read), paper=self._paper)
                # An unmatched line earns nothing for the letters that it shares by chance.
                self._lines[score._replace(cer=1.0) if read and not compare else score] += 1

    def tallies(self) -> defaultdict[str, Counter[tuple[str, str]]]:
        tallies: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        text = self._coder.text
        for name, codes in zip(SIZES, (self._gold, self._charged, self._invented), strict=True):
            for code, count in Counter("".join(codes)).items():
                tallies["scripts"][self._script(code), name] += count
        for (gold, pred), count in Counter(self._confused).items():
            tallies["confusions"][text(gold), text(pred)] = count
        self._tally_lines(tallies)
        return tallies

    def _script(self, code: str) -> str:
        return script_of(self._coder.text(code)) or SHARED

    def _charge(self, gold: str, pred: str) -> None:
        edits: list[Any] = Levenshtein.editops(gold, pred).as_list()
        replaced = {at for kind, at, _ in edits if kind == "replace"}
        printed: set[str] = set()
        for kind, at, to in edits:
            if kind != "insert":
                self._confused.append((gold[at], pred[to] if kind == "replace" else ""))
                self._charged.append(gold[at])
                continue
            self._confused.append(("", pred[to]))
            if at in replaced or at - 1 in replaced:
                # A word written in another script may be longer than the printed one.
                self._charged.append(gold[at if at in replaced else at - 1])
            elif pred[to] in gold:
                self._charged.append(pred[to])
            else:
                printed = printed or {SHARED, *map(self._script, set(gold))}
                (self._charged if self._script(pred[to]) in printed else self._invented).append(pred[to])

    def _tally_lines(self, tallies: defaultdict[str, Any]) -> None:
        scripts = tallies["scripts"]
        for line, count in self._lines.items():
            script = line.script or SHARED
            scripts[script, "lines"] += count
            scripts[script, "line_errors"] += count * line.cer
            scripts[script, "lines_at_0"] += count * line.acc0
            scripts[script, "lines_at_5"] += count * line.acc5
            if line.script:
                scripts[script, line.outcome.value] += count
                if line.outcome is LineClass.HALLUCINATION:
                    tallies["script_swaps"][script, line.written] += count


def _cut(pred: str, lines: Sequence[str]) -> list[str]:
    """A merged line, cut where the gold lines end."""
    ends = list(accumulate(map(len, lines)))
    cuts = [0]
    for _, start, end, pred_start, pred_end in Levenshtein.opcodes("".join(lines), pred).as_list():
        while len(cuts) < len(lines) and (wanted := ends[len(cuts) - 1]) <= end:
            cuts.append(min(pred_start + wanted - start, pred_end))
    cuts += [len(pred)] * (len(lines) + 1 - len(cuts))
    return [pred[start:end] for start, end in pairwise(cuts)]
