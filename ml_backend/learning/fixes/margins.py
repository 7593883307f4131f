"""Page numbers, running heads and ornaments: lines at a page's edge that people always move or remove."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import regex

from ml_backend.learning.alignment import distance
from ml_backend.learning.fixes.evidence import Pair, Tally
from ml_backend.learning.styled_text import FOOTER, HEADER, StyledText

_DEPTH = 2
"""Lines at each end of a page that may be margin."""
_SHORT = 50
_NUMBER = regex.compile(r"\d+")
_REAL_WORD = regex.compile(r"[\p{L}\p{M}]{3}|\p{Lo}")


class Action(StrEnum):
    TO_HEADER = "move it to the header"
    TO_FOOTER = "move it to the footer"
    NUMBER_TO_HEADER = "keep only its number, in the header"
    NUMBER_TO_FOOTER = "keep only its number, in the footer"
    DROP = "leave it out"


class Move(NamedTuple):
    kind: str
    """Describes the lines it applies to."""
    action: Action


def apply(moves: Iterable[Move], styled: StyledText) -> tuple[StyledText, list[str]]:
    """The text with its margins put right, and the lines that lost more than ornament."""
    actions = {}
    kinds = list(_kinds(styled))
    for move in moves:
        for index, kind in kinds:
            if kind == move.kind and index not in actions:
                actions[index] = move.action
    lines = {index: styled.text[slice(*styled.lines[index])] for index in sorted(actions)}
    cut = [line for index, line in lines.items() if _loses_text(line, actions[index])]
    return _moved(styled, actions) if actions else styled, cut


def learn(pairs: Sequence[Pair]) -> dict[Move, Tally]:
    """For each kind of line the action that saves most typing, if it wins on pages besides its best one."""
    tallies: dict[Move, Tally] = defaultdict(Tally)
    for page, pair in enumerate(pairs):
        kinds = list(_kinds(pair.draft))
        gains = {index: _gains(pair, index) for index in {index for index, _ in kinds}}
        for index, kind in kinds:
            for action, gain in gains[index].items():
                if gain > 0:
                    tallies[Move(kind, action)].wins[page] += gain
                else:
                    tallies[Move(kind, action)].losses -= gain
    best: dict[str, Move] = {}
    for move in sorted(tallies, key=lambda move: -tallies[move].margin):
        if tallies[move].margin > 0:
            best.setdefault(move.kind, move)
    return {move: tallies[move] for move in best.values()}


def _loses_text(line: str, action: Action) -> bool:
    if action in (Action.TO_HEADER, Action.TO_FOOTER):
        return False
    return any(map(str.isalnum if action is Action.DROP else str.isalpha, line))


def _kinds(styled: StyledText) -> Iterator[tuple[int, str]]:
    last = len(styled.lines) - 1
    for index, (start, end) in enumerate(styled.lines):
        line, part = styled.text[start:end], styled.parts[start]
        if part in (HEADER, FOOTER) and min(index, last - index) <= _DEPTH:
            yield index, "A line of the header" if part == HEADER else "A line of the footer"
        if min(index, last - index) >= _DEPTH or len(line) > _SHORT:
            continue
        where = "top" if index <= last - index else "foot"
        if _REAL_WORD.search(line):
            yield index, f"The line “{_NUMBER.sub('0', line)}” (with any number) at the {where}"
        elif len(_NUMBER.findall(line)) == 1:
            yield index, f"A line at the {where} with a number and no word"
        else:
            yield index, f"A line at the {where} with neither a page number nor a word"


def _moved(styled: StyledText, actions: dict[int, Action]) -> StyledText:
    lines = []
    for index, (start, end) in enumerate(styled.lines):
        action, part = actions.get(index), styled.parts[start]
        if action in (Action.NUMBER_TO_HEADER, Action.NUMBER_TO_FOOTER):
            numbers = list(_NUMBER.finditer(styled.text, start, end))
            start, end = numbers[0].span() if len(numbers) == 1 else (start, end)
        if action in (Action.TO_HEADER, Action.NUMBER_TO_HEADER):
            part = HEADER
        elif action in (Action.TO_FOOTER, Action.NUMBER_TO_FOOTER):
            part = FOOTER
        if action is not Action.DROP:
            lines.append((start, end, part))
    return styled.rearranged(sorted(lines, key=lambda line: line[2]))


def _gains(pair: Pair, index: int) -> dict[Action, int]:
    """The characters that each action on one line saves."""
    # A correction from a plain text file has no header or footer, and says nothing about them.
    parted = any(pair.corrected.parts[start] in (HEADER, FOOTER) for start, _ in pair.corrected.lines)

    def written(styled: StyledText) -> str:
        if not parted:
            return styled.flat
        body = len(styled.parts) - len(styled.parts.lstrip(bytes([HEADER])))
        foot = len(styled.parts.rstrip(bytes([FOOTER])))
        return f"{styled.flat[:body]}\n{styled.flat[body:foot]}\n{styled.flat[foot:]}"

    truth = written(pair.corrected)
    before = distance(written(pair.draft), truth)
    return {
        action: before - distance(written(_moved(pair.draft, {index: action})), truth) for action in Action
    }
