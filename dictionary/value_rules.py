"""From print to values, by the rules that a person approved. The transcript is never touched."""

import unicodedata
from collections.abc import Iterator
from itertools import groupby
from string import digits
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from dictionary import markers
from dictionary.entry_starts import what_starts
from dictionary.letters import fold
from dictionary.markers import MODERN
from dictionary.markup import TAG_NAMES, Style
from dictionary.printed_entries import PrintedEntry, PrintedField
from dictionary.rules import HEADWORD, INITIAL, CaseRule, ParseRules, ValueRule
from dictionary.scripts import graphemes
from dictionary.spellings import Spellings
from dictionary.values import Cutter

STYLE_CODES = {Style.SMALL_CAPS: "sm", Style.UNDERLINE: "u"}
"""The MDF character style, as in `|sm{text}`, of each style that values can keep."""

_LETTER = r"[\p{L}\p{M}]"


class Value(NamedTuple):
    marker: str
    text: str
    span_id: str = ""


class ValueRules:
    """Gives entries their values. Pass them in the book's order: "idem" and derivatives look back."""

    def __init__(self, rules: ParseRules, cutter: Cutter) -> None:
        self._rules, self._cutter = rules, cutter
        self._spellings = Spellings(rules.spellings)
        self._parts_of_speech = {_label(label): name for label, name in rules.parts_of_speech.items()}
        self._sense_before: list[Value] = []
        self._root = ""
        self._is_interrupted = False
        """An entry of neither kind has come since the root."""

    def values(self, entry: PrintedEntry) -> list[Value]:
        """The entry's fields in printed order, with those that the rules add."""
        cut = [(one, one.text if one.given else self._cut(one)) for one in entry.fields]
        cut = [(one, text) for one, text in cut if text or one.given or one.marker == "lx"]
        headword = next((text for one, text in cut if one.marker == "lx"), "")
        plain = [
            Value(
                one.marker,
                text if one.given else self._spelled_out(text, one.marker, headword),
                one.spans[0][1].id if one.spans else "",
            )
            for one, text in cut
        ]
        plain = list(self._with_repeats(plain)) if self._rules.repeats else plain
        values = []
        own_markers = {value.marker for value in plain}
        for (one, _), value in zip(cut, plain, strict=True):
            values.append(self._styled(value, one) if self._rules.styles and not one.given else value)
            if self._spellings and value.marker + MODERN not in own_markers:
                values += self._modern(value)
        values = self._with_root(entry, plain, values)
        if entry.incomplete:
            self._sense_before, self._root = [], ""
        return values

    def _cut(self, field: PrintedField) -> str:
        value = self._cutter.cut(field.text, field.marker)
        rule = next((rule for rule in self._rules.case if rule.covers(field.marker)), None)
        return _in_case(value, rule) if rule else value

    def _spelled_out(self, value: str, marker: str, headword: str) -> str:
        for rule in self._rules.values:
            needs_headword = HEADWORD in rule.means or INITIAL in rule.printed
            if rule.covers(marker) and not (needs_headword and (marker == "lx" or not headword)):
                pieces = _printed(rule, headword).split(value)
                value = unicodedata.normalize(
                    "NFC", rule.means.replace(HEADWORD, headword).join(pieces)
                ).strip()
        return self._parts_of_speech.get(_label(value), value) if marker in ("ps", "pn") else value

    def _with_repeats(self, values: list[Value]) -> Iterator[Value]:
        """With "idem" replaced from the sense before. If that has no such field, it stays as printed."""
        sense: list[Value] = []
        for value in values:
            if value.marker in ("sn", "se") and any(one.marker not in _HEAD for one in sense):
                self._sense_before, sense = sense, []
            rules = (
                rule for rule in self._rules.repeats if rule.covers(value.marker) and value.marker != "lx"
            )
            found = next(
                filter(None, (_opening_word(rule.printed).match(value.text) for rule in rules)), None
            )
            if found:
                own, before = (
                    [one.text for one in s if one.marker == value.marker] for s in (sense, self._sense_before)
                )
                if repeated := "; ".join(own[-1:] or before):
                    value = value._replace(text=repeated + value.text[found.end() :])
            sense.append(value)
            yield value
        self._sense_before = sense

    def _styled(self, value: Value, field: PrintedField) -> Value:
        """With MDF's codes around the letters that are printed in a kept style."""
        names = {rule.style for rule in self._rules.styles if rule.covers(value.marker)}
        kept = [style for style in STYLE_CODES if TAG_NAMES[style] in names]
        printed = [
            pair
            for page, span in field.spans
            for pair in zip(
                *(s[span.start : span.end] for s in (page.transcript.text, page.transcript.styles)),
                strict=True,
            )
        ]
        styles = [Style.PLAIN] * len(value.text)
        letters = [letter.lower() for letter, _ in printed], [letter.lower() for letter in value.text]
        for block in Levenshtein.opcodes(*letters).as_matching_blocks():
            styles[block.b : block.b + block.size] = [
                style for _, style in printed[block.a : block.a + block.size]
            ]
        pieces = []
        for codes, run in groupby(
            zip(value.text, styles, strict=True),
            key=lambda pair: [STYLE_CODES[s] for s in kept if s in pair[1]],
        ):
            text = "".join(letter for letter, _ in run)
            pieces.append("".join(f"|{code}{{" for code in codes) + text + "}" * len(codes))
        return value._replace(text="".join(pieces))

    def _modern(self, value: Value) -> list[Value]:
        """The field in the second orthography, if it is in the headwords' language. An etymon is not."""
        if (
            markers.marker(value.marker).slot != "vernacular"
            or value.marker == "et"
            or markers.is_derived(value.marker)
            or not value.text
        ):
            return []
        return [Value(value.marker + MODERN, self._spellings.respelled(value.text))]

    def _with_root(self, entry: PrintedEntry, plain: list[Value], values: list[Value]) -> list[Value]:
        """With a derivative's link to its root. Where no rule tells derivatives, all after a root are.

        After an entry of neither kind, only those that begin with the root are linked to it.
        """
        kinds = {rule.starts for rule in self._rules.entries}
        headword = next((one for one in entry.fields if one.marker == "lx" and one.spans), None)
        if "root" not in kinds or not headword:
            return values
        starts = what_starts(self._rules.entries, entry.page, entry.start, headword.spans[0][1])
        if starts == "root":
            head = (
                next((value.text for value in plain if value.marker == code), "") for code in ("lx", "hm")
            )
            self._root, self._is_interrupted = "".join(head), False
        elif starts != "derivative" and "derivative" in kinds:
            self._is_interrupted = True
        elif self._is_interrupted and not fold(headword.text).startswith(fold(self._root.rstrip(digits))):
            self._root = ""
        elif self._root and not any(value.marker == "rt" for value in values):
            at = next((i for i, value in enumerate(values) if value.marker not in _HEADWORD), len(values))
            return [*values[:at], Value("rt", self._root), *values[at:]]
        return values


_HEADWORD = frozenset({"lx", "lx" + MODERN, "hm"})
_HEAD = _HEADWORD | {"ph", "ps", "se", "sn"}


def _label(part_of_speech: str) -> str:
    """A part of speech without the spaces and stops that printers and OCR vary."""
    return regex.sub(r"[\s.,]+", " ", part_of_speech).strip()


def _in_case(value: str, rule: CaseRule) -> str:
    changed = value.replace("İ", "i").lower()
    if rule.becomes == "capitalised":
        changed = regex.sub(r"\p{L}", lambda first: first[0].title(), changed, count=1)
    for word in rule.exceptions:
        changed = word.join(regex.split(_whole_word(word), changed, flags=regex.IGNORECASE))
    return unicodedata.normalize("NFC", changed)


def _printed(rule: ValueRule, headword: str) -> "regex.Pattern[str]":
    if INITIAL not in rule.printed:
        return regex.compile(_whole_word(rule.printed))
    initial = next((letter for letter in graphemes(headword) if letter[0].isalpha()), INITIAL)
    # In "v. a." or "i.e." a letter and its stop abbreviate something else, and in "ma'a." they end a word.
    before = r"(?<!\b\p{L}\. ?|[\p{L}\p{M}][-'’:=·\p{N}]+)" if rule.printed.startswith(INITIAL) else ""
    printed = _whole_word(rule.printed.replace(INITIAL, initial))
    return regex.compile(rf"{before}{printed}(?! ?\p{{L}}\.)", regex.IGNORECASE)


def _opening_word(word: str) -> "regex.Pattern[str]":
    """Matches the word where it is all of a value, or a separator or a bracket follows it."""
    return regex.compile(rf"{regex.escape(word.rstrip('.') or word)}\.?(?=$|\s*[,;:(\[])", regex.IGNORECASE)


def _whole_word(text: str) -> str:
    """A pattern for this text, but not as part of a longer word."""
    before = rf"(?<!{_LETTER})" if text[0].isalpha() else ""
    after = rf"(?!{_LETTER})" if text[-1].isalpha() else ""
    return before + regex.escape(text) + after
