"""The fields of an entry, from the rules or else from its typefaces, scripts, brackets and numbers."""

from collections.abc import Sequence

from dictionary.hyphens import HYPHENS
from dictionary.letters import fold
from dictionary.numbers import plain_number
from dictionary.rules import EntryRule
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.typography import brackets, by_rules, captions, labels, prose
from ml_backend.labelling.typography.conventions import Conventions
from ml_backend.labelling.typography.cursor import HEADWORD_CUE, UNFINISHED_CUE, Cursor, Guess
from ml_backend.labelling.typography.headwords import Head
from ml_backend.labelling.typography.words import (
    BEFORE_HEADWORD,
    EXAMPLE_BULLETS,
    OPENING_QUOTES,
    SUBENTRY_BULLETS,
    is_bullet,
    word_count,
)

_OPENS_FIELD = (*brackets.OPENERS, *BEFORE_HEADWORD, *OPENING_QUOTES, "¿", "¡")
_PHRASE_WORDS = 3
"""So many words after "pl." are a meaning, and not a form."""


def read_entry(
    tokens: Sequence[Token], conventions: Conventions, head: Head, rule: EntryRule | None
) -> list[Guess]:
    """The fields of an entry. `rule` is the one that started it, if any did."""
    cursor = Cursor(tokens, conventions)
    _take_head(cursor, head, rule)
    return _read_fields(cursor)


def read_rest(tokens: Sequence[Token], conventions: Conventions, unfinished: str) -> list[Guess]:
    """The fields with which a page continues the one before. `unfinished` is the first one's marker."""
    cursor = Cursor(tokens, conventions)
    cursor.in_body = True
    if unfinished and tokens:
        cursor.expect(unfinished, cue=UNFINISHED_CUE)
        prose.read(cursor)
    return _read_fields(cursor)


def _read_fields(cursor: Cursor) -> list[Guess]:
    while cursor.at < len(cursor.tokens):
        if not any(reader(cursor) for reader in _READERS):
            prose.read(cursor)
    return cursor.guesses


def _take_head(cursor: Cursor, head: Head, rule: EntryRule | None) -> None:
    marker = "se" if rule and rule.starts == "subentry" else "lx"
    stretches = [(head.headword, marker), (head.number, "hm"), (head.variant, "va")]
    for (cursor.at, end), code in sorted((stretch, code) for stretch, code in stretches if stretch):
        cursor.cue = HEADWORD_CUE if code == "lx" else ""
        cursor.take(end, code, rule if code == marker else None)
    cursor.previous, cursor.cue = marker, ""
    cursor.headword = next((token for token in cursor.tokens[head.headword[0] :] if token.is_word), None)
    cursor.stem = fold(cursor.headword.text)[: captions.STEM_LETTERS] if cursor.headword else ""


def _read_sense(cursor: Cursor) -> bool:
    """Like each `_read_` function, takes a field of its kind if one is next, and says whether it did."""
    number = cursor.sense_number(cursor.at)
    if number is None:
        return False
    cursor.expect("")
    cursor.at, cursor.sense = number, int(plain_number(cursor.text(number)))
    cursor.take(number + 1, "sn")
    cursor.at += cursor.text(cursor.at) == "°"
    cursor.in_body = False
    return True


def _read_caption(cursor: Cursor) -> bool:
    caption = cursor.caption(cursor.at)
    if caption and caption.marker == "pl" and _has_own_meaning(cursor, caption.end):
        cursor.take(caption.end + 1, "ps")
        cursor.in_body = False
    elif caption:
        cursor.expect(caption.marker, cue=f"caption {caption.name}")
        cursor.pass_over(caption.end)
    return bool(caption)


def _has_own_meaning(cursor: Cursor, at: int) -> bool:
    """Whether "pl." is followed by a phrase in the type of meanings, and not by a form."""
    phrase = cursor.tokens[at + 1 : at + 1 + _PHRASE_WORDS]
    look = cursor.meaning.look if cursor.meaning else None
    return sum(token.is_word and token.spaced and token.look == look for token in phrase) == _PHRASE_WORDS


def _read_sign(cursor: Cursor) -> bool:
    token = cursor.tokens[cursor.at]
    if is_bullet(token.text):
        is_example = token.text == "¶" or (cursor.in_body and token.text in EXAMPLE_BULLETS)
        cursor.expect("xv" if is_example else "")
    elif not token.is_sign or token.text in _OPENS_FIELD:
        return False
    cursor.at += 1
    return True


def _bold_end(cursor: Cursor) -> int:
    end = cursor.at + 1
    while end < len(cursor.tokens) and cursor.tokens[end].bold:
        if cursor.sense_number(end) is not None or cursor.text(end) == "[":
            break
        end += 1
    return end


def _read_subentry(cursor: Cursor) -> bool:
    if not cursor.tokens[cursor.at].bold or cursor.text(cursor.at - 1) not in tuple(SUBENTRY_BULLETS):
        return False
    cursor.take(_bold_end(cursor), "se")
    cursor.expect("")
    return True


def _read_bold(cursor: Cursor) -> bool:
    if not cursor.tokens[cursor.at].bold:
        return False
    end = _bold_end(cursor)
    marker = cursor.expected if cursor.expected not in ("", "xe") else _bold_marker(cursor, end)
    cursor.take(end, marker, cursor.announcer)
    cursor.expect("xe" if marker == "xv" else "")
    return True


def _bold_marker(cursor: Cursor, end: int) -> str:
    """The marker of a run of bold inside an entry.

    A phrase is an example, unless a part of speech follows it. One word is a subentry or another form.
    """
    run = cursor.tokens[cursor.at : end]
    words = word_count(run)
    is_labelled = cursor.text(end) in cursor.conventions.parts_of_speech and cursor.text(end + 1) == "."
    if (words > 2 or run[-1].text in "!?" or (words == 2 and cursor.in_body)) and not is_labelled:
        return "xv"
    if cursor.in_body or (cursor.meaning and cursor.previous == "ps"):
        return "se"
    return "pdv" if run[0].text in HYPHENS else "va"


def _read_scientific_name(cursor: Cursor) -> bool:
    end = prose.scientific_name_end(cursor, cursor.at) if cursor.in_body and not cursor.expected else None
    if end:
        cursor.take(end, "sc")
    return bool(end)


_READERS = (
    _read_sense,
    by_rules.read_subentry,
    by_rules.read_caption,
    by_rules.read_brackets,
    _read_caption,
    brackets.read_origin,
    _read_sign,
    brackets.read_bracket,
    _read_subentry,
    by_rules.read_type,
    brackets.read_quotation,
    _read_bold,
    _read_scientific_name,
    labels.read_transliteration,
    labels.read_derivation,
    labels.read_part_of_speech,
    labels.read_labelled_form,
    labels.read_forms,
)
"""Tried in this order at the start of each field. Text that none takes is prose."""
