"""The fields of an entry, from the rules or else from its typefaces, scripts, brackets and numbers."""

from collections.abc import Sequence

from dictionary.markup import Style
from dictionary.numbers import plain_number
from dictionary.rules import EntryRule
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.typography import by_rules, captions, prose
from ml_backend.labelling.typography.conventions import Conventions
from ml_backend.labelling.typography.cursor import HEADWORD_CUE, UNFINISHED_CUE, Cursor, Guess
from ml_backend.labelling.typography.headwords import Head
from ml_backend.labelling.typography.matching import closing
from ml_backend.labelling.typography.words import (
    BEFORE_HEADWORD,
    DERIVATIONS,
    EXAMPLE_BULLETS,
    OPENING_QUOTES,
    SUBENTRY_BULLETS,
    is_abbreviated,
    is_bullet,
)

_BRACKETS = ("(", "[", "/", "（", "【", "〔")
_OPENS_FIELD = (*_BRACKETS, *BEFORE_HEADWORD, *OPENING_QUOTES, "¿", "¡")
_MOST_LABEL_WORDS = 3
_LONGEST_FORM_LABEL = 4
"""In letters."""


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
    readers = (
        *(_read_sense, by_rules.read_subentry, by_rules.read_caption, by_rules.read_brackets),
        *(_read_caption, _read_sign, _read_bracket, _read_subentry, by_rules.read_type),
        *(
            _read_quotation,
            _read_bold,
            _read_scientific_name,
            _read_derivation,
            _read_part_of_speech,
            _read_labelled_form,
        ),
    )
    while cursor.at < len(cursor.tokens):
        if not any(reader(cursor) for reader in readers):
            prose.read(cursor)
    return cursor.guesses


def _take_head(cursor: Cursor, head: Head, rule: EntryRule | None) -> None:
    marker = "se" if rule and rule.starts == "subentry" else "lx"
    stretches = [(head.headword, marker), (head.number, "hm"), (head.variant, "va")]
    for (cursor.at, end), code in sorted((stretch, code) for stretch, code in stretches if stretch):
        cursor.cue = HEADWORD_CUE if code == "lx" else ""
        cursor.take(end, code, rule if code == marker else None)
    cursor.previous, cursor.cue = marker, ""
    cursor.headword_script = next((t.script for t in cursor.tokens[head.headword[0] :] if t.is_word), None)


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
    caption = captions.at(cursor.tokens, cursor.at)
    if caption:
        cursor.expect(caption.marker, cue=f"caption {caption.name}")
        cursor.at = caption.end
    return bool(caption)


def _read_sign(cursor: Cursor) -> bool:
    token = cursor.tokens[cursor.at]
    if is_bullet(token.text):
        is_example = token.text == "¶" or (cursor.in_body and token.text in EXAMPLE_BULLETS)
        cursor.expect("xv" if is_example else "")
    elif not token.is_sign or token.text in _OPENS_FIELD:
        return False
    cursor.at += 1
    return True


def _read_bracket(cursor: Cursor) -> bool:
    opener, tokens = cursor.text(cursor.at), cursor.tokens
    if opener not in _BRACKETS:
        return False
    if cursor.at + 1 < len(tokens) and captions.at(tokens, cursor.at + 1):
        cursor.at += 1
        return True
    end = closing(tokens, cursor.at)
    marker = _bracketed_marker(cursor, opener, end) if end and end > cursor.at + 1 else ""
    if end and marker:
        by_rules.take_bracketed(cursor, end, marker)
        cursor.expect("" if marker == "xe" else cursor.expected, cursor.announcer, cursor.cue)
    return bool(marker)


def _bracketed_marker(cursor: Cursor, opener: str, end: int) -> str:
    """The marker of what stands in brackets; empty if they are a part of the text that follows."""
    inside, is_round = cursor.tokens[cursor.at + 1 : end], opener in "(（"
    following = next((token for token in cursor.tokens[end + 1 : end + 3] if token.is_word), None)
    stands_alone = following is None or captions.at(cursor.tokens, cursor.tokens.index(following)) is not None
    if cursor.expected == "xe" and is_round:
        return "xe" if stands_alone or cursor.sense_number(end + 1) is not None else ""
    if opener == cursor.conventions.label_bracket and not cursor.in_body and cursor.previous != "ps":
        return "ps"
    is_label = inside[0].style == Style.ITALIC and not cursor.conventions.meanings_are_italic
    in_meaning = cursor.in_body or cursor.announcer or (cursor.sense and not is_label)
    if (is_round and in_meaning) or cursor.expected == "xe":
        return ""
    if cursor.in_body and not cursor.expected:
        return "et" if opener == "[" and any(token.is_word for token in inside) else "nt"
    is_phrase = any(token.spaced for token in inside[1:]) and inside[0].text.islower() and not inside[0].style
    is_foreign = inside[0].script not in ("Latn", cursor.headword_script)
    if cursor.previous == "ps" and (stands_alone or is_foreign or (is_phrase and opener == "[")):
        return ""
    if is_round and is_abbreviated(inside) and inside[0].text.islower():
        return "ps"
    if inside[0].style == Style.ITALIC or inside[0].text[0].isupper():
        return "ue"
    return "" if is_round and cursor.previous == "ps" else "va" if is_round else "ph"


def _read_quotation(cursor: Cursor) -> bool:
    """Quotation marks hold a translation after an example, and a meaning where one is due."""
    is_due = cursor.expected == "xe" or not (cursor.expected or cursor.in_body)
    end = closing(cursor.tokens, cursor.at) if is_due and cursor.text(cursor.at) in OPENING_QUOTES else None
    if end is None:
        return False
    following = cursor.tokens[min(end + 1, len(cursor.tokens) - 1)]
    if following.text.islower() and following.style == cursor.tokens[end].style:
        return False
    by_rules.take_bracketed(cursor, end, cursor.expected or "ge")
    cursor.expect("")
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
    words = sum(token.spaced for token in cursor.tokens[cursor.at + 1 : end] if not token.opens_line) + 1
    guess = "xv" if words > 2 or cursor.text(end - 1) in "!?" else "se" if cursor.in_body else "va"
    marker = cursor.expected if cursor.expected not in ("", "xe") else guess
    cursor.take(end, marker, cursor.announcer)
    cursor.expect("xe" if marker == "xv" else "")
    return True


def _read_scientific_name(cursor: Cursor) -> bool:
    end = prose.scientific_name_end(cursor, cursor.at) if cursor.in_body and not cursor.expected else None
    if end:
        cursor.take(end, "sc")
    return bool(end)


def _read_derivation(cursor: Cursor) -> bool:
    """A label such as "caus" before the first meaning is a note on grammar."""
    if cursor.in_body or cursor.expected or cursor.text(cursor.at) not in DERIVATIONS:
        return False
    is_part_of_speech = cursor.tokens[cursor.at].style == Style.ITALIC and cursor.previous != "ps"
    is_word = (
        cursor.text(cursor.at) == "pass" and not cursor.in_subentry and cursor.text(cursor.at + 1) != "."
    )
    if is_part_of_speech or is_word:
        return False
    cursor.cue = "derivation"
    cursor.take(cursor.at + 1 + (cursor.text(cursor.at + 1) == "."), "ng")
    cursor.cue = ""
    return True


def _read_part_of_speech(cursor: Cursor) -> bool:
    if cursor.expected:
        return False
    token, conventions = cursor.tokens[cursor.at], cursor.conventions
    if conventions.label_colour and token.type.colour == conventions.label_colour:
        end = cursor.skip(cursor.at, lambda one: one.type.colour == conventions.label_colour)
        end = end if cursor.previous in ("lx", "hm", "se", "ph", "sn") and end < len(cursor.tokens) else 0
    else:
        end = _italic_label_end(cursor) if token.style == Style.ITALIC else _listed_label_end(cursor)
    if end > cursor.at:
        cursor.take(end, "ps")
        cursor.in_body = False
        return True
    return False


def _italic_label_end(cursor: Cursor) -> int:
    """The end of the run of italics at the cursor, if it is a part of speech; else 0."""
    end = cursor.skip(cursor.at, lambda token: token.style == Style.ITALIC)
    run = cursor.tokens[cursor.at : end]
    words = [token.text for token in run if token.is_word]
    if not words or len(words) > _MOST_LABEL_WORDS:
        return 0
    abbreviated = is_abbreviated(run) and run[-1].text == "." and not words[0].istitle()
    if cursor.conventions.meanings_are_italic:
        return end if abbreviated and words[0] in cursor.conventions.parts_of_speech else 0
    is_example = cursor.in_body and len(words) > 1 and words[0] not in cursor.conventions.parts_of_speech
    return end if (abbreviated and not is_example) or not cursor.in_body else 0


def _listed_label_end(cursor: Cursor) -> int:
    """The end of the known parts of speech at the cursor, with the stops and words joined to them."""
    if cursor.in_body or cursor.text(cursor.at).lower() not in cursor.conventions.parts_of_speech:
        return 0
    labels = cursor.conventions.parts_of_speech
    end = cursor.skip(
        cursor.at, lambda t: t.text.lower() in labels or (not t.spaced and (t.text == "." or not t.is_sign))
    )
    is_class = cursor.text(end - 1) == "." and cursor.text(end) in tuple("23456789")
    end += is_class and cursor.sense_number(end) is None
    is_meaning = end == len(cursor.tokens) or (
        cursor.previous == "ps" and "." not in map(cursor.text, range(cursor.at, end))
    )
    return 0 if is_meaning else end


def _read_labelled_form(cursor: Cursor) -> bool:
    """A short label, a colon and one word, before the first meaning: a form of a paradigm."""
    label = cursor.tokens[cursor.at]
    is_label = label.text.islower() and len(label.text) <= _LONGEST_FORM_LABEL
    is_due = not cursor.in_body or any(guess.marker == "pdl" for guess in cursor.guesses)
    if cursor.expected or not is_due or not is_label or cursor.text(cursor.at + 1) != ":":
        return False
    end = cursor.skip(cursor.at + 3, lambda token: not token.spaced)
    if end >= len(cursor.tokens):
        return False
    cursor.cue = f"label {label.text}"
    cursor.take(cursor.at + 1, "pdl")
    cursor.at += 1
    cursor.take(end, "pdv")
    cursor.cue = ""
    return True
