"""Running text that no rule, caption or bracket claims: which field it is, and where that ends."""

import re
import unicodedata
from collections.abc import Sequence

from dictionary.captions import CAPTIONS
from dictionary.markup import Style
from ml_backend.labelling.tokens import Token
from ml_backend.labelling.typography import by_rules, captions
from ml_backend.labelling.typography.cursor import Cursor
from ml_backend.labelling.typography.matching import closing
from ml_backend.labelling.typography.words import (
    DERIVATIONS,
    MIXED_WITH,
    OPENING_QUOTES,
    is_abbreviated,
    is_bullet,
    is_reference,
    word_count,
)

_SEPARATORS = ";:.?!—–；：。"
_BINOMIAL = re.compile(r"[A-Z][a-z]{2,} ([a-z]{4,}|spp?)$")
_MOST_REFERENCE_TOKENS, _MOST_NAME_WORDS = 8, 8
_LEAST_SENTENCE_WORDS = 3
_TOKENS_TO_FIRST_WORD = 8
"""A field's first word is sought among so many tokens."""


def read(cursor: Cursor) -> None:
    """Take the text up to whatever starts another field."""
    tokens, start = cursor.tokens, cursor.at
    opening = tokens[start : start + _TOKENS_TO_FIRST_WORD]
    first = next((token for token in opening if token.is_word), tokens[start])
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
    reference = _reference_start(cursor, end) if marker in ("ge", "xe") and not rule else None
    cursor.take(reference or end, marker, rule)
    if reference:
        cursor.at, cursor.cue = cursor.skip(reference, lambda token: not token.is_number), ""
        cursor.take(end, "bb")
    cursor.in_body = cursor.in_body or marker not in ("va", "pdv")
    # A second translation follows the first in another script.
    goes_on = marker == "xe" and end < len(tokens) and tokens[end].script not in (None, first.script)
    cursor.expect("xe" if marker == "xv" or (goes_on and tokens[end].style == first.style) else "")


def _reference_start(cursor: Cursor, end: int) -> int | None:
    """The comma before the place, such as "101²¹", that ends a meaning. A bare number may be a meaning."""
    for at in range(max(cursor.at + 1, end - _MOST_REFERENCE_TOKENS), end - 1):
        cited = cursor.tokens[at + 1 + (cursor.text(at + 1).lower() in CAPTIONS) : end]
        if cursor.text(at) == "," and cursor.tokens[at + 1].spaced and cited and is_reference(cited):
            return at if sum(token.is_number for token in cited) > 1 else None
    return None


def scientific_name_end(cursor: Cursor, at: int) -> int | None:
    """The end of a genus and species in italics that start here, if no translation follows them."""
    if cursor.tokens[at].style != Style.ITALIC or cursor.conventions.meanings_are_italic:
        return None
    end = cursor.skip(at, lambda token: token.style == Style.ITALIC)
    after = cursor.skip(end, lambda token: token.text in ".,;)")
    is_last = after == len(cursor.tokens) or is_bullet(cursor.text(after)) or _starts_field(cursor, after)
    is_last = is_last and word_count(cursor.tokens[at:end]) <= _MOST_NAME_WORDS
    return end if is_last and _BINOMIAL.match(f"{cursor.text(at)} {cursor.text(at + 1)}") else None


def quoted_example_end(cursor: Cursor, at: int) -> int | None:
    """The end of upright words in quotation marks that open here, if a translation in italics follows."""
    is_quote = cursor.text(at) in OPENING_QUOTES and not cursor.tokens[at].style
    end = closing(cursor.tokens, at) if is_quote else None
    after = cursor.tokens[end + 1 : end + 2] if end else ()
    is_translated = any(token.is_word and token.style == Style.ITALIC for token in after)
    return end if end and is_translated and not cursor.caption(end + 1) else None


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
    """The marker of the text that starts with the word `first`.

    Meanings have one of upright and italic type, and one colour. The headwords' language has another.
    """
    if _opens_plain_example(cursor, cursor.at):
        return "xv"
    if cursor.quotes_meanings and any(
        t.text in OPENING_QUOTES and t.spaced for t in cursor.tokens[cursor.at :]
    ):
        return "xv" if cursor.in_body else "ge"
    meaning, are_italic = cursor.meaning, cursor.conventions.meanings_are_italic
    colours = (cursor.conventions.meaning_colour, meaning and meaning.type.colour)
    recoloured = meaning and meaning.script == first.script and first.type.colour not in colours
    if (first.style == Style.ITALIC) == are_italic:
        return "xv" if recoloured and cursor.in_body else "ge"
    if cursor.in_body:
        return "xv"
    return ("pdv" if cursor.previous == "ps" else "va") if are_italic else "ge"


def _ends(cursor: Cursor, at: int, first: Token, marker: str, depth: int) -> bool:
    """Whether the field that began with `first` ends before this token. `depth` counts open brackets."""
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
    if token.text == "[" and marker == "xe" and token.spaced and _is_last(cursor, at):
        inside, caption = cursor.tokens[at + 1], cursor.caption(at + 1)
        return caption.marker != "lt" if caption else inside.is_number or inside.bold
    if marker in ("ge", "xe") and token.spaced and quoted_example_end(cursor, at):
        return cursor.text(at - 1) in _SEPARATORS or token.style != cursor.tokens[at - 1].style
    if token.text == "【" or (token.text == "[" and marker not in ("xv", "xe")):
        return token.text == "[" or cursor.caption(min(at + 1, len(cursor.tokens) - 1)) is not None
    if token.text == "（" and token.spaced and not token.opens_line:
        return True
    if marker == "xv" and token.spaced and token.text in ("(", *OPENING_QUOTES):
        return _is_last(cursor, at) or (cursor.quotes_meanings and cursor.text(at - 1) in ".?!")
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
        is_stray = len(token.text) <= by_rules.LONGEST_STRAY_WORD and cursor.text(at + 1) == ","
        return (
            (before in _SEPARATORS + ",)" and not is_stray) or token.style == Style.ITALIC or marker == "xe"
        )
    if marker == "xe" and cursor.example and token.style == cursor.example.style:
        return True
    if first.style or (token.opens_line and token.bold):
        return True
    run = cursor.tokens[at : cursor.skip(at, lambda one: one.style == token.style)]
    if token.style == Style.ITALIC and _is_aside(cursor, run):
        return False
    is_sentence = word_count(run) + token.bold >= _LEAST_SENTENCE_WORDS
    is_sentence = is_sentence or (token.text.istitle() and run[-1].text in ".?!")
    is_translated = at + len(run) < len(cursor.tokens) and not cursor.tokens[at + len(run)].bold
    return before in _SEPARATORS or (is_sentence and is_translated and marker == "ge" and before != ",")


def _is_aside(cursor: Cursor, run: Sequence[Token]) -> bool:
    """Whether italics are the editor's abbreviations within a meaning, such as "fig., esp."."""
    words = [token.text for token in run if token.is_word]
    stops = sum(token.text == "." for token in run)
    is_label = not cursor.conventions.parts_of_speech.union(DERIVATIONS, CAPTIONS).isdisjoint(words)
    return is_abbreviated(run) and stops > 1 and not is_label and "".join(words[:1]).islower()


def _changes_type(cursor: Cursor, token: Token, first: Token) -> bool:
    """Whether a word has another colour than the field's first, or a look that a rule names."""
    rule = cursor.conventions.rules.type(token, cursor.place._replace(previous="", in_body=True))
    is_ruled = rule is not None and not first.look.issuperset(rule.look)
    return is_ruled or token.type.colour != first.type.colour
