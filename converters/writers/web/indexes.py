"""The web dictionary's three ways in: search, the letters, and the list from meanings back to words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import median_low
from typing import Any

import regex

from converters import character_styles
from converters.book import Book
from converters.writers.web.folding import Table, fold
from dictionary.entry import Entry, Field
from dictionary.markers import MODERN, marker

_FORMS = frozenset(code + ending for code in ("lx", "lc", "se", "va") for ending in ("", MODERN))
_UNSEARCHED = frozenset({"hm", "sn", "dt", "st", "pc"})
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_BETWEEN_MEANINGS = re.compile("[;,，；、،؛]")
_FIRST_LETTER = regex.compile(r"[\p{Lu}\p{Ll}\p{Lt}\p{Lo}\p{Co}]\p{M}*")
_MAX_TERM_WORDS = 4
"""A longer meaning is an explanation, which nobody would look up by its first word."""
_MIN_UNLISTED_LETTER_ENTRIES = 5
"""An accented letter that the alphabet does not list needs this many entries to count as a letter."""


def search_lines(entries: Sequence[Entry], tables: list[Table]) -> dict[str, list[str]]:
    """Three lists with a folded line for each entry: its forms, its meanings, and its other words.

    Items stand between bars, as in `| drava droo | dravadroo |`, so that a whole item or word is a substring.
    """
    forms, meanings, others = [], [], []
    for entry in entries:
        spellings, senses, rest = [], [], []
        for field in entry.fields:
            if field.marker in _FORMS:
                spellings.append(character_styles.plain(field))
            elif _is_meaning(field.marker):
                text = character_styles.plain(field)
                senses += [*_terms(text), *_BRACKETED.findall(text)]
            elif field.marker not in _UNSEARCHED:
                rest.append(character_styles.plain(field))
        typed = [fold(text, table) for text in spellings for table in tables]
        forms.append(_line([*typed, *(text.replace(" ", "") for text in typed)]))
        meanings.append(_line([fold(text, tables[0]) for text in senses]))
        others.append(f" {' '.join(dict.fromkeys(fold(' '.join(rest), tables[0]).split()))} ")
    return {"forms": forms, "meanings": meanings, "others": others}


def _line(items: list[str]) -> str:
    return f"| {' | '.join(dict.fromkeys(filter(None, items)))} |"


@lru_cache(maxsize=4096)
def _is_meaning(code: str) -> bool:
    return marker(code).lift in ("gloss", "definition", "reversal") and code != "eg"


def _terms(meaning: str) -> list[str]:
    """`dog, hound (rare)` has two."""
    parts = _BETWEEN_MEANINGS.split(_BRACKETED.sub(" ", meaning))
    return [term for part in parts if (term := " ".join(part.split()).strip(".:"))]


def letters(entries: Sequence[Entry], alphabet: str) -> list[tuple[str, list[int]]]:
    """The headwords' first letters in the book's own order, each with its entries.

    A digraph of the alphabet or an accented letter has its own place only if the book sorts it apart.
    """
    listed = set(regex.findall(r"[\p{L}\p{M}]+", alphabet.lower()))
    found: dict[str, list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        text = unicodedata.normalize("NFC", character_styles.plain(entry.fields[0]).lower())
        if first := _FIRST_LETTER.search(text):
            longer = (text[first.start() : first.end() + more] for more in (3, 2, 1))
            found[next((start for start in longer if start in listed), first[0])].append(index)
    merged: dict[str, list[int]] = defaultdict(list)
    for letter, indexes in found.items():
        base = unicodedata.normalize("NFD", letter)[0]
        is_letter = letter in listed or (base in found and len(indexes) >= _MIN_UNLISTED_LETTER_ENTRIES)
        merged[letter if is_letter and _is_apart(indexes, found.get(base, [])) else base] += indexes
    return sorted(
        ((letter, sorted(indexes)) for letter, indexes in merged.items()), key=lambda one: median_low(one[1])
    )


def _is_apart(indexes: list[int], others: list[int]) -> bool:
    """Whether most entries of one letter lie outside those of another, a few strays aside."""
    strays = len(others) // 50
    return not others or not others[strays] < median_low(indexes) < others[-1 - strays]


def reversals(book: Book, table: Table) -> list[dict[str, Any]]:
    """For each gloss language, its terms by first letter, each followed by the entries that mean it."""
    terms: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, entry in enumerate(book.entries):
        for slot, term in dict.fromkeys(_index_terms(entry.fields)):
            terms[slot][term].append(index)
    names = {str(role): language.name for role, language in book.settings.languages.items()}
    lists = []
    for slot, meanings in terms.items():
        by_letter: dict[str, list[list[str | int]]] = defaultdict(list)
        for term, indexes in meanings.items():
            if typed := fold(term, table):
                by_letter[typed[0] if typed[0].isalpha() else "#"].append([term, *indexes])
        lists.append({"tag": book.tags[slot], "name": names.get(slot, ""), "letters": by_letter})
    return lists


def _index_terms(fields: Sequence[Field]) -> Iterator[tuple[str, str]]:
    """In each language an entry's index words or, if it has none, its glosses and short definitions."""
    meanings = [
        (marker(field.marker), field) for field in fields if field.value and _is_meaning(field.marker)
    ]
    indexed = {row.slot for row, _ in meanings if row.lift == "reversal"}
    for row, field in meanings:
        if row.slot != "vernacular" and (row.lift == "reversal") == (row.slot in indexed):
            terms = _terms(character_styles.plain(field))
            yield from (
                (row.slot, term)
                for term in terms
                if row.lift != "definition" or term.count(" ") < _MAX_TERM_WORDS
            )
