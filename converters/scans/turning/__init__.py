"""Turning a scan that lies sideways or upside down. In doubt it stays as it is."""

from contextlib import suppress
from io import BytesIO

import numpy as np
import regex
from PIL import Image

from converters.scans.encoding import encode
from converters.scans.turning.judges import looks_upside_down, sure_letters
from converters.scans.turning.letters import turns_by_letters
from converters.scans.turning.samples import Array, Lines
from dictionary.scan import Scan

LONGEST_SIDE = 2000
"""Pixels. A larger scan is judged at a fraction of its size."""
FEWEST_RUNS = 3
CLEAR_DIRECTION = 1.5
"""Lines run one way for certain where they are this many times as long as the other way."""
SURELY_UPRIGHT = 0.2
"""Below this, by `looks_upside_down`, nothing else is asked."""
FEWEST_LETTERS, CLEAR_LEAD = 8, 3
"""A way up wins with so many sure letters, and so many times as many as any other."""
FEWEST_STOPS = 10
BATCHES = 3
"""The samples are read in so many parts, until one way up has won."""

_SQUARE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


def upright(scan: Scan) -> Scan:
    """The scan itself, unless it must be turned. Damage to its file is left for its reader to report."""
    if scan.text_layer:
        return scan
    with suppress(OSError, SyntaxError):
        if quarters := quarter_turns(_reduced(scan)):
            with Image.open(BytesIO(scan.data)) as image:
                turned = image.rotate(90 * quarters, expand=True)
            return Scan(scan.id, encode(turned, lossless=scan.suffix == ".png"), is_turned=True)
    return scan


def quarter_turns(grey: Array) -> int:
    """How many turns to the left set a page upright."""
    both = Lines.both_ways(grey)
    longest = max(lines.length for lines in both)
    ways = {
        quarters: lines
        for quarters, lines in enumerate(both)
        if len(lines.runs) >= FEWEST_RUNS and lines.length * CLEAR_DIRECTION > longest
    }
    if not ways or (list(ways) == [0] and _is_plainly_upright(ways[0])):
        return 0
    if (turns := turns_by_letters(both[0])) is not None:
        return turns
    read = {quarters + half: "" for quarters in ways for half in (0, 2)}
    for batch in range(BATCHES):
        for turns in read:
            if len(samples := ways[turns % 2].samples[batch::BATCHES]):
                read[turns] += sure_letters(np.rot90(samples, turns - turns % 2, axes=(1, 2)))
        # Chinese in upright columns is also read when it lies on its side, so there it is no evidence.
        counts = {turns: len(_SQUARE.sub("", text) if turns % 2 else text) for turns, text in read.items()}
        best, second, *_ = sorted(counts, key=counts.__getitem__, reverse=True)
        if counts[best] >= max(FEWEST_LETTERS, CLEAR_LEAD * counts[second]):
            return best
    if 0 in ways or any(len(read[turns]) - count >= FEWEST_LETTERS for turns, count in counts.items()):
        return 0
    # Hebrew's yod passes for a stop upside down, so only a page that lies sideways is turned by its stops.
    low, high = ways[1].stops
    turns = 1 if _leads(low, high) else 3 if _leads(high, low) else 0
    return turns if turns and counts[turns] + FEWEST_LETTERS >= counts[best] else 0


def _is_plainly_upright(lines: Lines) -> bool:
    """The quick test that most pages pass."""
    leaning = looks_upside_down(lines.samples)
    return leaning < SURELY_UPRIGHT or (leaning < 1 - SURELY_UPRIGHT and _leads(*lines.stops))


def _leads(stops: int, others: int) -> bool:
    return stops >= max(FEWEST_STOPS, CLEAR_LEAD * others)


def _reduced(scan: Scan) -> Array:
    with Image.open(BytesIO(scan.data)) as image:
        image.draft("L", (LONGEST_SIDE * image.width // (2 * max(image.size)) + 1,) * 2)
        grey = image.convert("L")
    return np.asarray(grey.reduce(-(-max(grey.size) // LONGEST_SIDE)))
