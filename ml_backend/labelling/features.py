"""What the tagger sees of each token. Nothing here is particular to a book or a language."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from dictionary import looks
from dictionary.hyphens import HYPHENS
from dictionary.markup import Style
from ml_backend.labelling.precedents import Guessed
from ml_backend.labelling.tokens import Token, line_widths

_OPENERS, _CLOSERS = ("Ps",), ("Pe",)
_SPELLING = ("pair=", "has=", "word", "first=", "last=")
_PLAIN_SIGNS = ",;.-'’" + HYPHENS
_DIGIT = "0123456789abcdef"
"""Of each style."""


@lru_cache(maxsize=50_000)
def _kind(style: Style, text: str, script: str | None) -> str:
    return _DIGIT[style] + _shape(text, script)


def _shape(text: str, script: str | None) -> str:
    if text[0].isalpha() or (script and not text[0].isnumeric()):
        case = "AA" if text.isupper() and len(text) > 1 else "Aa" if text[0].isupper() else "a"
        return f"{script}{case}"
    return unicodedata.category(text[0]) if text[0].isnumeric() else text


@lru_cache(maxsize=50_000)
def _spelling(word: str) -> tuple[str, ...]:
    """Enough of a word's letters to tell the book's languages apart."""
    if len(word) > 24 or unicodedata.east_asian_width(word[0]) == "W":
        return f"first={word[0]}", f"last={word[-1]}", f"long={min(len(word) // 3, 4)}"
    padded = f"^{word}$"
    pairs = {f"pair={padded[at : at + 2]}" for at in range(len(padded) - 1)}
    return *sorted(pairs), *sorted({f"has={letter}" for letter in word if not letter.isascii()})


def features(page: Sequence[Token], guessed: Sequence[Guessed]) -> list[list[str]]:
    """A row of features for each token. `guessed` are the fields of an earlier draft."""
    kinds = [_kind(token.style, token.text, token.script) for token in page]
    words = [token.text.lower() if len(token.text) < 16 else "" for token in page]
    parts = _own(page, kinds, words), _behind(page, kinds, words), _ahead(page, kinds), _runs(page, words)
    rows = [[*own, *behind, *ahead, *run] for own, behind, ahead, run in zip(*parts, strict=True)]
    _add_guesses(rows, guessed)
    return rows


def without_spelling(rows: list[list[str]]) -> list[list[str]]:
    """The rows without the features of words and letters.

    A few pages share their words with little of the rest of the book. Learning each page a second time
    like this keeps the tagger from leaning on them.
    """
    return [[name for name in row if not name.startswith(_SPELLING)] for row in rows]


def _add_guesses(rows: list[list[str]], guessed: Sequence[Guessed]) -> None:
    markers = [""] * len(rows)
    for one in guessed:
        marker, indices = one.marker, one.tokens
        markers[indices.start : indices.stop] = [marker] * len(indices)
        rows[indices.start].append(f"guess starts={marker}")
        for index in indices:
            rows[index].append(f"guess kind={one.kind_by_caption}")
    for row, marker in zip(rows, markers, strict=True):
        row.append(f"guess={marker}")


def _own(page: Sequence[Token], kinds: list[str], words: list[str]) -> Iterator[list[str]]:
    edge = ["edge", "edge"]
    kinds, words = edge + kinds + edge, edge + words + edge
    glue = ["s", *("s" if token.spaced else "g" for token in page[1:]), "s"]
    for index, token in enumerate(page):
        earlier, before, kind, after, later = kinds[index : index + 5]
        style = _DIGIT[token.style]
        row = [
            "sign" if token.is_sign else "no sign",
            f"style={style}",
            f"kind={kind}",
            f"word={words[index + 2]}",
            f"glued={glue[index]}{glue[index + 1]}{kind}",
            f"before={before}",
            f"after={after}",
            f"pair<={before}|{kind}",
            f"pair>={kind}|{after}",
            f"three<={earlier}|{before}|{kind}",
            f"three>={kind}|{after}|{later}",
            f"word-1={words[index + 1]}",
            f"word+1={words[index + 3]}",
            f"word-2={words[index]}",
        ]
        if token.type.font:
            row += _type(page, index)
        if token.opens_line:
            row += [f"indent={indent}" for indent in looks.line_look(token.printed_line)]
            row += [f"opens={style}", f"opens={kind}", f"opens after={style}|{before}"]
        # The words set in bold on a few pages all start alike.
        if token.is_word and not token.bold:
            row += _spelling(token.text.lower())
        yield row


def _type(page: Sequence[Token], index: int) -> list[str]:
    """A PDF's font, size and colour of a token, and how they differ from those before it."""
    own, before = (f"{t.type.font}|{t.type.size:.0f}|{t.type.colour}" for t in (page[index], page[index - 1]))
    return [f"type={own}", f"colour={page[index].type.colour}", f"types={before}>{own}"]


def _behind(page: Sequence[Token], kinds: list[str], words: list[str]) -> list[list[str]]:
    """Features of what came before: the last signs and typefaces, the open brackets, how the line began."""
    rows = []
    signs, faces, brackets = ["", ""], ["", ""], [""]
    symbol = opening = caption = ""
    widths = line_widths(page)
    for index, token in enumerate(page):
        face = f"{_DIGIT[token.style]}{token.script if token.is_word else ''}"
        row = []
        if token.opens_line:
            previous = page[index - 1] if index else None
            broken = previous is not None and previous.text in HYPHENS
            row.append(f"above={widths.get(token.line - 1)}|{broken}|{_DIGIT[token.style]}|{token.is_word}")
            if token.bold and not broken:
                brackets = [""]
                symbol = symbol if previous is not None and previous.bold else "bold line"
            opening = kinds[index]
        if token.is_word and face != faces[-1]:
            faces = [*faces[-2:], face]
        rows.append(
            [
                *row,
                f"sign={signs[-1]}|{face}",
                f"signs={signs[-2]}{signs[-1]}|{face}",
                f"symbol={symbol}|{face}",
                f"symbol faces={symbol}|{faces[-2]}|{faces[-1]}",
                f"faces={'|'.join(faces)}",
                f"inside={''.join(brackets[-2:])}|{face}",
                f"line={opening}|{face}",
                f"caption={caption}|{face}",
            ]
        )
        if token.is_sign and token.text not in _PLAIN_SIGNS:
            signs = [signs[-1], token.text]
            category = unicodedata.category(token.text[0])
            if category in _OPENERS:
                brackets.append(token.text)
            elif category in _CLOSERS and len(brackets) > 1:
                brackets.pop()
            elif category[0] == "S" or token.text in "¶§†•":
                symbol, caption = token.text, ""
            if token.text in ":：】":
                caption = next(
                    (words[at] for at in range(index - 1, max(index - 3, -1), -1) if page[at].is_word), ""
                )
        elif token.bold and token.opens_line:
            caption = ""
    return rows


def _ahead(page: Sequence[Token], kinds: list[str]) -> list[list[str]]:
    """The next sign, and the next change of typeface or script."""
    rows = []
    sign = face = following = ""
    for token, kind in zip(reversed(page), reversed(kinds), strict=True):
        own = f"{_DIGIT[token.style]}{token.script}"
        if token.is_word and own != face:
            following, face = face, own
        rows.append([f"next sign={sign}|{kind}", f"next face={following}|{kind}"])
        if token.is_sign and token.text not in _PLAIN_SIGNS:
            sign = token.text
    return rows[::-1]


def _runs(page: Sequence[Token], words: list[str]) -> list[list[str]]:
    """What stands before and after the token's run of bold or italic, and how long that is."""
    rows: list[list[str]] = []
    for style, group in groupby(page, key=lambda token: token.style):
        first, length = len(rows), len(list(group))
        before = words[first - 1] if first and page[first - 1].is_sign else page[first].opens_line
        after = words[first + length] if first + length < len(page) and page[first + length].is_sign else ""
        row = [
            f"run<={_DIGIT[style]}{before}",
            f"run>={_DIGIT[style]}{after}",
            f"run={_DIGIT[style]}|{min(length, 6)}",
        ]
        rows += [row if style else []] * length
    return rows
