"""What was learned, in words that an admin can read, with ids by which to switch it off."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from dictionary.scripts import script_name
from ml_backend.learning.alignment import differences, letter_edits
from ml_backend.learning.fixes.contexts import DIGIT, EDGE, MARK, SMALL, Fix, Side
from ml_backend.learning.fixes.evidence import Tally
from ml_backend.learning.fixes.glyphs import GlyphFixes
from ml_backend.learning.fixes.margins import Move
from ml_backend.learning.fixes.spelling import Confusion, Speller
from ml_backend.learning.overrides import Overrides, OwnRule, Rule
from ml_backend.learning.readers import ReaderModel
from ml_backend.learning.styled_text import in_word, is_mark

_WHOLE_WORD = "as a whole word"
_RARE = "rare"
_BY_SPELLING = "where the book's spelling calls for it"
_MOST_CONTEXTS = 4
_KINDS = {MARK: "a mark", DIGIT: "a digit", EDGE: "a space or punctuation", SMALL: "a small letter", "": ""}


class _Part(NamedTuple):
    """One reader's share in a rule."""

    reader: str
    where: str
    tally: Tally


class Rulebook:
    """Describes the learned rules, and applies the admin's overrides to them.

    All fixes of one confusion share an id, so that it stays off as its surroundings are learned anew.
    """

    def __init__(self, overrides: Overrides) -> None:
        self._overrides = overrides
        self._off = {rule_id.strip().lower() for rule_id in overrides.off}
        self.own = [rule for rule in overrides.rules if _own_id(rule) not in self._off]
        """The admin's rules that are on."""

    def allows(self, confusion: Sequence[object]) -> bool:
        return _id(*confusion[:2]) not in self._off

    def switched_off(self, reader: ReaderModel) -> list[Move | Fix]:
        return [
            *(move for move in reader.moves if not self.allows(move)),
            *(fix for fix in reader.letters if not self.allows(fix)),
            *(fix for fix in reader.words if not self._allows_word(fix)),
        ]

    def switched(self, speller: Speller, readers: Iterable[ReaderModel]) -> Speller:
        """The speller, no longer trusted with the confusions that are switched off.

        Those of a whole-word fix that is off count too, or the speller would make that fix all the same.
        """
        words = (fix for reader in readers for fix in reader.words if not self.allows(fix))
        in_words = {confusion for fix in words for confusion in _confusions_of(fix)}
        trusted = {
            confusion: tally
            for confusion, tally in speller.trusted.items()
            if self.allows(confusion) and confusion not in in_words and (tally.wins or _RARE not in self._off)
        }
        return replace(speller, trusted=trusted)

    def allowed_glyphs(self, fixes: GlyphFixes) -> GlyphFixes:
        return GlyphFixes(
            {glyph: fix for glyph, fix in fixes.known.items() if self.allows((glyph.read, fix.printed))}
        )

    def rules(
        self,
        readers: Mapping[str, ReaderModel],
        spelling: Sequence[Mapping[Confusion, Tally]],
        glyphs: GlyphFixes,
    ) -> list[Rule]:
        """All rules: the admin's own first, then the learned ones by how much they mend."""
        found: dict[tuple[str, str, bool], list[_Part]] = defaultdict(list)
        for key, part in self._parts(readers, spelling):
            found[key].append(part)
        for glyph, fix in glyphs.known.items():
            if (change := (glyph.read, fix.printed))[0] != fix.printed:
                where = "for one glyph of the PDF" if glyph.is_doubtful else f"in the font {glyph.source}"
                found[_id(*change), _change(*change), self.allows(change)].append(_Part("", where, fix.tally))
        learned = [
            Rule(rule_id, title + _places(parts), _evidence(parts), on)
            for (rule_id, title, on), parts in sorted(found.items(), key=lambda item: -_wins(item[1]))
        ]
        own = [
            Rule(
                _own_id(rule),
                _change(rule.read, rule.printed) + rule.whole_word * f" {_WHOLE_WORD}",
                "yours",
                rule in self.own,
            )
            for rule in self._overrides.rules
        ]
        return own + learned

    def _parts(
        self, readers: Mapping[str, ReaderModel], spelling: Sequence[Mapping[Confusion, Tally]]
    ) -> Iterator[tuple[tuple[str, str, bool], _Part]]:
        for name, reader in readers.items():
            for move, tally in reader.moves.items():
                yield (_id(*move), f"{move.kind}: {move.action}", self.allows(move)), _Part(name, "", tally)
            for fix, tally in reader.letters.items():
                yield (_id(*fix[:2]), _change(*fix[:2]), self.allows(fix)), _Part(name, _where(fix), tally)
            for fix, tally in reader.words.items():
                key = _id(*fix[:2]), _change(*fix[:2]), self._allows_word(fix)
                yield key, _Part(name, _WHOLE_WORD, tally)
        for trusted in spelling:
            for confusion, tally in trusted.items():
                if tally.wins:
                    key = _id(*confusion), _change(*confusion), self.allows(confusion)
                    yield key, _Part("", _BY_SPELLING, tally)
            if not all(tally.wins for tally in trusted.values()):
                key = _RARE, "Rarer confusions", _RARE not in self._off
                yield key, _Part("", _BY_SPELLING, Tally.pooled(trusted.values()))

    def _allows_word(self, fix: Fix) -> bool:
        """False if a whole-word fix holds a confusion that is off, which must not come back word by word."""
        return not self._off or (self.allows(fix) and all(map(self.allows, _confusions_of(fix))))


def _confusions_of(fix: Fix) -> Iterator[Confusion]:
    """What is read and what is printed, at each letter that a whole-word fix changes."""
    for edit in differences(fix.read, fix.printed):
        yield from ((fix.read[start:end], new) for start, end, new in letter_edits(edit, fix.read))


def _id(*parts: object) -> str:
    return hashlib.sha256("\n".join(map(str, parts)).encode()).hexdigest()[:8]


def _own_id(rule: OwnRule) -> str:
    return "own-" + _id(rule.read, rule.printed, rule.whole_word)


def _shown(text: str) -> str:
    if text.isspace():
        return "a space"
    return f"“{'◌' * is_mark(text[0])}{text}”" if text else "nothing"


def _change(read: str, printed: str) -> str:
    return f"{_shown(read)} → {_shown(printed)}"


def _where(fix: Fix) -> str:
    whole = fix.before.text + (fix.read or fix.printed) + fix.after.text
    sides = _side(fix.before, whole[0], "after", "start"), _side(fix.after, whole[-1], "before", "end")
    return " and ".join(filter(None, sides)) or "everywhere"


def _side(side: Side, outermost: str, relation: str, edge: str) -> str:
    text = side.text.strip("\n")
    neighbour = _shown(text) if text else _KINDS.get(side.kind, f"a {script_name(side.kind)} letter")
    if text != side.text or (side.kind == EDGE and in_word(outermost)):
        place = f"at the {edge} of a {'word' if side.kind else 'line'}"
        return f"{relation} {neighbour} {place}" if text else place
    return neighbour and f"{relation} {neighbour}"


def _wins(parts: Sequence[_Part]) -> int:
    return sum(part.tally.wins.total() for part in parts)


def _places(parts: Sequence[_Part]) -> str:
    places = list(dict.fromkeys(part.where for part in parts if part.where))
    more = len(places) - _MOST_CONTEXTS
    return (" " + "; ".join(places[:_MOST_CONTEXTS])).rstrip() + f"; and in {more} more places" * (more > 0)


def _evidence(parts: Sequence[_Part]) -> str:
    pages = max(len(part.tally.wins) for part in parts)
    readers = ", ".join(dict.fromkeys(part.reader for part in parts if part.reader))
    wrong = sum(part.tally.losses for part in parts)
    return f"right {_wins(parts)} times on {pages} pages, wrong {wrong}" + f" ({readers})" * bool(readers)
