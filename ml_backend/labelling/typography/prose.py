"""Running text that no rule, caption or bracket claims: which field it is, and where that ends."""

import re
import unicodedata
from collections.abc import Sequence

from dictionary.markup import Style
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.typography import by_rules, captions
from ml_backend.labelling.typography.cursor import Cursor
from ml_backend.labelling.typography.matching import closing
from ml_backend.labelling.typography.words import MIXED_WITH, OPENING_QUOTES, is_bullet

_SEPARATORS = ";:.?!—–；：。"
_BINOMIAL = re.compile(r"[A-Z][a-z]{2,} [a-z]{2,}$")
_LONGEST_STRAY_WORD = 3
"""In letters."""


def read(cursor: Cursor) -> None:
    """Take the text up to whatever starts another field."""
    tokens, start = cursor.tokens, cursor.at
    first = next((token for token in tokens[start : start + 8] if token.is_word), tokens[start])
    marker, rule = cursor.expected or _marker(cursor, first), cursor.announcer
    end, depth = start + 1, int(unicodedata.category(cursor.text(start)[0]) == "Ps")
    while end < len(tokens) and not _ends(cursor, end, first, marker, depth):
        category = unicodedata.category(tokens[end].text[0])
        depth = max(depth + (category == "Ps") - (category == "Pe"), 0)
        end += 1
    is_announced = rule or cursor.cue or cursor.has_plain_examples
    if (
        marker == "xv"
        and is_announced
        and _is_all_alike(tokens[start:], first)
        and not _translation_follows(cursor, end)
    ):
        # With no change of type to tell, the translation starts after the first comma.
        end = next((at for at in range(start + 1, end) if tokens[at].text in ",:"), end)
        cursor.has_plain_examples = True
    if marker in ("ge", "xe") and first.script not in (None, "Latn") and not rule:
        marker = marker[0] + "n"
    cursor.take(end, marker, rule)
    cursor.in_body = cursor.in_body or marker not in ("va", "pdv")
    cursor.expect("xe" if marker == "xv" else "")


def scientific_name_end(cursor: Cursor, at: int) -> int | None:
    """The end of a genus and species in italics that start here, if no translation follows them."""
    if cursor.tokens[at].style != Style.ITALIC or cursor.conventions.meanings_are_italic:
        return None
    end = cursor.skip(at, lambda token: token.style == Style.ITALIC)
    after = cursor.skip(end, lambda token: token.text in ".,;)")
    is_last = after == len(cursor.tokens) or is_bullet(cursor.text(after)) or _starts_field(cursor, after)
    return end if is_last and _BINOMIAL.match(f"{cursor.text(at)} {cursor.text(at + 1)}") else None


def _opens_plain_example(cursor: Cursor, at: int) -> bool:
    return cursor.has_plain_examples and captions.opens_example(cursor.tokens, at, cursor.stem)


def _starts_field(cursor: Cursor, at: int) -> bool:
    return cursor.sense_number(at) is not None or cursor.caption(at) is not None


def _is_all_alike(tokens: Sequence[Token], first: Token) -> bool:
    return all(
        (token.style, token.script) == (first.style, first.script) for token in tokens if token.is_word
    )


def _translation_follows(cursor: Cursor, at: int) -> bool:
    if at == len(cursor.tokens):
        return False
    caption = cursor.conventions.rules.caption(cursor.tokens, at, cursor.place._replace(previous="xv"))
    return cursor.text(at) in ("(", *OPENING_QUOTES) or (caption is not None and caption[0].marker != "xv")


def _marker(cursor: Cursor, first: Token) -> str:
    """Meanings have one of upright and italic type, and one colour. The headwords' language has another."""
    if _opens_plain_example(cursor, cursor.at):
        return "xv"
    meaning, are_italic = cursor.meaning, cursor.conventions.meanings_are_italic
    colours = (cursor.conventions.meaning_colour, meaning and meaning.type.colour)
    recoloured = meaning and meaning.script == first.script and first.type.colour not in colours
    if (first.style == Style.ITALIC) == are_italic:
        return "xv" if recoloured and cursor.in_body else "ge"
    if cursor.in_body:
        return "xv"
    return ("pdv" if cursor.previous == "ps" else "va") if are_italic else "ge"


def _ends(cursor: Cursor, at: int, first: Token, marker: str, depth: int) -> bool:
    token = cursor.tokens[at]
    if is_bullet(token.text):
        return True
    if depth:
        return False
    if token.text == "(" and at + 1 < len(cursor.tokens) and cursor.caption(at + 1):
        return cursor.text(at + 1).lower() != "lit" and _is_last(cursor, at)
    if _starts_field(cursor, at) or (marker == "ge" and scientific_name_end(cursor, at)):
        return True
    if token.start <= first.start:
        return False
    if by_rules.starts_here(cursor, at, marker if cursor.announcer else cursor.conventions.fitted(marker)):
        return True
    if marker != "xv" and cursor.text(at - 1) in ",;:" and _opens_plain_example(cursor, at):
        return True
    if token.is_sign:
        return _ends_at_sign(cursor, at, marker) or (
            token.spaced and _ends_at_style(cursor, at, first, marker)
        )
    if token.is_word and all(_changes_type(cursor, part, first) for part in cursor.word_parts(at)):
        return True
    if token.is_word and token.script not in (None, first.script):
        # A gloss may quote a word in the headwords' script, but Latin letters after Han are a new field.
        quoted = token.script == cursor.headword_script != "Latn" and marker != "xv"
        return not quoted and token.script not in MIXED_WITH.get(first.script or "", ())
    return _ends_at_style(cursor, at, first, marker)


def _ends_at_sign(cursor: Cursor, at: int, marker: str) -> bool:
    token = cursor.tokens[at]
    if token.text == "【" or (token.text == "[" and marker not in ("xv", "xe")):
        return token.text == "[" or cursor.caption(min(at + 1, len(cursor.tokens) - 1)) is not None
    if token.text == "（" and token.spaced and not token.opens_line:
        return True
    if marker == "xv" and token.spaced and token.text in ("(", *OPENING_QUOTES):
        return _is_last(cursor, at)
    if marker in ("va", "pdv") and token.text == "(" and token.spaced:
        return True
    return token.text in ")]" and marker not in ("ge", "xe", "xv") and cursor.announcer is None


def _is_last(cursor: Cursor, at: int) -> bool:
    """Whether the brackets or quotation marks that open here are the last thing in a field."""
    end = closing(cursor.tokens, at)
    after = len(cursor.tokens) if end is None else cursor.skip(end + 1, lambda token: token.text in ".;,")
    return end is not None and (after == len(cursor.tokens) or _starts_field(cursor, after))


def _ends_at_style(cursor: Cursor, at: int, first: Token, marker: str) -> bool:
    token, before = cursor.tokens[at], cursor.text(at - 1)
    if any(part.style == first.style for part in cursor.word_parts(at)):
        return False
    if cursor.conventions.meanings_are_italic and token.is_word:
        is_stray = len(token.text) <= _LONGEST_STRAY_WORD and cursor.text(at + 1) == ","
        return (
            (before in _SEPARATORS + ",)" and not is_stray) or token.style == Style.ITALIC or marker == "xe"
        )
    if marker == "xe" and cursor.example and token.style == cursor.example.style:
        return True
    return before in _SEPARATORS or (token.opens_line and token.bold) or bool(first.style)


def _changes_type(cursor: Cursor, token: Token, first: Token) -> bool:
    """Whether a word has another colour than the field's first, or a look that a rule names."""
    rule = cursor.conventions.rules.type(token, cursor.place._replace(previous="", in_body=True))
    is_ruled = rule is not None and not first.look.issuperset(rule.look)
    return is_ruled or token.type.colour != first.type.colour
