"""Which word a cross-reference means."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from converters import character_styles
from dictionary.entry import Entry, Field

Target = tuple[int, int]
"""The index of an entry, and 0 for its headword or the number of its subentry."""

_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "0123456789" * 2)
_NUMBERED = re.compile(r"(.*[^\d\s_])[ _]?(\d{1,3})( \d{1,2}[a-z]?)?", re.DOTALL)
_TIERS = {"lx": 0, "lc": 1, "se": 2, "va": 3}
_MAX_NUMBERED_CHARACTERS = 200


def key(field: Field) -> str:
    """The text by which a form is matched: NFC, without style codes."""
    return unicodedata.normalize("NFC", character_styles.plain(field))


def split_relation(field: Field) -> tuple[str, Field] | None:
    """The name and the word of an `\\lf Syn = word`, as old files write it; None for any other."""
    name, equals, word = field.value.partition("=")
    return (name.strip(), Field("lv", word.strip(), field.line)) if equals and word.strip() else None


def names_sense(field: Field) -> bool:
    """Whether a reference ends in a homograph number and then a sense number, as `aba2 1` does."""
    numbered = _numbered(key(field))
    return bool(numbered and numbered[3])


def _numbered(text: str) -> re.Match[str] | None:
    return _NUMBERED.fullmatch(text.translate(_DIGITS)) if len(text) < _MAX_NUMBERED_CHARACTERS else None


class Index:
    """Finds the word that a reference means.

    A form is looked for among headwords, then citation forms, subentries and variants.
    """

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._forms: dict[str, list[tuple[int, Target]]] = defaultdict(list)
        self._numbered: dict[tuple[str, str], list[Target]] = defaultdict(list)
        self._headwords: dict[str, list[int]] = defaultdict(list)
        has_roots = any(field.marker == "rt" for entry in entries for field in entry.fields)
        for index, entry in enumerate(entries):
            if has_roots:
                self._headwords[key(entry.fields[0])].append(index)
            word, form = 0, ""
            for field in entry.fields:
                if field.marker in _TIERS:
                    word += field.marker == "se"
                    self._add(key(field), _TIERS[field.marker], (index, word))
                    form = key(field) if field.marker in ("lx", "se") else form
                elif field.marker == "hm" and field.value:
                    self._numbered[form, field.value].append((index, word))

    def resolve(self, field: Field, entry: int) -> list[tuple[str, Sequence[Target]]]:
        """Each word that a field of the entry at this index names, with one target, none or several.

        A root comes before its derivatives, so `\\rt` means the last such headword before it.
        """
        text = key(field)
        if field.marker == "rt" and (before := bisect_left(roots := self._headwords.get(text, ()), entry)):
            return [(text, [(roots[before - 1], 0)])]
        whole = self._find(text)
        words = [] if whole else [word.strip() for word in re.split(r"[;,]", text) if word.strip()]
        return [(word, self._find(word)) for word in words] if words else [(text, whole)]

    def _add(self, form: str, tier: int, target: Target) -> None:
        """Note a form in its best tier. Two targets are enough to know that it is ambiguous."""
        known = self._forms[form]
        if known and known[0][0] > tier:
            known.clear()
        if form and (not known or (len(known) < 2 and known[0][0] == tier and known[0][1] != target)):
            known.append((tier, target))

    def _find(self, text: str) -> Sequence[Target]:
        if known := self._forms.get(text):
            return [target for _, target in known]
        numbered = _numbered(text)
        return self._numbered.get((text[: numbered.end(1)], numbered[2]), ()) if numbered else ()
