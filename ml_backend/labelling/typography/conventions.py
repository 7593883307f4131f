"""What holds for all the entries of a page: where its parts of speech stand, and how its meanings look."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

from dictionary.captions import CAPTIONS
from dictionary.markup import Style
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.typography.captions import label_at
from ml_backend.labelling.typography.matching import RuleMatcher, closing
from ml_backend.labelling.typography.words import GLOSS_OPENERS, LABELS, word_count

_LEAST_RECURRING = 3
_LONGEST_LABEL = 4
"""In letters."""
_USUAL_SHARE = 0.7
_FIRST_WORDS_PER_LABEL = 3
"""A bracket or a colour marks parts of speech if one in so many of the first words that have it is one."""


class Conventions(NamedTuple):
    parts_of_speech: frozenset[str]
    label_bracket: str
    """The bracket that opens parts of speech, if one does."""
    label_colour: str
    meaning_colour: str
    meanings_are_italic: bool
    captions: frozenset[str]
    """The names of the book's own."""
    fitted: Callable[[str], str]
    """From the marker that typography suggests to the one that the book uses."""
    rules: RuleMatcher


def of(entries: Sequence[Sequence[Token]], fitted: Callable[[str], str], rules: RuleMatcher) -> Conventions:
    """The conventions of entries, which are given without their headwords."""
    labels = _labels(entries)
    bracket = _marking_labels(entries, labels, _bracket_before)
    colour = _marking_labels(entries, labels, lambda entry, at: entry[at].type.colour)
    texts = [words for entry in entries if (words := _prose(entry, labels))]
    firsts = (next((w for w in words if not colour or w.type.colour != colour), words[0]) for words in texts)
    [(usual, _)] = Counter(word.type.colour for word in firsts).most_common(1) or [("", 0)]
    italic = _meanings_are_italic(texts) or _italics_follow_labels(entries, labels)
    return Conventions(labels, bracket, colour, usual, italic, _captions(entries), fitted, rules)


def _captions(entries: Sequence[Sequence[Token]]) -> frozenset[str]:
    counts: Counter[str] = Counter()
    for entry in entries:
        if any(token.text == ":" for token in entry):
            counts.update({label.name for at in range(len(entry)) if (label := label_at(entry, at))})
    return frozenset(name for name, count in counts.items() if count >= _LEAST_RECURRING)


def _first_word(entry: Sequence[Token]) -> int | None:
    return next((at for at, token in enumerate(entry) if token.is_word), None)


def _bracket_before(entry: Sequence[Token], at: int) -> str:
    return entry[at - 1].text if at and entry[at - 1].text in "([" else ""


def _labels(entries: Sequence[Sequence[Token]]) -> frozenset[str]:
    """The parts of speech. A short word that follows many headwords is one, whatever the book calls it."""
    counts: Counter[str] = Counter()
    for entry in entries:
        if (at := _first_word(entry)) is not None:
            word, is_listed = entry[at].text, "".join(token.text for token in entry[at + 1 : at + 3]) == ",("
            counts[word] += word.islower() and len(word) <= _LONGEST_LABEL and not is_listed
    recurring = {word for word, count in counts.items() if count >= _LEAST_RECURRING}
    return frozenset(recurring - GLOSS_OPENERS) | LABELS


def _marking_labels(
    entries: Sequence[Sequence[Token]], labels: frozenset[str], mark: Callable[[Sequence[Token], int], str]
) -> str:
    """The mark of many entries' first words, if those are mostly parts of speech."""
    firsts = [(entry, at) for entry in entries if (at := _first_word(entry)) is not None]
    marked = Counter(mark(entry, at) for entry, at in firsts)
    known = Counter(mark(entry, at) for entry, at in firsts if entry[at].text in labels)
    recurring = ((one, count) for one, count in known.most_common() if count >= _LEAST_RECURRING)
    usual = (one for one, count in recurring if count >= marked[one] / _FIRST_WORDS_PER_LABEL)
    return next(usual, "")


def _meanings_are_italic(texts: Sequence[Sequence[Token]]) -> bool:
    """Whether most entries have italics both just after their labels and at their end."""
    italic = []
    for text in texts:
        words = list(takewhile(lambda word: word.text.lower() not in CAPTIONS, text))
        if words:
            italic.append(words[0].style == words[-1].style == Style.ITALIC)
    return len(italic) >= _LEAST_RECURRING and sum(italic) >= _USUAL_SHARE * len(italic)


def _italics_follow_labels(entries: Sequence[Sequence[Token]], labels: frozenset[str]) -> bool:
    """Whether most entries open with an upright part of speech alone, and then italics."""
    count = 0
    for entry in entries:
        head = list(takewhile(lambda token: not token.style, entry))
        first = _first_word(head)
        if first is not None and head[first].text in labels and len(head) < len(entry):
            count += word_count(head[first:]) == 1 and entry[len(head)].style == Style.ITALIC
    return count >= max(_LEAST_RECURRING, _USUAL_SHARE * len(entries))


def _prose(entry: Sequence[Token], labels: frozenset[str]) -> list[Token]:
    """An entry's words outside brackets, from the first that is neither a label, a form nor an ending."""
    words, at = list[Token](), 0
    while at < len(entry):
        token, following = entry[at], entry[at + 1].text if at + 1 < len(entry) else ""
        is_short = len(token.text) <= _LONGEST_LABEL and following in (".", ",") and at + 2 < len(entry)
        if token.is_word and (words or not (is_short or token.text in labels or token.text.isupper())):
            words.append(token)
        at = (closing(entry, at) or at) + 1 if token.text in "([" else at + 1
    return words
