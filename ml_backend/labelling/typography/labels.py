"""The short fields between a headword and its meaning. Each `read_` function says whether it took one."""

from dictionary.hyphens import HYPHENS
from dictionary.markup import Style
from ml_backend.labelling.typography.cursor import Cursor
from ml_backend.labelling.typography.words import (
    DERIVATIONS,
    is_abbreviated,
    word_count,
)

_MOST_LABEL_WORDS = 3
_WHOLE_LABELS = ("nom", "verbe", "noun", "verb")
"""After an abbreviated part of speech, they start the meaning."""
_LONGEST_FORM_LABEL = 4
"""In letters."""


def read_derivation(cursor: Cursor) -> bool:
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


def read_part_of_speech(cursor: Cursor) -> bool:
    if cursor.expected:
        return False
    token, conventions = cursor.tokens[cursor.at], cursor.conventions
    if conventions.label_colour and token.type.colour == conventions.label_colour:
        end = cursor.skip(cursor.at, lambda one: one.type.colour == conventions.label_colour)
        end = end if cursor.previous in ("lx", "hm", "se", "ph", "sn") and end < len(cursor.tokens) else 0
    else:
        end = _italic_label_end(cursor) if token.style == Style.ITALIC else _listed_label_end(cursor)
    if end > cursor.at:
        cursor.at += (
            token.text == "as" and cursor.tokens[min(cursor.at + 1, end - 1)].spaced and cursor.in_body
        )
        cursor.take(end, "ps")
        cursor.in_body = False
        return True
    return False


def _italic_label_end(cursor: Cursor) -> int:
    """The end of the run of italics at the cursor, if it is a part of speech; else 0."""
    end = cursor.skip(cursor.at, lambda token: token.style == Style.ITALIC)
    run = cursor.tokens[cursor.at : end]
    words = [token.text for token in run if token.is_word]
    if not words or word_count(run) > _MOST_LABEL_WORDS:
        return 0
    abbreviated = is_abbreviated(run) and run[-1].text == "." and not words[0].istitle()
    if cursor.conventions.meanings_are_italic:
        return end if abbreviated and words[0] in cursor.conventions.parts_of_speech else 0
    is_known = not cursor.conventions.parts_of_speech.union(DERIVATIONS).isdisjoint((words[0], words[-1]))
    has_meaning = end < len(cursor.tokens) and not cursor.caption(end)
    if cursor.in_body:
        is_label = is_known or (len(words) == 1 and has_meaning and not cursor.tokens[end].bold)
        return end if abbreviated and is_label else 0
    return end if has_meaning or is_known or not cursor.in_subentry else 0


def _listed_label_end(cursor: Cursor) -> int:
    """The end of the known parts of speech at the cursor, with the stops and words joined to them."""
    if cursor.in_body or cursor.text(cursor.at).lower() not in cursor.conventions.parts_of_speech:
        return 0
    labels = cursor.conventions.parts_of_speech
    end = cursor.skip(
        cursor.at, lambda t: t.text.lower() in labels or (not t.spaced and (t.text == "." or not t.is_sign))
    )
    if end - cursor.at > 2 and cursor.text(end - 2) == "." and cursor.text(end - 1) in _WHOLE_LABELS:
        end -= 1
    is_class = cursor.text(end - 1) == "." and cursor.text(end) in tuple("23456789")
    end += is_class and cursor.sense_number(end) is None
    is_meaning = end == len(cursor.tokens) or (
        cursor.previous == "ps" and "." not in map(cursor.text, range(cursor.at, end))
    )
    return 0 if is_meaning else end


def read_labelled_form(cursor: Cursor) -> bool:
    """A short label, a colon and one word, before the first meaning: a form of a paradigm."""
    label = cursor.tokens[cursor.at]
    is_label = label.text.islower() and len(label.text) <= _LONGEST_FORM_LABEL
    if cursor.expected or not is_label or cursor.text(cursor.at + 1) != ":":
        return False
    if cursor.in_body and all(guess.marker != "pdl" for guess in cursor.guesses):
        return False
    end = cursor.skip(cursor.at + 3, lambda token: not token.spaced)
    if end >= len(cursor.tokens) or Style.PLAIN != cursor.tokens[end].style == cursor.tokens[end - 1].style:
        return False
    cursor.cue = f"label {label.text}"
    cursor.take(cursor.at + 1, "pdl")
    cursor.at += 1
    cursor.take(end, "pdv")
    cursor.cue = ""
    return True


def read_transliteration(cursor: Cursor) -> bool:
    """One word in Latin letters between a headword in another script and its part of speech."""
    word, labels = cursor.tokens[cursor.at], cursor.conventions.parts_of_speech
    is_due = cursor.previous in ("lx", "hm") and cursor.headword_script != "Latn"
    if not is_due or word.script != "Latn" or word.text.lower() in labels:
        return False
    end = cursor.skip(cursor.at + 1, lambda token: not token.spaced and token.text != ",")
    label = cursor.skip(end, lambda token: token.text == ",")
    is_abbreviation = len(cursor.text(label)) <= _LONGEST_FORM_LABEL and cursor.text(label + 1) == "."
    if cursor.text(end - 1) == "." or not (is_abbreviation and label + 2 < len(cursor.tokens)):
        return False
    cursor.take(end, "ph")
    return True


def read_forms(cursor: Cursor) -> bool:
    """Other forms of the headword: what stands before its part of speech, or shares its capitals."""
    if cursor.in_body or cursor.expected or not cursor.headword or not cursor.tokens[cursor.at].is_word:
        return False
    end = cursor.skip(cursor.at, lambda token: token.is_word or token.text == ",")
    is_short = end - cursor.at <= 2 * _MOST_LABEL_WORDS and cursor.previous in ("lx", "hm")
    if not (is_short and cursor.text(end) == cursor.conventions.label_bracket != ""):
        end = cursor.skip(cursor.at, lambda token: token.text.isupper() or token.text in "," + HYPHENS)
        is_several = sum(token.is_word for token in cursor.tokens[cursor.at : end]) > 1
        if not (is_several and cursor.headword.text.isupper() and end < len(cursor.tokens)):
            return False
    cursor.take(end, "pdv" if cursor.previous == "ps" else "va")
    return True
