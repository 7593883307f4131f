"""Rules under letters. Under a letter or a digraph within a word, one is part of the spelling."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import replace
from itertools import groupby

import regex

from converters.scans.pdf_text.clusters import Cluster
from converters.scans.pdf_text.painting import Patch, Rect
from converters.scans.pdf_text.spacing import Word
from dictionary.markup import Style

THICKEST = 1.6
"""In points."""
LOWEST = 0.42
"""In ems below the baseline."""
UNDER_A_DESCENDER = 0.25
"""TeX puts a rule lower under a descender: by at most this."""
OVERHANG = 0.45
"""In ems. An underline reaches no further beyond its words."""
MOST_LETTERS = 3
MOST_STEMS = 0.2
"""A page with a larger share of longer rules within words uses them for something else, such as stems."""
MACRON_BELOW = "\u0331"

_NO_MACRON = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")


def apply_underlines(words: list[Word], patches: list[Patch]) -> None:
    """Gives ruled letters the underline style or, within a word, a macron below."""
    within: list[Word] = []
    for word, near in _with_rules(words, patches):
        word[:] = [letter for cluster in word for letter in _letters(cluster)]
        ruled = [_is_ruled(cluster, near) for cluster in word]
        runs = [
            [c for c, _ in run]
            for is_ruled, run in groupby(zip(word, ruled, strict=False), lambda p: p[1])
            if is_ruled
        ]
        if not runs:
            continue
        if _is_whole(word, ruled, near):
            _underline([c for c, is_ruled in zip(word, ruled, strict=True) if is_ruled or _descends(c)])
        elif any(_overhangs(rule, word) for rule in near):
            _underline([cluster for run in runs for cluster in run])
        else:
            within += runs
    has_stems = sum(len(run) > MOST_LETTERS for run in within) > MOST_STEMS * len(within)
    for run in within:
        if has_stems or len(run) > MOST_LETTERS or any(_NO_MACRON.match(cluster.text) for cluster in run):
            _underline(run)
        else:
            _add_macrons(run)


def _with_rules(words: list[Word], patches: list[Patch]) -> list[tuple[Word, list[Rect]]]:
    """Each word that has a rule under it, with those rules. A table's rules do not count."""
    boxes = (patch.box for patch in patches if not patch.is_white)
    rules = sorted((box for box in boxes if box.height < min(THICKEST, box.width)), key=lambda box: box.top)
    levels = [(rule.top + rule.bottom) / 2 for rule in rules]
    found: list[list[Rect]] = []
    over: dict[Rect, list[Cluster]] = defaultdict(list)
    for word in words if rules else ():
        y, size = word[0].y, word[0].pen.size
        depth = max(-cluster.base.ink.bottom if cluster.base.ink else 0 for cluster in word)
        lowest = y + max(LOWEST, depth + UNDER_A_DESCENDER) * size
        near = rules[bisect_left(levels, y) : bisect_right(levels, lowest)]
        found.append([rule for rule in near if rule.left < word[-1].right and word[0].left < rule.right])
        for rule in found[-1]:
            over[rule] += word
    kept = {rule for rule, letters in over.items() if not _overhangs(rule, letters)}
    own = ([rule for rule in near if rule in kept] for near in found)
    return [(word, near) for word, near in zip(words, own, strict=False) if near]


def _overhangs(rule: Rect, letters: list[Cluster]) -> bool:
    left, right = min(each.left for each in letters), max(each.right for each in letters)
    return max(left - rule.left, rule.right - right) > OVERHANG * letters[0].pen.size


def _add_macrons(run: list[Cluster]) -> None:
    for cluster in run:
        if cluster.text[0].isalpha():
            base, *rest = list(unicodedata.normalize("NFD", cluster.text))
            marks = "".join(rest)
            cluster.text = base + MACRON_BELOW + (marks + MACRON_BELOW if marks.isalpha() else marks)


def _letters(cluster: Cluster) -> list[Cluster]:
    """Cuts a ligature into its letters, since a rule may lie under one of them."""
    if cluster.doubts or not (cluster.text.isascii() and cluster.text.isalpha()):
        return [cluster]
    step = (cluster.right - cluster.left) / len(cluster.text)
    return [
        replace(cluster, text=letter, left=cluster.left + at * step, right=cluster.left + (at + 1) * step)
        for at, letter in enumerate(cluster.text)
    ]


def _is_ruled(cluster: Cluster, rules: list[Rect]) -> bool:
    """Whether rules lie under a letter. Browsers break a rule at a descender, and leave little of it."""
    covered = sum(max(0, min(rule.right, cluster.right) - max(rule.left, cluster.left)) for rule in rules)
    return covered > (0.15 if _descends(cluster) else 0.5) * (cluster.right - cluster.left)


def _descends(cluster: Cluster) -> bool:
    return cluster.base.ink is not None and cluster.base.ink.bottom < -0.1


def _is_whole(word: Word, ruled: list[bool], rules: list[Rect]) -> bool:
    """Whether a word is underlined as a whole.

    A word of one letter is underlined as a word only where the rule runs on.
    """
    letters = [(c, is_ruled) for c, is_ruled in zip(word, ruled, strict=True) if c.text[0].isalpha()]
    if sum(is_ruled for _, is_ruled in letters) == 1 and len(letters) <= 2:
        return sum(rule.width for rule in rules) > 2 * word[0].pen.size
    return all(is_ruled or _descends(cluster) for cluster, is_ruled in letters)


def _underline(clusters: list[Cluster]) -> None:
    for cluster in clusters:
        cluster.style |= Style.UNDERLINE
