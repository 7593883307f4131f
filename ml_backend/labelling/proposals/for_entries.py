"""Proposals for what starts an entry: the signs before headwords, or else their look."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from dictionary import looks, span_checks
from dictionary.letters import fold
from dictionary.page import Page
from dictionary.rules import EntryRule
from dictionary.rules.kinds import Starts, plain_sign
from ml_backend.labelling.margins import body_tokens
from ml_backend.labelling.proposals.evidence import LEAST_CASES, first_words, is_usual
from ml_backend.labelling.typography.words import is_bullet

_MOST_OTHER_LINES = 0.1
"""For each entry, how many other lines may open with the look that is proposed for entries."""
_ROOT_SHARE = 0.6


class _Headword(NamedTuple):
    sign: str
    letters: str


def entry_rules(pages: Sequence[Page]) -> Iterator[EntryRule]:
    yield from list(_by_sign(pages)) or _by_look(pages)
    bullets = Counter(
        sign
        for page in pages
        for span in span_checks.fields(page)
        if span.marker == "se" and (sign := page.transcript.text[: span.start].rstrip()[-1:])
    )
    for sign, count in bullets.most_common():
        if count >= LEAST_CASES and is_bullet(sign):
            yield EntryRule(sign=sign, starts="subentry", why=f"opens {count} subentries", use=False)


def _by_sign(pages: Sequence[Page]) -> Iterator[EntryRule]:
    """A rule for each recurring sign. Where one marks roots, the commonest marks their derivatives."""
    headwords = [headword for page in pages for headword in _headwords(page)]
    printed: dict[str, list[str]] = defaultdict(list)
    for sign, _ in headwords:
        if sign and sign[0] not in "([":
            printed[plain_sign(sign)].append(sign)
    signs = sorted((s for s in printed if len(printed[s]) >= LEAST_CASES), key=lambda s: -len(printed[s]))
    roots = [sign for sign in signs[1:] if _marks_roots(sign, headwords)]
    for sign in signs:
        starts: Starts = "root" if sign in roots else "derivative" if roots and sign == signs[0] else "entry"
        [(usual, _)] = Counter(printed[sign]).most_common(1)
        yield EntryRule(sign=usual, starts=starts, why=f"opens {len(printed[sign])} entries", use=False)


def _headwords(page: Page) -> Iterator[_Headword]:
    text = page.transcript.text
    for span in span_checks.fields(page):
        if span.marker == "lx":
            before = text[text.rfind("\n", 0, span.start) + 1 : span.start].strip()
            is_sign = len(before) == 1 and (not before.isalnum() or before in "xX")
            yield _Headword(before if is_sign else "", fold(text[span.start : span.end]))


def _marks_roots(sign: str, headwords: Sequence[_Headword]) -> bool:
    """Whether the headwords after this sign are mostly short forms of the headwords that follow them."""
    stems = [
        len(one.letters) <= len(after.letters)
        and Prefix.similarity(one.letters, after.letters) >= len(one.letters) - 2
        for one, after in pairwise(headwords)
        if plain_sign(one.sign) == sign
    ]
    return sum(stems) >= _ROOT_SHARE * len(stems) > 0


def _by_look(pages: Sequence[Page]) -> Iterator[EntryRule]:
    """The fewest traits that nearly all headwords have, and hardly any other line."""
    entries: list[looks.Look] = []
    others: list[looks.Look] = []
    for page in pages:
        tokens = body_tokens(page)
        heads = {word.line for span, word in first_words(page, tokens) if span.marker == "lx"}
        for line, word in {token.line: token for token in reversed(tokens) if token.is_word}.items():
            (entries if line in heads else others).append(word.look | looks.line_look(word.printed_line))
    counts = Counter(trait for look in entries for trait in look)
    shared = sorted(trait for trait, count in counts.items() if is_usual(count, len(entries)))
    candidates = [(trait,) for trait in shared] + [(a, b) for a in shared for b in shared if a < b]
    lines = {look: sum(other.issuperset(look) for other in others) for look in candidates}
    best = min(candidates, key=lambda look: (lines[look], len(look)), default=None)
    if best and lines[best] <= _MOST_OTHER_LINES * len(entries):
        count = sum(look.issuperset(best) for look in entries)
        yield EntryRule(look=best, why=f"{count} of {len(entries)} entries open so", use=False)
