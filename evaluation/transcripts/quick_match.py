"""The published matching of lines, "quick match", with every tie and quirk."""

from collections.abc import Iterator

from evaluation.matching import assign, ned_matrix, others
from evaluation.transcripts.lines import MATCH, Lines, Unit
from evaluation.transcripts.proposals import Proposal, proposals
from evaluation.transcripts.slices import Containment

_MERGED = 0.4
_LARGE = 1_000_000
"""From so many lines times characters on, searching in windows repays cutting them."""


def quick_match(gold: Lines, pred: Lines) -> list[Unit]:
    """The units that have both sides. A predicted line may be in two of them."""
    distances = ned_matrix(gold.codes, pred.codes)
    runs = {run.start: run for run in _winners(proposals(gold, pred, distances)) if len(run) > 1}
    inner = {index for run in runs.values() for index in run[1:]}
    columns = others(len(pred), inner)
    if runs:
        distances[:, list(runs)] = ned_matrix(
            gold.codes, [pred.coder.code(pred.joined(run)) for run in runs.values()]
        )
        distances = distances[:, columns]
    matched = {
        tuple(runs.get(columns[column], [columns[column]])): [row]
        for row, column in assign(distances)
        if distances[row, column] <= MATCH
    }
    for line, host in _hosts(gold, others(len(gold), (rows[0] for rows in matched.values())), pred):
        matched.setdefault((host,), []).append(line)
    return [Unit(tuple(sorted(rows)), lines) for lines, rows in matched.items()]


def _winners(proposed: list[Proposal]) -> list[range]:
    """Of each group of overlapping proposals, the set of disjoint ones with the least mean cost."""
    groups: list[list[dict[range, float]]] = []
    end = 0
    for run, cost in sorted(proposed, key=lambda proposal: proposal[0].start):
        if run.start >= end:
            groups.append([])
        end = max(end, run.stop)
        taken = False
        for chosen in groups[-1]:
            if run in chosen or all(other.stop <= run.start for other in chosen):
                chosen[run] = min(cost, chosen.get(run, cost))
                taken = True
        if not taken:
            groups[-1].append({run: cost})
    return [
        run for sets in groups for run in min(sets, key=lambda chosen: sum(chosen.values()) / len(chosen))
    ]


def _hosts(gold: Lines, unmatched: list[int], pred: Lines) -> Iterator[tuple[int, int]]:
    """For each unmatched gold line, the first predicted line that holds it, used or not."""
    containment = Containment(gold.coder)
    large = len(unmatched) * sum(map(len, pred.texts)) > _LARGE
    for reach, lines in gold.by_length(unmatched).items() if large or not unmatched else [(None, unmatched)]:
        first: dict[str, int] = {}
        for index, text in enumerate(pred.texts):
            for window in _windows(text, reach):
                first.setdefault(window, index)
        windows = list(first)
        possible = containment.possible([gold.texts[line] for line in lines], windows, _MERGED)
        for line, row in zip(lines, possible, strict=True):
            likely = (windows[column] for column in row.nonzero()[0])
            if host := next(
                (one for one in likely if containment.within(gold.texts[line], one, _MERGED)), ""
            ):
                yield line, first[host]


def _windows(text: str, reach: int | None) -> list[str]:
    """Overlapping parts that between them hold every slice up to `reach` long. Short ones rule out more."""
    if reach is None:
        return [text]
    step = max(1, reach // 2)
    return [text[start : start + reach + step] for start in range(0, max(1, len(text) - reach), step)]
