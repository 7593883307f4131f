"""The published alignment and matching, written plainly and slowly, to check the fast code against."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import cache

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.optimize import linear_sum_assignment

from evaluation.clusters import Coder

CODER = Coder(current=False)


def clean(line):
    line = unicodedata.normalize("NFC", re.sub(r"</?[A-Za-z][A-Za-z0-9]*>", "", line))
    return re.sub(r" ([,.:;!?'\"()\[\]])", r"\1", " ".join(line.split()))


def ned(a, b):
    a, b = CODER.code(a), CODER.code(b)
    return Levenshtein.distance(a, b) / max(len(a), len(b), 1)


@cache
def within(piece, host):
    starts = range(len(host) - len(piece) + 1) if piece else []
    return min((ned(piece, host[start : start + len(piece)]) for start in starts), default=9)


def grow(line, pred, start, free):
    run = [start]
    while (after := run[-1] + 1) in free and len(run) < 160:
        joined = " ".join(pred[start:after])
        if ned(f"{joined} {pred[after]}", line) > ned(joined, line):
            break
        if any(within(pred[index], line) > 0.6 for index in run) or within(pred[after], line) >= 0.6:
            break
        run.append(after)
        if len(f"{joined} {pred[after]}") > len(line):
            break
    return tuple(run), ned(" ".join(pred[index] for index in run), line)


def winning_runs(proposals):
    groups = []
    for run, cost in sorted(proposals, key=lambda proposal: proposal[0][0]):
        if not groups or not any(set(run) & set(other) for other, _ in groups[-1]):
            groups.append([])
        groups[-1].append((run, cost))
    for group in groups:
        sets = []
        for run, cost in group:
            takers = [one for one in sets if run in one or not any(set(run) & set(other) for other in one)]
            for one in takers:
                one[run] = min(cost, one.get(run, cost))
            if not takers:
                sets.append({run: cost})
        yield from min(sets, key=lambda one: sum(one.values()) / len(one))


def matched_units(gold_text, pred_text):
    """Steps 1 to 5, as a set of (gold lines, predicted lines)."""
    gold, pred = ([clean(line) for line in text.splitlines()] for text in (gold_text, pred_text))
    free = [index for index, line in enumerate(pred) if all(ned(line, other) >= 0.25 for other in gold)]
    proposals = [
        min((grow(line, pred, start, free) for start in free), key=lambda proposal: proposal[1])
        for line in gold
        if free and all(ned(line, other) >= 0.25 for other in pred)
    ]
    runs = list(winning_runs(proposals))
    columns = sorted(runs + [(index,) for index in range(len(pred)) if not any(index in run for run in runs)])
    costs = np.array(
        [[ned(line, " ".join(pred[index] for index in run)) for run in columns] for line in gold]
    )
    pairs = zip(*linear_sum_assignment(costs), strict=True)
    units = {columns[column]: [int(row)] for row, column in pairs if costs[row, column] <= 0.7}
    for row in sorted(set(range(len(gold))) - {rows[0] for rows in units.values()}):
        host = next((index for index, line in enumerate(pred) if within(gold[row], line) < 0.4), None)
        if host is not None:
            units.setdefault((host,), []).append(row)
    return {(tuple(sorted(rows)), run) for run, rows in units.items()}


def greedy_pairs(gold, pred, threshold):
    ranked = sorted(
        (-SequenceMatcher(None, one, other).ratio(), row, column)
        for row, one in enumerate(gold)
        for column, other in enumerate(pred)
    )
    pairs = {}
    for loss, row, column in ranked:
        if -loss >= threshold and row not in pairs and column not in pairs.values():
            pairs[row] = column
    return sorted(pairs.items())
