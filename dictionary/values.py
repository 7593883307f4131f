"""Cutting a field's value from the printed text, through a closed list of edits."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

import regex

from dictionary import markers
from dictionary.hyphens import Hyphens
from dictionary.numbers import NUMBER_MARKERS, plain_number
from dictionary.page import Page
from dictionary.rules import HEADWORD, ParseRules, ValueRule
from dictionary.settings import Settings

_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}.]*")
_STOP_WITHIN_SENTENCE = regex.compile(r"\.[ \n]\p{Ll}")
_STOP_BEFORE_COMMA = regex.compile(r"\.[,;]")
_INITIALS = regex.compile(r"(?:.*\.)?\X\.|.+\..+\.")


class Cutter:
    """Cuts values with the evidence of a whole book."""

    def __init__(self, pages: Sequence[Page], rules: ParseRules, settings: Settings) -> None:
        self._book = "\0".join(page.transcript.text for page in pages)
        printed = defaultdict(list)
        for page in pages:
            for span in page.spans or ():
                if span.is_field:
                    printed[span.marker].append(page.transcript.text[span.start : span.end])
        self._by_marker = {marker: "\0".join(texts) for marker, texts in printed.items()}
        ends = [
            p.transcript.text[s.end - 1 : s.end + 1] for p in pages for s in p.spans or () if s.marker == "lx"
        ]
        self._stops_follow_headwords = sum("." in end for end in ends) * 3 > len(ends)
        self._hyphens = Hyphens(self._book, self._by_marker)
        self._listed = {word.lower().rstrip(".") + "." for key in rules.abbreviations for word in key.split()}
        self._letters = _punctuation_letters(settings.alphabet)
        self._rules = [(rule, _pattern(rule)) for rule in rules.values if rule.use]

    def cut(self, printed: str, marker: str) -> str:
        """The value of a field that is printed so."""
        value = self._hyphens.rejoin(printed, marker) if "\n" in printed else printed.strip()
        if marker in NUMBER_MARKERS:
            return plain_number(value)
        separators = markers.marker(marker).trailing
        if marker == "lx" and not self._stops_follow_headwords:
            separators = separators.replace(".", "")
        while len(value) > 1 and value[-1] in separators and not self._keeps_its_end(value):
            value = value[:-1].rstrip()
            # A full stop before a comma ends an abbreviation, not a sentence.
            separators = separators.replace(".", "")
        return value

    def spell_out(self, value: str, marker: str, headword: str) -> str:
        """Apply the value rules that a person has accepted."""
        for rule, pattern in self._rules:
            unknown = HEADWORD in rule.means and (marker == "lx" or not headword)
            if rule.printed in value and (not rule.markers or marker in rule.markers) and not unknown:
                meaning = rule.means.replace(HEADWORD, headword)
                value = unicodedata.normalize("NFC", meaning.join(pattern.split(value))).strip()
        return value

    def _keeps_its_end(self, value: str) -> bool:
        if value.endswith(self._letters):
            return True
        if value[-1] != ".":
            return False
        word = _last_word(value, len(value))
        dotted = word.endswith("..") or (
            _INITIALS.fullmatch(word) is not None and word.lower() != word.upper()
        )
        return dotted or word in self._listed or word in self._abbreviations

    @cached_property
    def _abbreviations(self) -> set[str]:
        """Words whose full stop the book prints in mid-sentence or in a part of speech, and nearly always."""
        found = {"etc."} | {
            _last_word(word, len(word))
            for word in regex.findall(r"[^\s\0]+\.", self._by_marker.get("ps", ""))
        }
        within = {
            _last_word(text, stop.start() + 1)
            for text in self._by_marker.values()
            for stop in _STOP_WITHIN_SENTENCE.finditer(text)
        }
        within |= {
            _last_word(self._book, stop.start() + 1) for stop in _STOP_BEFORE_COMMA.finditer(self._book)
        }
        words = Counter(regex.findall(r"[\p{L}\p{M}]+\.?", self._book.lower())) if within else Counter()
        return (found | {word for word in within if words[word] > 3 * words[word[:-1]]}) - {"."}


def _last_word(text: str, end: int) -> str:
    found = _LAST_WORD.match(text, 0, end)
    return found[0].lower() if found else ""


def _punctuation_letters(alphabet: str) -> tuple[str, ...]:
    """The alphabet's letters that end in punctuation, such as `a:` for a long vowel."""
    letters = regex.split(r"[\s,;]+", alphabet)
    return tuple(letter for letter in letters if regex.fullmatch(r"\X?[^\P{P}.]|\.", letter))


def _pattern(rule: ValueRule) -> "regex.Pattern[str]":
    """What is printed, but not as part of a longer word."""
    before = r"(?<![\p{L}\p{M}])" if rule.printed[0].isalpha() else ""
    after = r"(?![\p{L}\p{M}])" if rule.printed[-1].isalpha() else ""
    return regex.compile(before + regex.escape(rule.printed) + after)
