"""Which word a cross-reference means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from converters import character_styles
from dictionary.entry import Entry, Field

Target = tuple[int, int]
"""The index of an entry, and 0 for its headword or the number of its subentry."""

_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)
_NUMBERED = re.compile(r"(.*[^\d\s_])[ _]?(\d{1,3})(?: \d{1,2}[a-z]?)?", re.DOTALL)
_TIERS = {"lx": 0, "lc": 1, "se": 2, "va": 3}
_LONGEST = 200


def key(field: Field) -> str:
    return unicodedata.normalize("NFC", character_styles.plain(field))


def split_relation(field: Field) -> tuple[str, Field] | None:
    """Old files write `\\lf Syn = word`."""
    name, equals, word = field.value.partition("=")
    return (name.strip(), Field("lv", word.strip(), field.line)) if equals and word.strip() else None


class Index:
    """A form is looked for among headwords, then citation forms, subentries and variants."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._forms: dict[str, list[tuple[int, Target]]] = defaultdict(list)
        self._numbered: dict[tuple[str, str], list[Target]] = defaultdict(list)
        for index, entry in enumerate(entries):
            word, form = 0, ""
            for field in entry.fields:
                if field.marker in _TIERS:
                    word += field.marker == "se"
                    self._add(key(field), _TIERS[field.marker], (index, word))
                    form = key(field) if field.marker in ("lx", "se") else form
                elif field.marker == "hm" and field.value:
                    self._numbered[form, field.value].append((index, word))

    def resolve(self, field: Field) -> list[tuple[str, Sequence[Target]]]:
        """Each word that the field names, and what it may mean: one target, none or several."""
        text = key(field)
        whole = self._find(text)
        words = [] if whole else [word.strip() for word in re.split(r"[;,]", text) if word.strip()]
        return [(word, self._find(word)) for word in words] if words else [(text, whole)]

    def _add(self, form: str, tier: int, target: Target) -> None:
        """Only the best tier is kept, and two of a kind are enough to know that a form is ambiguous."""
        known = self._forms[form]
        if known and known[0][0] > tier:
            known.clear()
        if form and (not known or (len(known) < 2 and known[0][0] == tier and known[0][1] != target)):
            known.append((tier, target))

    def _find(self, text: str) -> Sequence[Target]:
        if known := self._forms.get(text):
            return [target for _, target in known]
        numbered = _NUMBERED.fullmatch(text.translate(_DIGITS)) if len(text) < _LONGEST else None
        return self._numbered.get((text[: numbered.end(1)], numbered[2]), ()) if numbered else ()
