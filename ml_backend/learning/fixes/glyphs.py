"""What people say that a PDF's glyphs are. A glyph is always one letter, so one correction can settle it.

Lines are compared decomposed, since a font may draw a letter and its accent as two glyphs.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from dictionary import markup
from dictionary.geometry import PrintedLine
from dictionary.line_pairing import pair_lines, paired
from dictionary.outcomes import FlagKind
from dictionary.page import Flag, Page
from dictionary.transcript import Transcript
from ml_backend.learning.fixes.evidence import Tally
from ml_backend.learning.flags.spans import carried
from ml_backend.learning.styled_text import StyledText

UNREAD = "\ufffd"
LEAST_SHARE = 0.1
"""Of a doubtful glyph's corrected places that must agree. With fewer, people mended a misprint."""
CLEAR_SHARE = 2 / 3
"""From this share on the matter is settled, and only then is a font's own name for a glyph overruled."""
ENOUGH_PLACES = 3
"""With fewer, the words in which a trusted glyph is overruled are flagged."""
LONGEST_LETTER = 6
"""Code points that one glyph may stand for."""

_ABOUT_GLYPHS = (FlagKind.READ_FROM_IMAGE, FlagKind.UNKNOWN_GLYPH)


class Glyph(NamedTuple):
    source: str
    """The id of its shape if it is in doubt, and otherwise the name of its font."""
    read: str
    is_doubtful: bool


class GlyphFix(NamedTuple):
    printed: str
    is_settled: bool
    tally: Tally


class _Place(NamedTuple):
    start: int
    end: int
    glyph: Glyph


@dataclass(frozen=True)
class GlyphFixes:
    known: Mapping[Glyph, GlyphFix]
    """Also for the doubtful glyphs that people left as they were read."""

    def apply(self, page: Page) -> Page:
        """A reading with its known glyphs put right, and no longer flagged for those that are settled."""
        if not self.known or not page.geometry or not any(line and line.runs for line in page.geometry.lines):
            return page
        old, lines, flags = page.transcript, [], []
        for number, (line, printed) in enumerate(zip(old.lines, page.geometry.lines, strict=True)):
            places = _places(markup.plain(line), printed)
            lines.append(self._fixed(line, places))
            flags += self._flags(number, markup.plain(line), places, page.flags)
        fixed = iter(lines)
        header, *columns, footer = (
            tuple(next(fixed) for _ in part) for part in (old.header, *old.columns, old.footer)
        )
        new = Transcript(header, tuple(columns), footer)
        return replace(
            page,
            transcript=new,
            flags=tuple(carried(flags, StyledText.of(old), StyledText.of(new))),
            geometry=paired(page.geometry, old.lines, new.lines),
        )

    def _changes(self, glyph: Glyph) -> bool:
        return glyph in self.known and self.known[glyph].printed != glyph.read

    def _fixed(self, line: str, places: Sequence[_Place]) -> str:
        if not (changed := [place for place in places if self._changes(place.glyph)]):
            return line
        parts = [(code, style) for text, style in markup.runs(line) for code in _decomposed(text)]
        for start, end, glyph in reversed(changed):
            parts[start:end] = [(self.known[glyph].printed, parts[start][1])]
        return markup.clean(markup.write(parts)) or line

    def _flags(self, number: int, text: str, places: Sequence[_Place], flags: Sequence[Flag]) -> list[Flag]:
        """Those of one line, as it was read."""
        own = [flag for flag in flags if flag.line == number]
        if not any(place.glyph in self.known for place in places):
            return own
        offsets = _offsets(text)

        def within(start: int, end: int) -> list[Glyph]:
            return [place.glyph for place in places if offsets[start] <= place.start < offsets[end]]

        def is_answered(flag: Flag) -> bool:
            doubtful = [glyph for glyph in within(flag.start, flag.end) if glyph.is_doubtful]
            return flag.reason.kind in _ABOUT_GLYPHS and bool(doubtful) and self.known.keys() >= set(doubtful)

        return [flag for flag in own if not is_answered(flag)] + [
            Flag(number, *word.span(), FlagKind.RESPELLED())
            for word in regex.finditer(r"\S+", text)
            if any(
                self._changes(glyph) and not self.known[glyph].is_settled for glyph in within(*word.span())
            )
        ]


def learn(pages: Iterable[tuple[Page, Transcript]]) -> GlyphFixes:
    """Learns each glyph's letter from readings and their corrections. Only a PDF's own text teaches."""
    votes: dict[Glyph, Counter[tuple[str, int]]] = defaultdict(Counter)
    for number, (reading, corrected) in enumerate(pages):
        for glyph, printed in _votes(reading, corrected):
            votes[glyph][printed, number] += 1
    return GlyphFixes({glyph: fix for glyph, own in votes.items() if (fix := _decided(glyph, own))})


def _decided(glyph: Glyph, votes: Counter[tuple[str, int]]) -> GlyphFix | None:
    counts = Counter(printed for printed, _ in votes.elements())
    printed, wins = next((pair for pair in counts.most_common() if pair[0] != glyph.read), (glyph.read, 0))
    # Leaving an unread glyph as it is says nothing.
    total = counts.total() - counts[UNREAD] if glyph.read == UNREAD else counts.total()
    pages = Counter({page: count for (text, page), count in votes.items() if text == printed})
    tally, is_clear = Tally(pages, total - wins), wins > 0 and wins >= CLEAR_SHARE * total
    if not glyph.is_doubtful:
        # Once, and into a plain letter, is how a misprint is mended.
        is_likely = is_clear and bool(printed) and (wins > 1 or not printed.isascii())
        return GlyphFix(printed, wins >= ENOUGH_PLACES, tally) if is_likely else None
    if is_clear or (printed and wins and wins >= LEAST_SHARE * total):
        return GlyphFix(printed, is_clear, tally)
    is_confirmed = glyph.read != UNREAD and counts[glyph.read] >= CLEAR_SHARE * total
    return GlyphFix(glyph.read, True, Tally()) if is_confirmed else None


def _votes(reading: Page, corrected: Transcript) -> Iterator[tuple[Glyph, str]]:
    """Each glyph of the page, with what stands in its place in the correction."""
    printed = reading.geometry.lines if reading.geometry else ()
    if not any(line and line.runs for line in printed):
        return
    old, new = (list(map(markup.plain, each.lines)) for each in (reading.transcript, corrected))
    unsolved: list[tuple[list[Glyph], str]] = []
    known: dict[Glyph, str] = {}
    for text, at in zip(new, pair_lines(new, list(map(len, old)), old), strict=True):
        if at is None:
            continue
        for glyphs, written in _stretches(
            _decomposed(old[at]), _decomposed(text), _places(old[at], printed[at])
        ):
            if shares := _shared_out(glyphs, written):
                known.update(zip(glyphs, shares, strict=True))
                yield from zip(glyphs, shares, strict=True)
            else:
                unsolved.append((glyphs, written))
    for glyphs, written in unsolved:
        if sum(glyph not in known for glyph in glyphs) == 1:
            pattern = "".join(regex.escape(known[each]) if each in known else "(.+)" for each in glyphs)
            if (found := regex.fullmatch(pattern, written)) and len(found[1]) <= LONGEST_LETTER:
                yield next(glyph for glyph in glyphs if glyph not in known), found[1]


def _stretches(old: str, new: str, places: Sequence[_Place]) -> Iterator[tuple[list[Glyph], str]]:
    """The glyphs of a line with their new text: one by one, but together where neighbours were changed."""
    if old == new:
        yield from (([place.glyph], place.glyph.read) for place in places)
        return
    doubtful = {at for start, end, glyph in places if glyph.is_doubtful for at in range(start, end)}
    written = list(old)
    for edit in Levenshtein.editops(old, new):
        tag, at, source = edit.tag, edit.src_pos, edit.dest_pos
        if tag != "insert":
            written[at] = written[at].removesuffix(old[at]) + new[source] * (tag == "replace")
        elif at and (at == len(old) or at - 1 in doubtful or unicodedata.combining(new[source])):
            written[at - 1] += new[source]
        elif at < len(old):
            written[at] = written[at].removesuffix(old[at]) + new[source] + old[at]
    texts = ["".join(written[start:end]) for start, end, _ in places]
    words = accumulate((one.end != other.start for one, other in pairwise(places)), initial=0)
    rows = zip(places, texts, words, strict=False)
    for (is_changed, _), run in groupby(rows, lambda row: (row[1] != row[0].glyph.read, row[2])):
        pairs = [(place.glyph, text) for place, text, _ in run]
        if is_changed:
            yield [glyph for glyph, _ in pairs], "".join(text for _, text in pairs)
        else:
            yield from (([glyph], text) for glyph, text in pairs)


def _shared_out(glyphs: Sequence[Glyph], written: str) -> Sequence[str]:
    """Each glyph's part of their text. Empty where that is not plain."""
    if len(glyphs) == 1:
        return [written] if len(written) <= LONGEST_LETTER and " " not in written else []
    return next(
        (parts for parts in (written, regex.findall(r"\X", written)) if len(parts) == len(glyphs)), []
    )


def _places(text: str, printed: PrintedLine | None) -> list[_Place]:
    """The glyphs of a line without its tags, in order, and where they are once it is decomposed."""
    if not printed or not printed.runs or printed.runs[-1].end > len(text):
        return []
    offsets, whole, places = _offsets(text), _decomposed(text), []
    for run in printed.runs:
        at, end = offsets[run.start], offsets[run.end]
        for source, read in run.glyphs:
            if (start := whole.find(read := _decomposed(read), at, end)) >= 0 and read:
                places.append(_Place(start, at := start + len(read), Glyph(source, read, True)))
        for index in range(run.start, run.end) if not run.glyphs else ():
            if text[index] != " " and text[index] != UNREAD:
                start, end = offsets[index : index + 2]
                places.append(_Place(start, end, Glyph(run.font, whole[start:end], False)))
    return places


def _offsets(text: str) -> Sequence[int]:
    """Where each character starts once the text is decomposed, and where the last one ends."""
    return (
        range(len(text) + 1) if text.isascii() else [0, *accumulate(len(_decomposed(each)) for each in text)]
    )


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text)
