"""Fields that stand in brackets or quotation marks. Each `read_` function says whether it took one."""

from dictionary.hyphens import HYPHENS
from dictionary.markup import Style
from ml_backend.labelling.typography import by_rules, prose
from ml_backend.labelling.typography.cursor import Cursor
from ml_backend.labelling.typography.matching import closing
from ml_backend.labelling.typography.words import (
    LABELS,
    OPENING_QUOTES,
    is_abbreviated,
    is_reference,
)

OPENERS = ("(", "[", "/", "（", "【", "〔", "〈", "⟨")
_GLOSS_OF = {"et": "eg", "cf": "ce"}
_MOST_FORM_WORDS = 6
"""Of the forms, captions and glosses in a note on a word's origin. With more it is a comment."""
_TOKENS_TO_NEXT_WORD = 2
"""Brackets stand alone if no word is among so many tokens after them."""


def read_origin(cursor: Cursor) -> bool:
    """Square brackets after the meaning: an older form with its gloss, a reference, or a comment."""
    is_due = cursor.text(cursor.at) == "[" and cursor.expected not in ("xv", "xe") and not cursor.announcer
    end = closing(cursor.tokens, cursor.at) if is_due else None
    if end is None or end == cursor.at + 1:
        return False
    if not cursor.in_body and not (cursor.meaning and end + 1 == len(cursor.tokens)):
        return False
    cursor.at += 1
    cursor.expect("")
    parts = _origin_parts(cursor, end)
    words = sum(t.is_word for a, b, marker in parts if marker in ("et", "cf") for t in cursor.tokens[a:b])
    for first, last, marker in parts if words <= _MOST_FORM_WORDS else [(cursor.at, end, "ec")]:
        cursor.at = first
        if marker:
            cursor.take(last, marker)
        else:
            cursor.pass_over(last)
    cursor.at = end + 1
    return True


def _origin_parts(cursor: Cursor, end: int) -> list[tuple[int, int, str]]:
    """The stretches of tokens up to `end`, each with its marker. A caption has none."""
    tokens, at, marker = cursor.tokens, cursor.at, "et"
    parts: list[tuple[int, int, str]] = []
    while at < end:
        quoted = closing(tokens, at) if tokens[at].text in OPENING_QUOTES else None
        is_open = bool(parts) and parts[-1][2] == marker
        after_comma = cursor.text(at - 1) in ",[" or (cursor.text(at - 2) == "," and not tokens[at - 1].style)
        if (caption := cursor.caption(at)) and caption.end < end:
            parts.append((at, caption.end, ""))
            at, marker = caption.end, caption.marker
        elif quoted and quoted < end:
            parts.append((at + 1, quoted, _GLOSS_OF.get(marker, marker)))
            at = quoted + 1
        elif after_comma and is_reference(tokens[at:end]) and not (tokens[at].bold and not parts):
            return [*parts, (at, end, "bb")]
        elif is_open:
            parts[-1] = parts[-1][0], (at := at + 1), marker
        else:
            parts += [] if tokens[at].text in ".,;:" else [(at, at + 1, marker)]
            at += 1
    return parts


def read_bracket(cursor: Cursor) -> bool:
    opener, tokens = cursor.text(cursor.at), cursor.tokens
    if opener not in OPENERS:
        return False
    if cursor.at + 1 < len(tokens) and cursor.caption(cursor.at + 1):
        cursor.at += 1
        return True
    end = closing(tokens, cursor.at)
    if end and opener == "(" and not cursor.in_body and not cursor.expected and _read_forms(cursor, end):
        return True
    marker = _bracketed_marker(cursor, opener, end) if end and end > cursor.at + 1 else ""
    if end and marker:
        by_rules.take_bracketed(cursor, end, marker)
        cursor.expect("" if marker == "xe" else cursor.expected, cursor.announcer, cursor.cue)
    return bool(marker)


def _read_forms(cursor: Cursor, end: int) -> bool:
    """Inflected forms in bold: one after its label, an ending, or several with semicolons between them."""
    inside = cursor.tokens[cursor.at + 1 : end]
    first = next((at for at, token in enumerate(inside) if token.bold), None)
    if first is None:
        return False
    is_labelled = first > 1 and inside[first - 1].text == ":"
    is_list = inside[0].text in HYPHENS or any(token.text == ";" for token in inside)
    if not is_labelled and (first or not is_list):
        return False
    cursor.at += 1
    if is_labelled:
        cursor.take(cursor.at + first - 1, "pdl")
        cursor.at += 1
    while cursor.at < end:
        stop = min(cursor.skip(cursor.at, lambda token: token.text not in ";["), end)
        cursor.take(stop, "pdv")
        cursor.at = stop
        if cursor.text(stop) != "[" or not read_bracket(cursor):
            cursor.at += 1
    cursor.at = max(cursor.at, end + 1)
    return True


def _bracketed_marker(cursor: Cursor, opener: str, end: int) -> str:
    """The marker of what stands in brackets; empty if they are a part of the text that follows."""
    inside, is_round = cursor.tokens[cursor.at + 1 : end], opener in "(（"
    near = range(end + 1, min(end + 1 + _TOKENS_TO_NEXT_WORD, len(cursor.tokens)))
    following = next((at for at in near if cursor.tokens[at].is_word), None)
    stands_alone = following is None or cursor.caption(following) is not None
    if opener in "〈⟨":
        return "ue"
    if opener == "[" and is_reference(inside) and cursor.previous not in ("lx", "hm", "se", "xv"):
        return "bb"
    if cursor.expected == "xe" and is_round:
        return "xe" if stands_alone or cursor.sense_number(end + 1) is not None else ""
    if opener == cursor.conventions.label_bracket and not cursor.in_body and cursor.previous != "ps":
        return "ps"
    is_label = inside[0].style == Style.ITALIC and not cursor.conventions.meanings_are_italic
    in_meaning = cursor.in_body or cursor.announcer or (cursor.sense and not is_label)
    if (is_round and in_meaning) or cursor.expected == "xe":
        return ""
    if cursor.in_body and not cursor.expected:
        return "nt"
    is_phrase = any(token.spaced for token in inside[1:]) and inside[0].text.islower() and not inside[0].style
    is_foreign = inside[0].script not in ("Latn", cursor.headword_script)
    if cursor.previous == "ps" and (stands_alone or is_foreign or (is_phrase and opener == "[")):
        return ""
    is_listed = len(inside) == 1 and inside[0].text in LABELS and not inside[0].bold and not cursor.sense
    if is_round and (is_listed or is_abbreviated(inside)) and inside[0].text.islower():
        return "ps"
    if inside[0].style == Style.ITALIC or inside[0].text[0].isupper():
        return "ue"
    return "" if is_round and cursor.previous == "ps" else "va" if is_round else "ph"


def read_quotation(cursor: Cursor) -> bool:
    """Quotation marks hold a translation after an example, and a meaning where one is due."""
    if cursor.in_body and not cursor.expected and (end := prose.quoted_example_end(cursor, cursor.at)):
        by_rules.take_bracketed(cursor, end, "xv")
        cursor.expect("xe")
        return True
    gloss = "" if cursor.expected else _GLOSS_OF.get(cursor.previous, "")
    is_due = gloss or cursor.expected == "xe" or not (cursor.expected or cursor.in_body)
    end = closing(cursor.tokens, cursor.at) if is_due and cursor.text(cursor.at) in OPENING_QUOTES else None
    if end is None:
        return False
    following = cursor.tokens[min(end + 1, len(cursor.tokens) - 1)]
    if (following.text.islower() or following.text == ":") and following.style == cursor.tokens[end].style:
        return False
    cursor.quotes_meanings = cursor.quotes_meanings or not cursor.in_body
    by_rules.take_bracketed(cursor, end, cursor.expected or gloss or "ge")
    cursor.expect("")
    return True
