"""Cutting a field's value from the printed text, through a closed list of edits."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

import regex

from dictionary import markers, span_checks
from dictionary.hyphens import HYPHENS, Hyphens
from dictionary.numbers import NUMBER_MARKERS, plain_number
from dictionary.page import Page
from dictionary.rules import ParseRules
from dictionary.settings import Settings

_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}.]*")
_STOP_WITHIN_SENTENCE = regex.compile(r"\.[ \n]\p{Ll}")
_STOP_BEFORE_COMMA = regex.compile(r"\.[,;]")
_LEFT_AT_START = regex.compile(r"[,;，、；،؛。]\s*|[.:：)\]）】](?:\s+|$|(?=[,;.:]\s))")
_LEFT_AT_END = regex.compile(r"(?:^|\s+)[(\[（【]$")
_BROKEN = regex.compile(rf".?[{HYPHENS}]\n")
_INITIALS = regex.compile(r"(?:.*\.)?\X\.|.+\..+\.")


class Cutter:
    """Cuts values from print. The whole book is its evidence on hyphens and abbreviations."""

    def __init__(self, pages: Sequence[Page], rules: ParseRules, settings: Settings) -> None:
        self._book = _running_text(pages)
        self._by_marker = _text_by_marker(pages)
        ends = [
            p.transcript.text[s.end - 1 : s.end + 1] for p in pages for s in p.spans or () if s.marker == "lx"
        ]
        self._stops_follow_headwords = sum("." in end for end in ends) * 3 > len(ends)
        self._hyphens = Hyphens(self._book, self._by_marker)
        self._listed = {word.lower().rstrip(".") + "." for key in rules.abbreviations for word in key.split()}
        self._listed |= {_last_word(rule.printed, len(rule.printed)) for rule in rules.values if rule.use}
        self._letters = _punctuation_letters(settings.alphabet)

    def cut(self, printed: str, marker: str) -> str:
        """The value of a field that is printed so; empty if it is only a separator."""
        value = self._hyphens.rejoin(printed, marker) if "\n" in printed else printed.strip()
        if marker in NUMBER_MARKERS:
            return plain_number(value)
        value = self._without_leftovers(value)
        separators = markers.marker(marker).trailing
        if marker == "lx" and not self._stops_follow_headwords:
            separators = separators.replace(".", "")
        while len(value) > 1 and value[-1] in separators and not self._keeps_its_end(value):
            value = value[:-1].rstrip()
            # A full stop before a comma ends an abbreviation, not a sentence.
            separators = separators.replace(".", "")
        return value

    def _without_leftovers(self, value: str) -> str:
        """Without the separators and half brackets that stay behind when a neighbour is cut off a field."""
        while (found := _LEFT_AT_START.match(value)) and not value.startswith(self._letters):
            value = value[found.end() :]
        return _LEFT_AT_END.sub("", value)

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


def _running_text(pages: Sequence[Page]) -> str:
    """The book's text, in which a word broken at a page's end is broken as at any line's end.

    So what stands above a page's first field and below its last, such as a page number, comes at the end.
    """
    running, margins = [], []
    for page in pages:
        text, fields = page.transcript.text, span_checks.fields(page)
        start = text.rfind("\n", 0, fields[0].start) + 1 if fields else 0
        end = (text + "\n").find("\n", min(fields[-1].end, len(text))) if fields else len(text)
        running += [text[start:end]] if text and not page.no_text else []
        margins += [text[:start], text[end:]]
    return "\0".join(["\n".join(running), *margins])


def _text_by_marker(pages: Sequence[Page]) -> dict[str, str]:
    """The text of each marker's fields. A field whose line ends in a hyphen runs on into the next."""
    pieces = defaultdict(list)
    for page in pages:
        text = page.transcript.text + "\n"
        for span in span_checks.fields(page):
            broken = _BROKEN.match(text, span.end - 1)
            pieces[span.marker].append(
                text[span.start : broken.end()] if broken else text[span.start : span.end] + "\0"
            )
    return {marker: "".join(texts) for marker, texts in pieces.items()}


def _last_word(text: str, end: int) -> str:
    found = _LAST_WORD.match(text, 0, end)
    return found[0].lower() if found else ""


def _punctuation_letters(alphabet: str) -> tuple[str, ...]:
    """The alphabet's letters that end in punctuation, such as `a:` for a long vowel."""
    letters = regex.split(r"[\s,;]+", alphabet)
    return tuple(letter for letter in letters if regex.fullmatch(r"\X?[^\P{P}.]|\.", letter))
