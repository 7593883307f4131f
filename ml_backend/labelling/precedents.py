"""What people made of each kind of guessed field. A few corrections say more of that than a CRF can learn."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from dictionary.span_ids import Mark
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.typography.by_rules import TRANSLATION_OF

_LEAST_UNLIKE, _ENOUGH_TO_LEARN = 3, 10
"""How many guesses in another type it takes to overrule one, if people treated them alike and if not."""
_LEAST_SHARE = 0.25
"""A kind counts from this share of the guesses in its type. A rarer one may be treated alike by chance."""
_MOST_CAPTION_TOKENS = 4
"""So many unlabelled tokens before a field may announce it."""


class Guessed(NamedTuple):
    """A field of the draft that the typography gave."""

    marker: str
    tokens: range
    look: str
    """The style, script and colour of its first word."""
    kinds: tuple[str, ...]
    """Ever narrower groups of guesses that it is in: by marker, then look, caption, content and place."""

    @property
    def kind_by_caption(self) -> str:
        """Its kind by marker, look and caption."""
        return self.kinds[2]


def guessed_fields(page: Sequence[Token], guesses: Sequence[Mark]) -> Iterator[Guessed]:
    """Describes each guessed field of a page by its tokens, its type and the kinds that it belongs to."""
    starts = [token.start for token in page]
    previous, behind, part = "", 0, ""
    for (start, end, marker), (*_, following) in pairwise([*guesses, (0, 0, "")]):
        first, last = bisect_left(starts, start), bisect_left(starts, end)
        if first == last:
            continue
        word = next((token for token in page[first:last] if token.is_word), page[first])
        part = marker if marker in ("lx", "se") else part
        caption = "".join(
            t.text.lower()
            for t in page[max(behind, first - _MOST_CAPTION_TOKENS) : first]
            if t.text not in ",;.)]"
        )
        holds = {
            token.text if token.is_sign else f"{token.style.value}{token.script}"
            for token in page[first:last]
            if token.text not in ",;.-’'"
        }
        look, kinds = f"{word.style.value}{word.script}{word.type.colour}", [marker]
        for trait in (look, caption, sorted(holds), (previous, following, part)):
            kinds.append(f"{kinds[-1]}|{trait}")
        yield Guessed(marker, range(first, last), look, tuple(kinds))
        previous, behind = marker, last


@dataclass
class Precedents:
    """Counts which marker people gave each kind of guessed field."""

    _outcomes: dict[str, Counter[str | None]] = field(default_factory=lambda: defaultdict(Counter))
    """By kind."""
    _looks: dict[str | None, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """Of the fields that people gave each marker."""

    def add(self, guessed: Guessed, outcome: str | None) -> None:
        """Counts a guess. `outcome` is the marker that people gave it; None if they moved its edges."""
        for kind in guessed.kinds:
            self._outcomes[kind][outcome] += 1
        self._looks[outcome][guessed.look] += 1

    def marker(self, guessed: Guessed) -> str | None:
        """What people made of all the guesses most like this one; None if they did not treat them alike."""
        marker = self._outcome(guessed)
        looks = self._looks.get(marker) or Counter()
        is_known = any(guessed.look in one for one in self._looks.values())
        # People give that marker to fields in another type, and this type to other fields.
        return None if is_known and not looks[guessed.look] and looks.total() >= _ENOUGH_TO_LEARN else marker

    def _outcome(self, guessed: Guessed) -> str | None:
        general, *typed = (self._outcomes.get(kind) or Counter() for kind in guessed.kinds)
        if not typed[0] and general.total() < (_LEAST_UNLIKE if len(general) == 1 else _ENOUGH_TO_LEARN):
            return self._in_language(guessed.marker)
        least = _LEAST_SHARE * typed[0].total()
        agreed = (one for one in (typed if typed[0] else [general]) if len(one) == 1 and one.total() >= least)
        return next(iter(next(agreed, [None])))

    def _in_language(self, marker: str) -> str:
        """A translation's marker in the language that people gave the meanings."""
        meanings = [given for given, _ in self._outcomes.get("ge", Counter()).most_common() if given]
        return TRANSLATION_OF.get(meanings[0], marker) if marker == "xe" and meanings else marker
