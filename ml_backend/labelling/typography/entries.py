"""Which lines start an entry.

Each line gets a score, in rough log odds, from what any reader sees: its indent, the sign and the type that
it opens with, the end of the line above, and alphabetical order. No one cue is needed. What an indent, a sign
or a type means differs from book to book, so each is judged by the page's clear cases.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import fmean
from typing import NamedTuple

from dictionary import looks
from dictionary.entry_starts import deciding_rule
from dictionary.rules import EntryRule
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.typography import order
from ml_backend.labelling.typography.lines import Line, scored_lines
from ml_backend.labelling.typography.words import is_bullet

_LIKELY, _ENOUGH, _CLEAR = 1.5, 3.0, 4.0
"""Scores: worth comparing alphabetically; an entry; an entry beyond doubt."""
_INDENT_WEIGHT, _OWN_TYPE_WEIGHT, _TYPE_WEIGHT, _SIGN_WEIGHT = 6.0, 4.0, 2.5, 2.0
_LABEL_WEIGHT = 1.0
_LEAST_INDENT_GAIN = 2.0
"""By how much the lines with one indent must outscore the others, on average, for it to mark entries."""
_LEAST_CASES = 3
_USUAL_SHARE, _NEARLY_ALL = 0.8, 0.9
_LEAST_COLUMN_LINES = 20
_BULLETS_PER_SORTED_LINE = 6
_PLAIN_LINES_PER_SIGN = 3
"""A sign other than a bullet marks entries if it opens one likely line for so many that have no sign."""

_TRAITS: tuple[Callable[[Token], Hashable], ...] = (
    lambda word: word.bold,
    lambda word: looks.CAPITALS in word.look,
    lambda word: word.type.colour,
    lambda word: word.type.font and (word.type.font, round(word.type.size)),
)
"""Each gives something false for a word that lacks it."""


class Start(NamedTuple):
    first: int
    """The index of the entry's first token."""
    word: int
    """The index of the first word of its headword."""
    rule: EntryRule | None


def entry_starts(page: Sequence[Token], rules: Sequence[EntryRule]) -> list[Start]:
    """The lines that start an entry or, by a rule, a subentry. Where a rule fits a line, it decides."""
    all_lines = scored_lines(page, {rule.sign for rule in rules})
    lines = [line for line in all_lines if line.head is not None]
    own_types = list(_in_own_type(page, lines))
    _weigh_order(lines, own_types)
    for line in max(own_types, key=len, default=[]):
        line.score += _OWN_TYPE_WEIGHT * (not line.sign)
    by_indent = _indent_scores(all_lines)
    _weigh_signs(lines)
    for line in lines:
        line.score += by_indent.get(line.first, 0.0)
    _weigh_type(lines)
    _weigh_labels(lines)
    _drop_intruders([line for line in lines if line.score >= _ENOUGH])
    starts = []
    for line in lines:
        rule = _rule_for(line, rules, continues=line.runs_on or by_indent.get(line.first, 0.0) < 0)
        if rule.starts != "nothing" if rule else line.score >= _ENOUGH:
            starts.append(Start(line.first, line.first + (line.head or 0), rule))
    return starts


def _rule_for(line: Line, rules: Sequence[EntryRule], *, continues: bool) -> EntryRule | None:
    """The rule for a line. One for a type alone passes over a line that visibly continues an entry."""
    before = "".join(token.text for token in line.tokens[: line.head])
    rule = deciding_rule(rules, before, line.word.look | line.indent)
    by_type_alone = rule and not rule.sign and rule.starts != "nothing" and line.indent.isdisjoint(rule.look)
    return None if by_type_alone and continues else rule


def _in_own_type(page: Sequence[Token], lines: list[Line]) -> Iterator[list[Line]]:
    """For each type that hardly ever begins in mid-line, the lines that it opens, if they are sorted."""
    words, by_word = [token for token in page if token.is_word], {line.word.start: line for line in lines}
    for trait in _TRAITS:
        runs: dict[Hashable, list[Token]] = defaultdict(list)
        for (before, _), (value, word) in pairwise([(None, None), *((trait(word), word) for word in words)]):
            if value and word and value != before:
                runs[value].append(word)
        for firsts in runs.values():
            opened = [by_word[word.start] for word in firsts if word.start in by_word]
            is_own = len(opened) >= max(_LEAST_CASES, _USUAL_SHARE * len(firsts))
            if is_own and order.is_sorted([line.key for line in opened]):
                yield opened


def _weigh_order(lines: list[Line], own_types: list[list[Line]]) -> None:
    """Score each line by its place among whichever kind of line is most clearly sorted."""
    likely = [line for line in lines if (line.score >= _LIKELY and not line.sign) or line.word.bold]
    kinds = [
        [line for line in lines if line.word.bold],
        [line for line in lines if line.has_entry_sign],
        [line for line in lines if line.has_label and not line.sign],
    ]
    kinds = [kind for kind in (*kinds, *own_types) if len(kind) >= _LEAST_CASES]
    best = max(kinds, key=_sortedness, default=likely)
    best = best if 2 * _sortedness(best) >= _sortedness(likely) else likely
    chosen = {line.first for line in best}
    indices = [index for index, line in enumerate(lines) if line.first in chosen]
    for line, score in zip(lines, order.scores([line.key for line in lines], indices), strict=True):
        line.score += score


def _sortedness(lines: list[Line]) -> int:
    """By how many the lines that are in order outnumber the others."""
    return 2 * order.in_order([line.key for line in lines]) - len(lines)


def _indent_scores(lines: list[Line]) -> dict[int, float]:
    """The score of each line's indent, by the index of its first token.

    It is empty unless the page sets first lines off by a hanging or a first-line indent. That shows in
    continued lines having one indent, and in the likelier starts having the other.
    """
    known = [line for line in lines if line.indent]
    unmeasured = _without_margin(known)
    groups: dict[looks.Look, list[Line]] = defaultdict(list)
    for line in known:
        if line.first not in unmeasured:
            groups[line.indent].append(line)
    if len(groups) < 2:
        return {}
    by_order = _by_order(list(groups.values()))
    inner, outer = by_order or sorted(groups.values(), key=_mean_score)
    runs_on = [sum(line.runs_on for line in group) / len(group) for group in (inner, outer)]
    clear = [[line for line in group if line.score >= _ENOUGH] for group in (inner, outer)]
    if any(not line.sign for group in clear for line in group):
        clear = [[line for line in group if not line.sign] for group in clear]
    is_likelier = _mean_score(outer) - _mean_score(inner) >= _LEAST_INDENT_GAIN
    is_doubtful = len(clear[0]) > len(clear[1]) or runs_on[1] > max(runs_on[0], 1 - _USUAL_SHARE)
    if not by_order and (is_doubtful or not is_likelier):
        return {}
    # A line that is only slightly indented, in a table whose cells wrap far to the right, is neither.
    first, later = (fmean(line.depth for line in group) for group in (outer, inner))
    continued = (line for line in known if abs(line.depth - later) <= abs(line.depth - first))
    scores = {line.first: -_INDENT_WEIGHT for line in continued}
    for line in outer:
        # Indent and order together outweigh italics, or a semicolon above.
        scores[line.first] = _INDENT_WEIGHT - (min(line.score, 0.0) if by_order and not line.is_inside else 0)
    return scores


def _by_order(groups: list[list[Line]]) -> list[list[Line]]:
    """The lines with either indent, if those with the second are clearly sorted and the others are not."""
    shares = [order.in_order([line.key for line in group]) / len(group) for group in groups]
    (low, inner), (high, outer) = sorted(zip(shares, groups, strict=True), key=lambda pair: pair[0])
    is_clear = high >= _NEARLY_ALL and 2 * low <= high and len(outer) >= 2 * _LEAST_CASES
    return [inner, outer] if is_clear else []


def _mean_score(lines: list[Line]) -> float:
    return fmean(line.score for line in lines)


def _without_margin(lines: list[Line]) -> set[int]:
    """The lines of a column that one hanging entry fills, so that its indent is taken for the margin."""
    found: set[int] = set()
    if any(line.runs_on and looks.INDENTED in line.indent for line in lines):
        for indent, group in groupby(lines, key=lambda line: line.indent):
            stretch = list(group)
            is_prose = sum(line.runs_on for line in stretch) > _LEAST_CASES
            if looks.AT_MARGIN in indent and len(stretch) > _LEAST_COLUMN_LINES and is_prose:
                found.update(line.first for line in stretch)
    return found


def _weigh_signs(lines: list[Line]) -> None:
    """Scores lines by the sign that they open with.

    A sign that opens most of the likely lines marks entries. Any other counts against a line.
    """
    likely = [line for line in lines if line.score >= _ENOUGH]
    signed = Counter(line.sign for line in likely if line.has_entry_sign)
    plain = [line for line in likely if not line.sign]
    # Bullets more often mark examples and subentries, of which there may be many.
    least_bullets = max(len(plain), _BULLETS_PER_SORTED_LINE * order.in_order([line.key for line in plain]))
    least_signs = len(plain) / _PLAIN_LINES_PER_SIGN
    recurring = any(
        count >= max(_LEAST_CASES, least_bullets if is_bullet(sign[0]) or sign[0] in "+—–" else least_signs)
        for sign, count in signed.items()
    )
    for line in lines:
        if recurring and line.has_entry_sign:
            line.score += _SIGN_WEIGHT
        elif recurring:
            line.score -= _SIGN_WEIGHT if line.sign else _SIGN_WEIGHT / 2
        elif line.sign:
            line.score -= _INDENT_WEIGHT


def _weigh_type(lines: list[Line]) -> None:
    """Scores lines by their type.

    Where nearly all clear cases share a type that other lines lack, a line needs it.
    """
    clear = [line for line in lines if line.score >= _CLEAR]
    others = [line for line in lines if line.score < _LIKELY]
    bold_counts = 2 * sum(line.word.bold for line in clear) >= len(clear) or len(clear) < _LEAST_CASES
    changes = [_TYPE_WEIGHT * (line.word.bold and bold_counts) for line in lines]
    for trait in _TRAITS:
        [(usual, count)] = Counter(trait(line.word) for line in clear).most_common(1) or [(None, 0)]
        elsewhere = sum(trait(line.word) == usual for line in others)
        if usual and count >= _NEARLY_ALL * len(clear) and 2 * elsewhere <= len(others):
            for index, line in enumerate(lines):
                has_it = trait(line.word) == usual
                changes[index] += float(not line.word.bold) if has_it else -2 * _TYPE_WEIGHT
    for line, change in zip(lines, changes, strict=True):
        line.score += change


def _weigh_labels(lines: list[Line]) -> None:
    """Where the lines that have a label after their first word are sorted, that label counts for more."""
    labelled = [line for line in lines if line.has_label and not line.sign and not line.runs_on]
    if len(labelled) >= _LEAST_CASES and order.is_sorted([line.key for line in labelled]):
        for line in labelled:
            line.score += _LABEL_WEIGHT


def _drop_intruders(starts: list[Line]) -> None:
    """Lowers the score of each line that breaks the order of the entries around it."""
    for index in order.intruders([line.key for line in starts]):
        starts[index].score -= _INDENT_WEIGHT * (not starts[index].has_entry_sign)
