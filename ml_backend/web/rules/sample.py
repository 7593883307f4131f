"""What the form shows of the book: a page's entries under some rules, and the looks that its print has."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

import regex

from dictionary import looks, markup
from dictionary.book import entry_id, join
from dictionary.catalogue import N_, translations
from dictionary.markers import MARKERS, MODERN
from dictionary.page import Page
from dictionary.page_entries import groups
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from label_configs.kinds import Json
from label_configs.labels import name_of
from ml_backend.labelling import draft_under_rules

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_LOOK_WITH_EXAMPLE = N_("{look}, as in “{word}”")


def is_labelled(page: Page) -> bool:
    """Whether people have given a page of the workspace its fields."""
    return page.spans is not None


def entries(pages: Sequence[Page], rules: ParseRules, settings: Settings, language: str) -> list[Json]:
    """The last page's entries as they would be exported. "idem" and derivatives look back to the others."""
    drafts = {page.id: page for page in draft_under_rules(pages, rules, settings)}
    chosen = [page if is_labelled(page) else replace(drafts[page.id], entries=None) for page in pages]
    page = next(one for one in join(chosen, rules, settings) if one.id == pages[-1].id)
    by_id, transcript = {entry.id: entry for entry in page.entries or ()}, page.transcript
    found = [
        (group.fields[0].start, entry)
        for group in groups(page, settings.order)
        if group.id and group.fields and (entry := by_id.get(entry_id(page.id, group.id)))
    ]
    firsts = [transcript.line_at(start) for start, _ in found]
    return [
        {
            "start": transcript.line_starts[first] if firsts.count(first) == 1 else start,
            "printed": _printed(page, range(first, max(end, first + 1))),
            "fields": [
                {"marker": code, "name": field_name(code, rules, settings, language), "value": value}
                for code, value, _ in entry.fields
            ],
        }
        for (start, entry), first, end in zip(
            found, firsts, [*firsts[1:], len(transcript.body)], strict=False
        )
    ]


def _printed(page: Page, lines: range) -> list[Json]:
    """Some lines as runs of one style and colour."""
    transcript = page.transcript
    letters = []
    for line in lines:
        start, printed = transcript.line_starts[line], looks.printed_line(page, line)
        for at, letter in enumerate(transcript.text[start:].partition("\n")[0]):
            letters.append((letter, transcript.styles[start + at], looks.type_at(printed, at).colour))
        letters.append((" ", markup.Style.PLAIN, ""))
    return [
        {"text": "".join(letter[0] for letter in run), "style": int(style), "colour": colour}
        for (style, colour), run in groupby(letters, key=lambda letter: letter[1:])
    ]


def field_name(code: str, rules: ParseRules, settings: Settings, language: str) -> str:
    """A field in plain words. A custom one goes by its description."""
    if code.removesuffix(MODERN) in MARKERS:
        return name_of(code, settings, language)
    return next((rule.description for rule in rules.markers if rule.marker == code), "") or code


def offered_looks(pages: Iterable[Page], language: str) -> list[Json]:
    """Every simple look, then the colours, fonts and scripts of these pages, each with its commonest word."""
    translate = translations(language).gettext
    words: dict[str, Counter[str]] = {}
    for page in pages:
        for word, look in _words(page):
            for trait in look.difference(looks.SIMPLE_TRAITS):
                words.setdefault(trait, Counter())[word] += 1
    names = {trait: translate(trait) for trait in looks.SIMPLE_TRAITS}
    for trait in sorted(words):
        kind, _, value = trait.partition(" ")
        [(word, _)] = words[trait].most_common(1)
        names[trait] = translate(_LOOK_WITH_EXAMPLE).format(look=f"{translate(kind)} {value}", word=word)
    return [{"value": trait, "name": name} for trait, name in names.items()]


def _words(page: Page) -> Iterable[tuple[str, looks.Look]]:
    transcript = page.transcript
    for word in _WORD.finditer(transcript.text):
        line = transcript.line_at(word.start())
        type_ = looks.type_at(looks.printed_line(page, line), word.start() - transcript.line_starts[line])
        yield word[0], looks.word_look(word[0], markup.Style.PLAIN, type_.font, type_.colour)
