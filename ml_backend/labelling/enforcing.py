"""Making a tagger's or a model's draft obey the rules, unless people's labels have contradicted them."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence

import regex

from dictionary import span_checks
from dictionary.entry_starts import what_starts
from dictionary.page import Page, Span
from dictionary.rules import ParseRules, Rule
from dictionary.span_ids import Mark
from ml_backend.labelling.typography import Guess
from ml_backend.labelling.typography.by_rules import TRANSLATION_OF

_MOST_CONTRADICTED = 0.05
"""The share of a rule's fields that people may label otherwise, as slips, while it is still enforced."""
_TRIMMED = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}][.?!]?)?", regex.DOTALL)


def contradictions(
    corrected: Iterable[tuple[Page, Sequence[Guess]]], rules: ParseRules
) -> dict[Rule, tuple[int, int]]:
    """For each rule: how often people labelled otherwise, and how often it applies on their pages."""
    wrong, total = Counter[Rule](), Counter[Rule]()
    for page, guesses in corrected:
        marks = [(span.start, span.end, span.marker) for span in span_checks.fields(page)]
        labelled = _marker_by_offset(marks)
        # MDF files say nothing of the text above a page's first field.
        for guess in guesses:
            if guess.rule and marks and guess.end > marks[0][0]:
                total[guess.rule] += 1
                wrong[guess.rule] += not _agrees(guess, labelled)
        if _ruled_out(page, marks, rules):
            nothing = [rule for rule in rules.entries if rule.starts == "nothing"]
            total.update(nothing)
            wrong.update(nothing)
    return {rule: (wrong[rule], count) for rule, count in total.items()}


def contradicted(corrected: Iterable[tuple[Page, Sequence[Guess]]], rules: ParseRules) -> set[Rule]:
    """The rules that people's labels outrank. They remain a hint for the tagger."""
    counts = contradictions(corrected, rules).items()
    return {rule for rule, (wrong, total) in counts if wrong > _MOST_CONTRADICTED * total}


def enforced(
    page: Page, marks: list[Mark], guesses: Sequence[Guess], rules: ParseRules, set_aside: Container[Rule]
) -> list[Mark]:
    """A draft's fields, with those that a rule gives in place of any that disagree with it."""
    drafted = _marker_by_offset(marks)
    due = [g for g in guesses if g.rule and g.rule not in set_aside and not _agrees(g, drafted)]
    if not any(rule.starts == "nothing" and rule in set_aside for rule in rules.entries):
        for start, end, _ in _ruled_out(page, marks, rules):
            inside = [g for g in guesses if g.start < end and start < g.end and g not in due]
            due += [
                Guess(start, end, ""),
                *(g._replace(start=max(g.start, start), end=min(g.end, end)) for g in inside),
            ]
    for guess in due:
        marks = [piece for mark in marks for piece in _outside(page.transcript.text, mark, guess)]
        marks += [(guess.start, guess.end, guess.marker)] if guess.marker else []
    return sorted(marks) if due else marks


def _ruled_out(page: Page, marks: Sequence[Mark], rules: ParseRules) -> list[Mark]:
    """The headwords on lines that a rule says start nothing."""
    if all(rule.starts != "nothing" for rule in rules.entries):
        return []
    headwords = (Span(*mark, "") for mark in marks if mark[2] == "lx")
    return [
        (s.start, s.end, s.marker)
        for s in headwords
        if what_starts(rules.entries, page, s.start, s) == "nothing"
    ]


def _marker_by_offset(marks: Iterable[Mark]) -> dict[int, str]:
    return {offset: marker for start, end, marker in marks for offset in range(start, end)}


def _agrees(guess: Guess, labelled: dict[int, str]) -> bool:
    """Whether most of a rule's field has its marker. A meaning and a translation count as one."""
    [(marker, _)] = Counter(labelled.get(at, "") for at in range(guess.start, guess.end)).most_common(1)
    translations = TRANSLATION_OF.values()
    if guess.marker in TRANSLATION_OF or guess.marker in translations:
        return marker == guess.marker or (marker[1:] == guess.marker[1:] and marker[:1] in ("x", "c", "l"))
    return marker == guess.marker


def _outside(text: str, mark: Mark, guess: Guess) -> list[Mark]:
    """What is left of a field on either side of a rule's, without the punctuation between them."""
    start, end, marker = mark
    if end <= guess.start or guess.end <= start:
        return [mark]
    sides = [(start, guess.start), (guess.end, end)]
    return [
        (*found.span(), marker)
        for low, high in sides
        if low < high and (found := _TRIMMED.search(text, low, high))
    ]
