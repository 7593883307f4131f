"""Reading the fields that a dictionary's own rules give. Each `read_` function says whether it took one."""

from dictionary.markers import MARKERS
from dictionary.markup import Style
from dictionary.rules import LookRule
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.typography import headwords
from ml_backend.labelling.typography.cursor import Cursor
from ml_backend.labelling.typography.matching import closing, strength
from ml_backend.labelling.typography.words import is_bullet

TRANSLATION_OF = {code: "x" + code[1] for code in MARKERS if code[0] in "gd" and code[1] in "enr"}
"""For each marker of a meaning, that of an example's translation in the same language."""

LONGEST_STRAY_WORD = 3
"""In letters. One such word in another type, such as "or", does not end a field."""


def starts_here(cursor: Cursor, at: int, marker: str) -> bool:
    """Whether a rule ends the running field, which has `marker`, at this token."""
    rules, token = cursor.conventions.rules, cursor.tokens[at]
    place = cursor.place._replace(in_body=cursor.in_body or marker in TRANSLATION_OF, previous=marker)
    if not token.is_word:
        return any(match(cursor.tokens, at, place) for match in (rules.caption, rules.brackets)) or bool(
            rules.subentry(cursor.tokens, at)
        )
    return rules.caption(cursor.tokens, at, place) is not None


def read_subentry(cursor: Cursor) -> bool:
    found = cursor.conventions.rules.subentry(cursor.tokens, cursor.at)
    if found:
        rule, word = found
        start, end = headwords.head(cursor.tokens[cursor.at :], word - cursor.at).headword
        cursor.at, end = cursor.at + start, cursor.at + end
        cursor.take(end, "se", rule)
        cursor.expect("")
    return bool(found)


def read_caption(cursor: Cursor) -> bool:
    found = cursor.conventions.rules.caption(cursor.tokens, cursor.at, cursor.place)
    if found:
        rule, end = found
        cursor.expect(rule.marker, rule)
        cursor.pass_over(end, rule)
    return bool(found)


def read_brackets(cursor: Cursor) -> bool:
    found = cursor.conventions.rules.brackets(cursor.tokens, cursor.at, cursor.place)
    if found:
        rule, end = found
        translates = cursor.previous == "xv" and rule.marker in TRANSLATION_OF
        take_bracketed(cursor, end, TRANSLATION_OF[rule.marker] if translates else rule.marker, rule)
        if cursor.previous in TRANSLATION_OF.values():
            cursor.expect("")
    return bool(found)


def take_bracketed(cursor: Cursor, end: int, marker: str, rule: LookRule | None = None) -> None:
    """Take what stands between the bracket at the cursor and its partner at `end`.

    Brackets inside may be fields apart, and the text after them starts anew.
    """
    tokens = cursor.tokens
    cursor.at += 1
    at = cursor.at
    while at < end:
        previous = marker if at > cursor.at else cursor.previous
        inner = _inner_field(cursor, at, previous, marker)
        if inner and inner[0] < end and tokens[at].text != cursor.text(cursor.at - 1) and tokens[at].spaced:
            if at > cursor.at:
                cursor.take(at, marker, rule)
            take_bracketed(cursor, *inner)
            at = cursor.at = cursor.skip(cursor.at, lambda token: token.text in ",;")
        else:
            at += 1
    if cursor.at < end:
        cursor.take(end, marker, rule)
    cursor.at = end + 1


def _inner_field(
    cursor: Cursor, at: int, previous: str, outer: str
) -> tuple[int, str, LookRule | None] | None:
    """The end, marker and rule of brackets within a field. A variant's hold its sound or its dialect."""
    found = cursor.conventions.rules.brackets(cursor.tokens, at, cursor.place._replace(previous=previous))
    if found and (outer != "va" or found[0].after == previous or previous == "va"):
        return found[1], found[0].marker, found[0]
    marker = {"[": "ve", "/": "ph"}.get(cursor.text(at)) if outer == "va" else None
    return (end, marker, None) if marker and (end := closing(cursor.tokens, at)) else None


def read_type(cursor: Cursor) -> bool:
    """Take a run of type that a rule names, unless a caption has announced another field."""
    first = cursor.skip(cursor.at, lambda token: not token.is_word)
    announced = cursor.announcer or cursor.expected not in ("", "xv", "xe")
    if first == len(cursor.tokens) or announced:
        return False
    rule = cursor.conventions.rules.type(cursor.tokens[first], cursor.place)
    if rule is None:
        return False
    end = first + 1
    while end < len(cursor.tokens) and (following := _goes_on(cursor, end, rule)):
        end = following
    while end > first + 1 and cursor.tokens[end - 1].spaced and cursor.text(end - 1) in "“«(*[-~¿¡":
        end -= 1
    translates = cursor.previous == "xv" and rule.marker in TRANSLATION_OF
    cursor.take(end, TRANSLATION_OF[rule.marker] if translates else rule.marker, rule)
    cursor.expect("xe" if rule.marker == "xv" else "")
    return True


def _goes_on(cursor: Cursor, at: int, rule: LookRule) -> int | None:
    """The index after the token or caption that continues a field of this type; None at its end."""
    rules, token = cursor.conventions.rules, cursor.tokens[at]
    if starts_here(cursor, at, rule.marker):
        # A word such as "e.g." that is followed by more of the same type is part of the sentence.
        caption = rules.caption(cursor.tokens, at, cursor.place) if token.is_word else None
        after = cursor.skip(caption[1], lambda one: one.is_sign) if caption else len(cursor.tokens)
        inside = after < len(cursor.tokens) and _fits(cursor, cursor.tokens[after], rule)
        return after if inside and rule.marker in TRANSLATION_OF and token.style != Style.PLAIN else None
    if is_bullet(token.text) or cursor.sense_number(at) is not None or token.text in "【〔":
        return None
    if (shared := cursor.caption(at)) and shared.marker != rule.marker and cursor.text(at - 1) != "(":
        return None
    if not token.is_word:
        return None if token.text in "([" and token.spaced and not _bracket_fits(cursor, at, rule) else at + 1
    if any(_fits(cursor, part, rule) for part in cursor.word_parts(at)):
        return at + 1
    following = cursor.skip(at + 1, lambda one: one.text in ",;")
    stray = len(token.text) <= LONGEST_STRAY_WORD and token.text.islower() and following < len(cursor.tokens)
    return (
        at + 1
        if stray and cursor.tokens[following].is_word and _fits(cursor, cursor.tokens[following], rule)
        else None
    )


def _bracket_fits(cursor: Cursor, at: int, rule: LookRule) -> bool:
    word = cursor.skip(at, lambda token: token.is_sign)
    return word < len(cursor.tokens) and _fits(cursor, cursor.tokens[word], rule)


def _fits(cursor: Cursor, token: Token, rule: LookRule) -> bool:
    """Whether a word has the rule's look, and no rarer one that another rule names."""
    if not token.look.issuperset(rule.look):
        return False
    other = cursor.conventions.rules.type(token, cursor.place._replace(previous=rule.marker))
    return other is None or strength(other) <= strength(rule)
