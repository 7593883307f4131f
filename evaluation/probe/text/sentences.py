"""Real text, cut to size and sorted by the script that it is really in."""

import unicodedata
from collections.abc import Iterable, Iterator
from random import Random

import regex

from dictionary import markup
from dictionary.scripts import dominant_script, graphemes, script_counts
from evaluation.glot import measure_line

SHORTEST, LONGEST = 30, 100

_INVISIBLE = regex.compile(r"\p{DI}")
# Joiners and variation selectors are not drawn, but they choose the forms that are.
_USELESS = regex.compile(r"[\p{DI}--[\u200c\u200d\u180e\p{Variation_Selector}]]", regex.VERSION1)


def visible(text: str) -> str:
    """Without the characters that leave no ink, which no reader can be asked for."""
    return _INVISIBLE.sub("", text)


def cut(lines: Iterable[str]) -> list[str]:
    """The distinct sentences of these lines, without markup. A long line makes several."""
    tidy = (unicodedata.normalize("NFC", _USELESS.sub("", markup.plain(line))) for line in lines)
    pieces = (piece for line in tidy for piece in _pieces(line.split()))
    return [piece for piece in dict.fromkeys(pieces) if dominant_script(piece)]


def by_script(sentences: Iterable[str], wanted: list[str]) -> dict[str | None, list[str]]:
    """Where scripts are wanted, the sentences that are in none of them come under None."""
    groups: dict[str | None, list[str]] = {script: [] for script in wanted}
    for sentence in sentences:
        script = _script(sentence)
        if wanted and script not in wanted:
            script = next(
                (code for code in wanted if measure_line(sentence, sentence, code).script_acc), None
            )
        groups.setdefault(script, []).append(sentence)
    return groups


def shuffled(sentences: list[str], random: Random) -> list[str]:
    """Short ones come last, since one slip in them weighs too much."""
    return sorted(random.sample(sentences, len(sentences)), key=lambda sentence: len(sentence) < SHORTEST)


def _script(sentence: str) -> str | None:
    script = dominant_script(sentence)
    if script in ("Hani", "Hira", "Kana") and {"Hira", "Kana"} & set(script_counts(sentence)):
        return "Jpan"
    return script


def _pieces(words: list[str]) -> Iterator[str]:
    piece = ""
    for word in words:
        parts = [word] if len(word) <= LONGEST else graphemes(word)
        for part in [" " + parts[0], *parts[1:]]:
            if len(piece) + len(part) > LONGEST:
                yield piece.strip()
                piece = ""
            piece += part
    yield piece.strip()
