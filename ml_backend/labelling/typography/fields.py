"""The fields of an entry, from the rules or else from its typefaces, scripts, brackets and numbers."""

import unicodedata
from collections.abc import Sequence

from dictionary.captions import CAPTIONS
from dictionary.markup import Style
from dictionary.numbers import plain_number
from dictionary.rules import EntryRule
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.typography import by_rules
from ml_backend.labelling.typography.cursor import Conventions, Cursor, Guess
from ml_backend.labelling.typography.headwords import Head
from ml_backend.labelling.typography.matching import closing
from ml_backend.labelling.typography.words import (
    BEFORE_HEADWORD,
    EXAMPLE_BULLETS,
    MIXED_WITH,
    SUBENTRY_BULLETS,
    is_bullet,
)

_BRACKETS = ("(", "[", "/", "（", "【", "〔")
_OPENS_FIELD = (*_BRACKETS, *BEFORE_HEADWORD, "~", "“", '"', "«", "¿", "¡")
_SEPARATORS = ";:.?!—–；：。"
_LONGEST_ABBREVIATION = 5
"""In letters."""


def read_entry(
    tokens: Sequence[Token], conventions: Conventions, head: Head | None = None, rule: EntryRule | None = None
) -> list[Guess]:
    """With no `head`, the tokens continue an entry of the page before. `rule` is what started the entry."""
    cursor = Cursor(tokens, conventions)
    cursor.in_body = head is None
    if head:
        marker = "se" if rule and rule.starts == "subentry" else "lx"
        stretches = [(head.headword, marker), *([(head.number, "hm")] if head.number else [])]
        for (cursor.at, end), code in sorted(stretches):
            cursor.take(end, code, None if code == "hm" else rule)
        cursor.previous = marker
    script = (
        next((token.script for token in tokens[head.headword[0] :] if token.is_word), None) if head else None
    )
    readers = (
        *(_read_sense, by_rules.read_subentry, by_rules.read_caption, by_rules.read_brackets),
        *(_read_caption, _read_sign, _read_bracket, _read_subentry, by_rules.read_type),
        *(_read_bold, _read_part_of_speech),
    )
    while cursor.at < len(tokens):
        if not any(reader(cursor) for reader in readers):
            _read_text(cursor, script)
    return cursor.guesses


def _read_sense(cursor: Cursor) -> bool:
    """Like each `_read_` function, takes a field of its kind if one is next, and says whether it did."""
    if not cursor.is_sense_number(cursor.at):
        return False
    cursor.sense = int(plain_number(cursor.text(cursor.at)))
    cursor.take(cursor.at + 1, "sn")
    cursor.in_body = False
    cursor.expect("")
    return True


def _is_caption(cursor: Cursor, at: int) -> bool:
    token = cursor.tokens[at]
    if token.text.lower() not in CAPTIONS or token.bold:
        return False
    before, after = cursor.text(at - 1), cursor.text(at + 1)
    bold_next = at + 1 < len(cursor.tokens) and cursor.tokens[at + 1].bold
    opens = before in ".;([【:" or token.opens_line or token.style == Style.ITALIC
    set_off = after in (".", ":", "】") or bold_next or (token.text.istitle() and before == ".")
    return token.is_sign or (opens and set_off and at + 2 < len(cursor.tokens))


def _read_caption(cursor: Cursor) -> bool:
    if not _is_caption(cursor, cursor.at):
        return False
    cursor.expect(CAPTIONS[cursor.text(cursor.at).lower()])
    cursor.at += 1
    return True


def _read_sign(cursor: Cursor) -> bool:
    token = cursor.tokens[cursor.at]
    if is_bullet(token.text):
        cursor.expect("xv" if cursor.in_body and token.text in EXAMPLE_BULLETS else "")
    elif not token.is_sign or token.text in _OPENS_FIELD:
        return False
    cursor.at += 1
    return True


def _read_bracket(cursor: Cursor) -> bool:
    opener, tokens = cursor.text(cursor.at), cursor.tokens
    if opener not in _BRACKETS:
        return False
    if cursor.at + 1 < len(tokens) and _is_caption(cursor, cursor.at + 1):
        cursor.at += 1
        return True
    end = closing(tokens, cursor.at)
    inside, is_round = tokens[cursor.at + 1 : end], opener in "(（"
    if end is None or not inside or (is_round and (cursor.in_body or cursor.sense or cursor.announcer)):
        return False
    if cursor.in_body and cursor.expected in ("", "xe"):
        marker = "et" if opener == "[" and any(token.is_word for token in inside) else "nt"
    elif is_round and _is_abbreviated(inside) and inside[0].text.islower():
        marker = "ps"
    elif inside[0].style == Style.ITALIC or inside[0].text[0].isupper():
        marker = "ue"
    else:
        marker = "va" if is_round else "ph"
    by_rules.take_bracketed(cursor, end, marker)
    return True


def _is_abbreviated(tokens: Sequence[Token]) -> bool:
    short = all(len(token.text) <= _LONGEST_ABBREVIATION for token in tokens if token.is_word)
    return short and any(token.text == "." for token in tokens[-2:])


def _bold_end(cursor: Cursor) -> int:
    end = cursor.at + 1
    while end < len(cursor.tokens) and cursor.tokens[end].bold:
        if cursor.is_sense_number(end) or cursor.text(end) == "[":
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
    guess = "xv" if words > 2 else "se" if cursor.in_body else "va"
    marker = cursor.expected if cursor.expected not in ("", "xe") else guess
    cursor.take(end, marker, cursor.announcer)
    cursor.expect("xe" if marker == "xv" else "")
    return True


def _read_part_of_speech(cursor: Cursor) -> bool:
    if cursor.expected:
        return False
    tokens, start = cursor.tokens, cursor.at
    if tokens[start].style == Style.ITALIC:
        end = cursor.skip(start, lambda token: token.style == Style.ITALIC)
        words = [token.text for token in tokens[start:end] if token.is_word]
        likely = _is_abbreviated(tokens[start:end]) and tokens[end - 1].text == "." and len(words) <= 3
        likely = likely and words[:1] != [word.title() for word in words[:1]]
        if cursor.conventions.meanings_are_italic:
            likely = likely and words[:1] != [] and words[0] in cursor.conventions.parts_of_speech
        if not likely and (cursor.in_body or len(words) > 3 or cursor.conventions.meanings_are_italic):
            return False
    else:
        labels = cursor.conventions.parts_of_speech
        end = cursor.skip(start, lambda t: t.text.lower() in labels or (t.text == "." and not t.spaced))
        if cursor.in_body or end == start:
            return False
    cursor.take(end, "ps")
    cursor.in_body = False
    return True


def _read_text(cursor: Cursor, headword_script: str | None) -> None:
    """Take the text up to whatever starts another field."""
    tokens, start = cursor.tokens, cursor.at
    first = next((token for token in tokens[start : start + 8] if token.is_word), tokens[start])
    marker = cursor.expected or _marker_of_text(cursor, first)
    end, depth = start + 1, int(unicodedata.category(cursor.text(start)[0]) == "Ps")
    while end < len(tokens) and not _ends_text(cursor, end, first, marker, depth, headword_script):
        category = unicodedata.category(tokens[end].text[0])
        depth = max(depth + (category == "Ps") - (category == "Pe"), 0)
        end += 1
    if (
        marker == "xv"
        and cursor.announcer
        and all(t.style == first.style for t in tokens[start:] if t.is_word)
    ):
        # With no change of type to tell, the translation starts after the first comma.
        end = next((at for at in range(start + 1, end) if tokens[at].text in ",:"), end)
    rule = cursor.announcer
    if marker in ("ge", "xe") and first.script != "Latn" and not rule:
        marker = marker[0] + "n"
    cursor.take(end, marker, rule)
    cursor.in_body = cursor.in_body or marker not in ("va", "pdv")
    cursor.expect("xe" if marker == "xv" else "")


def _marker_of_text(cursor: Cursor, first: Token) -> str:
    """Meanings have one of upright and italic type, and the headwords' language has the other."""
    if (first.style == Style.ITALIC) == cursor.conventions.meanings_are_italic:
        return "ge"
    if cursor.in_body:
        return "xv"
    return ("pdv" if cursor.previous == "ps" else "va") if cursor.conventions.meanings_are_italic else "ge"


def _ends_text(
    cursor: Cursor, at: int, first: Token, marker: str, depth: int, headword_script: str | None
) -> bool:
    token, before = cursor.tokens[at], cursor.text(at - 1)
    if is_bullet(token.text) or (not depth and (cursor.is_sense_number(at) or _is_caption(cursor, at))):
        return True
    if depth or token.start <= first.start:
        return False
    if by_rules.starts_here(cursor, at, marker if cursor.announcer else cursor.conventions.fitted(marker)):
        return True
    is_prose = marker in ("ge", "xe", "xv") or cursor.announcer is not None
    if token.text in ("[", "【", "]") or (not is_prose and token.text == ")"):
        return True
    if marker in ("va", "pdv") and token.text == "(" and token.spaced:
        return True
    if token.is_word and _changes_type(cursor, token, first):
        return True
    if token.is_word and token.script not in (None, first.script):
        # A gloss may quote a word in the headwords' script, but Latin letters after Han are a new field.
        quoted = token.script == headword_script != "Latn" and marker != "xv"
        return not quoted and token.script not in MIXED_WITH.get(first.script or "", ())
    if token.style == first.style or (token.is_sign and not token.spaced):
        return False
    if cursor.conventions.meanings_are_italic and token.is_word:
        return (before in _SEPARATORS + "," and len(token.text) > 3) or token.style == Style.ITALIC
    return before in _SEPARATORS or (token.opens_line and token.bold) or bool(first.style)


def _changes_type(cursor: Cursor, token: Token, first: Token) -> bool:
    """Whether a word has another colour than the field's first, or a look that a rule names."""
    rule = cursor.conventions.rules.type(token, cursor.place._replace(previous=""))
    return token.type.colour != first.type.colour or (
        rule is not None and not first.look.issuperset(rule.look)
    )
