"""A gold page and a predicted page, cut into units."""

from collections import deque
from itertools import groupby

from evaluation.clusters import Coder
from evaluation.matching import assign, ned, ned_matrix
from evaluation.method import Method, Rule
from evaluation.transcripts.lines import Lines, Unit
from evaluation.transcripts.quick_match import quick_match
from evaluation.transcripts.single_match import single_match, unmatched


class Alignment:
    def __init__(self, gold: str, predicted: str, method: Method) -> None:
        self.method = method
        self.coder = Coder(current=Rule.CURRENT_GRAPHEMES in method)
        self.gold, self.pred = Lines(gold, self.coder, method), Lines(predicted, self.coder, method)
        self._matched = set(self._match())
        self.units = sorted([*self._matched, *self._leftovers()], key=self._position)

    def edit(self, unit: Unit) -> float:
        """The unit's share of TextEdit."""
        if unit not in self._matched:
            return 1.0
        if len(unit.gold) == len(unit.pred) == 1 or Rule.FREE_BREAKS in self.method:
            return ned(self.gold.code(unit.gold), self.pred.code(unit.pred))
        return ned(
            self.coder.code(self.gold.joined(unit.gold, "")), self.coder.code(self.pred.joined(unit.pred))
        )

    def reading_order(self) -> list[int]:
        """The gold lines in the order in which they were read."""
        both = [unit for unit in self.units if unit.gold and unit.pred]
        if Rule.TRUE_ORDER not in self.method:
            return [index for unit in both for index in range(min(unit.gold), max(unit.gold) + 1)]
        # A line read in pieces, with other lines between them, is visited more than once.
        visits = sorted((index, unit.gold) for unit in both for index in unit.pred)
        return [index for lines, _ in groupby(lines for _, lines in visits) for index in lines]

    def comparisons(self) -> list[tuple[Unit, bool]]:
        """The units in reading order, each with whether its two sides are compared.

        An invented line that stands where a line is missing is shown and charged with it, as its misreading:
        the two are wrong throughout, but not twice over.
        """
        follows: dict[int, int] = {}
        for unit in self.units:
            follows.update(dict.fromkeys(unit.gold, max(unit.pred)) if unit.pred else {})
        gaps: dict[int, deque[int]] = {}
        place = -1
        for index in range(len(self.gold)):
            if index in follows:
                place = follows[index]
            else:
                gaps.setdefault(place, deque()).append(index)
        return self._with_gaps(gaps)

    def _with_gaps(self, gaps: dict[int, deque[int]]) -> list[tuple[Unit, bool]]:
        """`gaps` holds the missing gold lines by the predicted line after which they belong."""
        found: list[tuple[Unit, bool]] = []
        gap = gaps.pop(-1, deque())
        stand_ins = Rule.LEFTOVERS_COUNT in self.method
        for unit in self.units:
            if unit.gold and unit.pred:
                found += [(Unit((index,), ()), False) for index in gap]
                found.append((unit, True))
                gap = gaps.pop(max(unit.pred), deque())
            elif unit.pred:
                found.append((Unit((gap.popleft(),), unit.pred) if gap and stand_ins else unit, False))
        return found + [(Unit((index,), ()), False) for index in gap]

    def _match(self) -> list[Unit]:
        if not self.gold or not self.pred:
            return []
        if len(self.gold) == len(self.pred) == 1 and Rule.LEFTOVERS_COUNT not in self.method:
            return [Unit((0,), (0,))]
        return (single_match if Rule.LINES_ONCE in self.method else quick_match)(self.gold, self.pred)

    def _leftovers(self) -> list[Unit]:
        rows, columns = unmatched(list(self._matched), self.gold, self.pred)
        if Rule.LEFTOVERS_COUNT in self.method or not columns:
            return [Unit((row,), ()) for row in rows] + [Unit((), (column,)) for column in columns]
        if not rows:
            return [Unit((), tuple(columns))]
        # As published: leftovers pair up however unlike they are, and surplus predicted lines vanish.
        distances = ned_matrix(
            [self.gold.codes[row] for row in rows], [self.pred.codes[at] for at in columns]
        )
        partner = {row: (columns[column],) for row, column in assign(distances)}
        return [Unit((index,), partner.get(row, ())) for row, index in enumerate(rows)]

    def _position(self, unit: Unit) -> tuple[int, int]:
        return min(unit.pred, default=len(self.pred)), min(unit.gold, default=len(self.gold))
