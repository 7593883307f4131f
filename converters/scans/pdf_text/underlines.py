"""Rules under letters. Under a letter or a digraph within a word, one is part of the spelling."""

import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import groupby

from converters.scans.pdf_text.clusters import Cluster
from converters.scans.pdf_text.painting import Patch, Rect
from converters.scans.pdf_text.spacing import Word
from dictionary.markup import Style

THICKEST = 1.6
"""In points."""
LOWEST = 0.42
"""In ems below the baseline."""
MOST_LETTERS = 3
"""A page that underlines more of a word than this uses underlining for something else, such as stems."""
MACRON_BELOW = "\u0331"


def apply_underlines(words: list[Word], patches: list[Patch]) -> None:
    boxes = (patch.box for patch in patches if not patch.is_white)
    rules = sorted((box for box in boxes if box.height < min(THICKEST, box.width)), key=lambda box: box.top)
    levels = [(rule.top + rule.bottom) / 2 for rule in rules]
    within: list[Word] = []
    for word in words if rules else ():
        y, size = word[0].y, word[0].pen.size
        near = rules[bisect_left(levels, y) : bisect_right(levels, y + LOWEST * size)]
        near = [rule for rule in near if rule.left < word[-1].right and word[0].left < rule.right]
        if near:
            word[:] = [letter for cluster in word for letter in _letters(cluster)]
        ruled = [_is_ruled(cluster, near) for cluster in word] if near else []
        runs = [
            [c for c, _ in run]
            for is_ruled, run in groupby(zip(word, ruled, strict=False), lambda p: p[1])
            if is_ruled
        ]
        if not runs:
            continue
        if _is_whole(word, ruled, near):
            _underline([c for c, is_ruled in zip(word, ruled, strict=True) if is_ruled or _descends(c)])
        else:
            within += runs
    if any(len(run) > MOST_LETTERS for run in within):
        _underline([cluster for run in within for cluster in run])
        return
    for cluster in (cluster for run in within for cluster in run if cluster.text[0].isalpha()):
        base, marks = (
            unicodedata.normalize("NFD", cluster.text)[:1],
            unicodedata.normalize("NFD", cluster.text)[1:],
        )
        cluster.text = base + MACRON_BELOW + (marks + MACRON_BELOW if marks.isalpha() else marks)


def _letters(cluster: Cluster) -> list[Cluster]:
    """Those of a ligature, of which a rule may lie under one."""
    if cluster.doubts or not (cluster.text.isascii() and cluster.text.isalpha()):
        return [cluster]
    step = (cluster.right - cluster.left) / len(cluster.text)
    return [
        replace(cluster, text=letter, left=cluster.left + at * step, right=cluster.left + (at + 1) * step)
        for at, letter in enumerate(cluster.text)
    ]


def _is_ruled(cluster: Cluster, rules: list[Rect]) -> bool:
    """Browsers break a rule at a descender, and leave little of it."""
    covered = sum(max(0, min(rule.right, cluster.right) - max(rule.left, cluster.left)) for rule in rules)
    return covered > (0.15 if _descends(cluster) else 0.5) * (cluster.right - cluster.left)


def _descends(cluster: Cluster) -> bool:
    return cluster.base.ink is not None and cluster.base.ink.bottom < -0.1


def _is_whole(word: Word, ruled: list[bool], rules: list[Rect]) -> bool:
    """A word of one letter is underlined as a word only where the rule runs on."""
    letters = [(c, is_ruled) for c, is_ruled in zip(word, ruled, strict=True) if c.text[0].isalpha()]
    if sum(is_ruled for _, is_ruled in letters) == 1 and len(letters) <= 2:
        return sum(rule.width for rule in rules) > 2 * word[0].pen.size
    return all(is_ruled or _descends(cluster) for cluster, is_ruled in letters)


def _underline(clusters: list[Cluster]) -> None:
    for cluster in clusters:
        cluster.style |= Style.UNDERLINE
