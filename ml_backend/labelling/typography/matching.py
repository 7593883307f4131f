"""Which of a dictionary's rules fits at a place in an entry, and how far."""

from collections.abc import Sequence
from typing import NamedTuple

from dictionary import looks
from dictionary.entry_starts import deciding_rule
from dictionary.rules import CaptionRule, EntryRule, LookRule, ParseRules
from dictionary.rules.kinds import FieldRule, plain_sign
from ml_backend.labelling.tokens import Token, split
from ml_backend.labelling.typography.words import is_abbreviated

_MOST_BRACKET_TOKENS = 200
_MOST_SUBENTRY_TOKENS = 4
"""From a subentry's sign to its first word, both included."""
_OPTIONAL_IN_CAPTIONS = (".", ",", ":", "：")
_CLOSERS = {opener: closer for pairs in looks.BRACKETS.values() for opener, closer in pairs.items()}
_BRACKET_TRAIT = {opener: trait for trait, pairs in looks.BRACKETS.items() for opener in pairs}
_STRENGTH = (
    looks.PLAIN,
    "italic",
    "bold",
    looks.SCRIPT,
    looks.FONT,
    looks.COLOUR,
    "underlined",
    "small",
    looks.CAPITALS,
)
"""The first words of the traits of type, weakest first: capitals in italics count as capitals."""


class Place(NamedTuple):
    """Where in an entry the reader is."""

    previous: str
    """The marker of the field before."""
    in_body: bool
    in_subentry: bool

    def suits(self, rule: FieldRule) -> bool:
        within = {"": True, "head": not self.in_body, "body": self.in_body, "subentry": self.in_subentry}
        return rule.after in ("", self.previous) and within[rule.within]


class RuleMatcher:
    """Finds the rule that fits: the rarest look wins, then a rule with a condition, then the first."""

    def __init__(self, rules: ParseRules) -> None:
        ranked = sorted(rules.looks, key=lambda rule: (strength(rule), _conditions(rule)), reverse=True)
        self._bracketed = [rule for rule in ranked if not looks.BRACKETS.keys().isdisjoint(rule.look)]
        self._typed = [rule for rule in ranked if rule not in self._bracketed]
        captions = [(rule, _caption_tokens(rule.caption)) for rule in rules.captions]
        self._captions = sorted(captions, key=lambda one: (len(one[1]), _conditions(one[0])), reverse=True)
        self._subentries = [rule for rule in rules.entries if rule.starts == "subentry" and rule.sign]

    def caption(self, tokens: Sequence[Token], at: int, place: Place) -> tuple[CaptionRule, int] | None:
        """The caption that starts here, and the index after it."""
        for rule, wanted in self._captions:
            end = _caption_end(tokens, at, wanted) if place.suits(rule) else None
            if end and not (rule.caption[0].isupper() and _is_ordinary_word(tokens, at, end)):
                return rule, end
        return None

    def brackets(self, tokens: Sequence[Token], at: int, place: Place) -> tuple[LookRule, int] | None:
        """The rule for the brackets that open here, and the index of the closing one."""
        trait = _BRACKET_TRAIT.get(tokens[at].text)
        rules = [rule for rule in self._bracketed if trait in rule.look and place.suits(rule)]
        if not rules or (end := closing(tokens, at)) is None:
            return None
        look = {trait, *next((token.look for token in tokens[at:end] if token.is_word), ())}
        # Brackets within a meaning hold a part of speech only if they hold abbreviations.
        is_aside = place.in_body and not is_abbreviated(tokens[at + 1 : end])
        rules = [
            rule for rule in rules if not (is_aside and rule.marker in ("ps", "pn") and not _conditions(rule))
        ]
        return next(((rule, end) for rule in rules if look.issuperset(rule.look)), None)

    def type(self, token: Token, place: Place) -> LookRule | None:
        """The rule for a word's type."""
        look = token.look if self._typed else frozenset()
        return next((rule for rule in self._typed if look.issuperset(rule.look) and place.suits(rule)), None)

    def subentry(self, tokens: Sequence[Token], at: int) -> tuple[EntryRule, int] | None:
        """The rule for a subentry whose sign starts here, and the index of its first word."""
        if not self._subentries or not tokens[at].is_sign or not tokens[at].spaced:
            return None
        near = range(at, min(at + _MOST_SUBENTRY_TOKENS, len(tokens)))
        word = next((index for index in near if tokens[index].is_word), None)
        if word is None:
            return None
        rule = deciding_rule(self._subentries, "".join(t.text for t in tokens[at:word]), tokens[word].look)
        return (rule, word) if rule else None


def strength(rule: LookRule) -> tuple[int, int]:
    kinds = [trait.partition(" ")[0] for trait in rule.look]
    return max((_STRENGTH.index(kind) for kind in kinds if kind in _STRENGTH), default=-1), len(kinds)


def closing(tokens: Sequence[Token], at: int) -> int | None:
    """The index of the partner of the bracket or quotation mark that opens here."""
    opener = tokens[at].text
    closer, depth = _CLOSERS[opener], 1
    if opener == closer and not tokens[at].spaced and at and tokens[at - 1].is_word:
        return None
    for index in range(at + 1, min(at + _MOST_BRACKET_TOKENS, len(tokens))):
        depth += -1 if tokens[index].text == closer else tokens[index].text == opener
        if not depth and opener == "'" and tokens[index].spaced:
            return None  # both are glottal stops
        if not depth:
            return index
    return None


def _conditions(rule: FieldRule) -> int:
    return 2 * bool(rule.after) + bool(rule.within)


def _caption_tokens(caption: str) -> list[str]:
    return [plain_sign(text).lower() for text in split(caption)]


def _is_ordinary_word(tokens: Sequence[Token], start: int, end: int) -> bool:
    """Whether this is one word in lower case, after a comma and in the type of what follows."""
    word, following = tokens[start], next((token for token in tokens[end:] if token.is_word), tokens[start])
    is_alike = word.look == following.look
    return end == start + 1 and word.text.islower() and tokens[start - 1].text == "," and is_alike


def _caption_end(tokens: Sequence[Token], start: int, wanted: list[str]) -> int | None:
    """The index after a caption, if its tokens start here.

    Stops and colons may be missing. A bare word must be set off, or it is just a word of a sentence.
    """
    at, punctuated = start, False
    for text in wanted:
        if at < len(tokens) and plain_sign(tokens[at].text).lower() == text:
            at, punctuated = at + 1, punctuated or text in _OPTIONAL_IN_CAPTIONS
        elif text not in _OPTIONAL_IN_CAPTIONS or at == start:
            return None
    first, before = tokens[start], tokens[start - 1]
    set_off = (
        not start
        or not before.is_word
        or before.style != first.style
        or before.type.colour != first.type.colour
    )
    return at if at - start > 1 or first.is_sign or punctuated or set_off else None
