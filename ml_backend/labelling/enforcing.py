"""Making a tagger's or a model's draft obey the rules, unless people's labels have contradicted them.

The surest cues of typography, such as a caption, count as rules for the tagger: it has seen few pages.
"""

from collections import Counter
from collections.abc import Container, Iterable, Sequence

import regex

from dictionary.entry_starts import what_starts
from dictionary.page import Page, Span
from dictionary.rules import ParseRules, Rule
from dictionary.span_ids import Mark, marks_of
from ml_backend.labelling.typography import HEADWORD_CUE, Guess
from ml_backend.labelling.typography.by_rules import TRANSLATION_OF

Source = Rule | str
"""A rule, or the name of a cue."""

_ENTRY_CUE = "entry"
"""Where entries start. It may hold though people end headwords elsewhere."""
_MOST_CONTRADICTED = 0.05
"""The share of a rule's fields that people may label otherwise, as slips, while it is still enforced."""
_TRIMMED = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}][.?!]?)?", regex.DOTALL)


def contradicted(corrected: Iterable[tuple[Page, Sequence[Guess]]], rules: ParseRules) -> set[Source]:
    """The rules and cues that people's labels outrank. They remain a hint for the tagger.

    A page counts from its first field to its last: an MDF file says nothing of the rest.
    """
    wrong, total = Counter[Source](), Counter[Source]()
    for page, guesses in corrected:
        if not (marks := marks_of(page)):
            continue
        labelled = _marker_by_offset(marks)
        within = [guess for guess in guesses if guess.end > marks[0][0] and guess.start < marks[-1][1]]
        for guess in within:
            total.update(_sources(guess))
            wrong.update(() if _agrees(page, guess, labelled) else _sources(guess))
        headwords = [guess[:3] for guess in within if guess.cue == HEADWORD_CUE]
        unguessed = len(_headwords_not_in(marks, [guess[:3] for guess in within]))
        total[_ENTRY_CUE] += len(headwords)
        wrong[_ENTRY_CUE] += unguessed + len(_headwords_not_in(headwords, marks))
        wrong[HEADWORD_CUE] += unguessed
        wrong.update(_prohibitions(rules) if _ruled_out(page, marks, rules) else ())
    return {source for source, count in wrong.items() if count > _MOST_CONTRADICTED * total[source]}


def enforced(
    page: Page, marks: list[Mark], guesses: Sequence[Guess], rules: ParseRules, set_aside: Container[Source]
) -> list[Mark]:
    """A draft's fields, with those that a rule or a cue gives in place of any that disagree with it."""
    drafted = _marker_by_offset(marks)
    trusted = [guess for guess in guesses if any(source not in set_aside for source in _sources(guess))]
    due = [guess for guess in trusted if not _agrees(page, guess, drafted)]
    false = [] if any(rule in set_aside for rule in _prohibitions(rules)) else _ruled_out(page, marks, rules)
    headwords = [guess[:3] for guess in guesses if guess.cue == HEADWORD_CUE]
    if headwords and _ENTRY_CUE not in set_aside:
        false += _headwords_not_in(marks, headwords)
        due += [Guess(*missed) for missed in _headwords_not_in(headwords, marks)]
    for start, end, _ in false:
        inside = (guess for guess in guesses if guess.start < end and start < guess.end)
        due += [Guess(start, end, ""), *inside]
    for guess in due:
        marks = [piece for mark in marks for piece in _outside(page.transcript.text, mark, guess)]
        marks += [(guess.start, guess.end, guess.marker)] if guess.marker else []
    return sorted(marks) if due else marks


def _sources(guess: Guess) -> list[Source]:
    """What vouches for a guess. A rule that people have contradicted takes its cue down with it."""
    return (
        [guess.rule]
        if guess.rule and guess.cue != HEADWORD_CUE
        else [s for s in (guess.rule, guess.cue) if s]
    )


def _prohibitions(rules: ParseRules) -> list[Rule]:
    return [rule for rule in rules.entries if rule.starts == "nothing"]


def _ruled_out(page: Page, marks: Sequence[Mark], rules: ParseRules) -> list[Mark]:
    """The headwords on lines that a rule says start nothing."""
    headwords = [mark for mark in marks if mark[2] == "lx"] if _prohibitions(rules) else []
    return [one for one in headwords if what_starts(rules.entries, page, one[0], Span(*one, "")) == "nothing"]


def _headwords_not_in(marks: Sequence[Mark], others: Sequence[Mark]) -> list[Mark]:
    taken = _marker_by_offset(other for other in others if other[2] == "lx")
    return [mark for mark in marks if mark[2] == "lx" and taken.keys().isdisjoint(range(*mark[:2]))]


def _marker_by_offset(marks: Iterable[Mark]) -> dict[int, str]:
    return {offset: marker for start, end, marker in marks for offset in range(start, end)}


def _agrees(page: Page, guess: Guess, labelled: dict[int, str]) -> bool:
    """Whether most of a guessed field has its marker, or all of a guessed headword and no more.

    A meaning and a translation count as one.
    """
    text = page.transcript.text
    if guess.cue == HEADWORD_CUE:
        near = range(max(guess.start - 2, 0), min(guess.end + 2, len(text)))
        told = (at for at in near if text[at] not in " \n,.;:")
        return all((labelled.get(at) == "lx") == (guess.start <= at < guess.end) for at in told)
    [(marker, _)] = Counter(labelled.get(at, "") for at in range(guess.start, guess.end)).most_common(1)
    if guess.marker in TRANSLATION_OF or guess.marker in TRANSLATION_OF.values():
        return marker == guess.marker or (marker[1:] == guess.marker[1:] and marker[:1] in ("x", "c", "l"))
    return marker == guess.marker


def _outside(text: str, mark: Mark, guess: Guess) -> list[Mark]:
    """What is left of a field on either side of a rule's, without the punctuation between them."""
    start, end, marker = mark
    if end <= guess.start or guess.end <= start:
        return [mark]
    if marker == guess.marker == "lx":
        return []
    sides = (
        _TRIMMED.search(text, low, high)
        for low, high in ((start, guess.start), (guess.end, end))
        if low < high
    )
    return [(*found.span(), marker) for found in sides if found]
