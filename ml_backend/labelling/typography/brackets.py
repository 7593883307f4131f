"""Fields that stand in brackets or quotation marks. Each `read_` function says whether it took one."""

from dictionary.markup import Style
from ml_backend.labelling.typography import by_rules
from ml_backend.labelling.typography.cursor import Cursor
from ml_backend.labelling.typography.matching import closing
from ml_backend.labelling.typography.words import (
    OPENING_QUOTES,
    is_abbreviated,
)

OPENERS = ("(", "[", "/", "（", "【", "〔")


def read_bracket(cursor: Cursor) -> bool:
    opener, tokens = cursor.text(cursor.at), cursor.tokens
    if opener not in OPENERS:
        return False
    if cursor.at + 1 < len(tokens) and cursor.caption(cursor.at + 1):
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
    near = range(end + 1, min(end + 3, len(cursor.tokens)))
    following = next((at for at in near if cursor.tokens[at].is_word), None)
    stands_alone = following is None or cursor.caption(following) is not None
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


def read_quotation(cursor: Cursor) -> bool:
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
