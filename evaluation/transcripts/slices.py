"""The published test of whether one line lies within another."""

from itertools import accumulate

import numpy as np
import regex
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from evaluation.clusters import Coder, fold
from evaluation.matching import common_matrix, lengths

# Cutting into a row of flags or a joined emoji can regroup it in any way.
_REGROUPS = regex.compile(r"\p{GCB=Regional_Indicator}|\u200d\p{Extended_Pictographic}")


class Host:
    """A line whose slices are wanted. A slice is cut by code points, and only then folded and clustered."""

    def __init__(self, text: str, coder: Coder) -> None:
        self.text, self.code, self.coder = text, coder.code(text), coder
        self.regroups = bool(_REGROUPS.search(self.text))
        folded = fold(self.text)
        self.plain = len(self.text) == len(folded) == len(self.code)
        self.stride = 1
        """The most edits that moving one end of a slice by a code point can make."""
        if not self.plain:
            self._cut_clusters(folded)

    def holds(self, text: str, code: str, limit: float, *, inclusive: bool = False) -> bool:
        """Whether a slice as long as `text` has a normalised edit distance from it below `limit`."""
        size, start = len(text), 0
        if not size:
            return False
        if text in self.text:
            return True
        pace = 2 * self.stride + limit * (2 * self.stride - 1)
        while start + size <= len(self.text):
            piece = self.code[start : start + size] if self.plain else self._slice(start, start + size)
            distance, longer = Levenshtein.distance(code, piece), max(len(code), len(piece))
            if distance / longer < limit or (inclusive and distance / longer == limit):
                return True
            # The slices close to a bad one cannot be good.
            start += int((distance - limit * longer) / pace - 1e-9) + 1
        return False

    def _cut_clusters(self, folded: str) -> None:
        """For each offset: the whole clusters on either side, and the two parts of a cluster it cuts."""
        code = self.coder.code
        cuts: list[tuple[int, int, str, str]] = []
        for index, cluster in enumerate(self.coder.clusters(self.code)):
            cuts.append((index, index, "", ""))
            for at in range(1, len(cluster)):
                cuts.append((index, index + 1, code(cluster[:at]), code(cluster[at:])))
        cuts.append((len(self.code), len(self.code), "", ""))
        self.stride = len(self.text) if self.regroups else 1 + self.coder.current
        if len(folded) != len(self.text):
            widths = [len(fold(character)) for character in self.text]
            cuts = [cuts[at] for at in accumulate(widths, initial=0)]
            self.stride *= max(widths)
        self.cuts = cuts

    def _slice(self, start: int, end: int) -> str:
        _, first, _, head = self.cuts[start]
        last, _, tail, _ = self.cuts[end]
        if first > last or self.regroups:
            return self.coder.code(self.text[start:end])
        return head + self.code[first:last] + tail


class Containment:
    """Which texts lie within which others."""

    def __init__(self, coder: Coder) -> None:
        self._coder = coder
        self._hosts: dict[str, Host] = {}
        self._answers: dict[tuple[str, str, float, bool], bool] = {}

    def possible(self, pieces: list[str], hosts: list[str], limit: float) -> NDArray[np.bool_]:
        """A row per piece and a column per host, false where they have too little in common."""
        codes, host_codes = self._coder.code_lines(pieces), self._coder.code_lines(hosts)
        common = common_matrix(codes, host_codes) + list(map(self._edges, hosts, host_codes))
        sizes = lengths(pieces)[:, None]
        enough = common >= (1 - limit) * lengths(codes)[:, None] - 1e-9
        possible: NDArray[np.bool_] = enough & (sizes > 0) & (sizes <= lengths(hosts))
        return possible

    def within(self, piece: str, host: str, limit: float, *, inclusive: bool = False) -> bool:
        key = piece, host, limit, inclusive
        if key not in self._answers:
            if host not in self._hosts:
                self._hosts[host] = Host(host, self._coder)
            self._answers[key] = self._hosts[host].holds(
                piece, self._coder.code(piece), limit, inclusive=inclusive
            )
        return self._answers[key]

    def _edges(self, host: str, code: str) -> int:
        """A slice may begin and end with part of a cluster, which can match although the whole does not."""
        if len(code) == len(fold(host)):
            return 0
        return len(host) if _REGROUPS.search(host) else 2 + self._coder.current
