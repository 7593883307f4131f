"""An annotator who knows the right page, corrects a draft from the top, and counts her keys and clicks.

A click, a drag, a key and a chord such as Ctrl+B each count one. Reading and scrolling are free.
"""

import unicodedata
from collections import Counter
from dataclasses import dataclass

import regex
from rapidfuzz.distance import Levenshtein

from dictionary import scripts
from dictionary.markup import Style
from dictionary.page import ENTRY, MARKS

PASTING = 3
"""A sign that is on neither the keyboard nor the palette is selected elsewhere, copied and pasted."""
_EDGES = regex.compile(r"[^\p{L}\p{M}\p{N}]*(.*?)[^\p{L}\p{M}\p{N}]*", regex.DOTALL)


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str


class TextCorrector:
    """Puts the letters right, and then bold and italic. She takes the offers that save keys."""

    def __init__(self, screen, wanted):
        self.screen, self.wanted, self.counts = screen, wanted, Counter()

    def run(self):
        screen = self.screen
        while edits := self._edits():
            screen.select(edits[0].start, edits[0].end)
            self.counts["selecting"] += 1
            if screen.offers_reading() and self._take_offer(
                self._left_to_type, 1 + self._keys(edits[0].text)
            ):
                continue
            screen.select(edits[0].start, edits[0].end)
            self._type(edits[0].text)
            self._take_offer(self._left_to_type, 1)
        while slips := self._style_slips():
            screen.select(*slips[0][:2])
            screen.set_style(*slips[0][2:])
            self.counts["styling"] += 2
            self._take_offer(lambda: 2 * len(self._style_slips()), 1)
        return self.counts

    def _type(self, text):
        pieces = self._pieces(text)
        self.counts["typing"] += sum(map(self._is_at_hand, pieces)) if text else 1
        self.counts["pasting"] += PASTING * sum(not self._is_at_hand(piece) for piece in pieces)
        self.counts["typing"] += self.screen.type(pieces)

    def _take_offer(self, left, cost):
        """She sees what an offer would do. Here it is tried, and undone at no cost."""
        if not self.screen.has_offer():
            return False
        before = left()
        self.screen.accept()
        if before - left() <= cost:
            self.screen.undo()
            return False
        self.counts["offers"] += 1
        return True

    def _is_at_hand(self, piece):
        return piece.isascii() or piece in self.screen.palette

    def _pieces(self, text):
        """What is typed or clicked, one by one: a letter whole, or else as its base and its marks."""
        pieces = []
        for letter in scripts.graphemes(text):
            parts = list(unicodedata.normalize("NFD", letter))
            parts = [unicodedata.normalize("NFC", "".join(parts[:-1])), parts[-1]] if parts[1:] else parts
            pieces += (
                parts if not self._is_at_hand(letter) and all(map(self._is_at_hand, parts)) else [letter]
            )
        return pieces

    def _keys(self, text):
        return sum(1 if self._is_at_hand(piece) else PASTING for piece in self._pieces(text)) or 1

    def _left_to_type(self):
        return sum(1 + self._keys(edit.text) for edit in self._edits())

    def _edits(self):
        """Two edits are one where typing across the gap costs no more than selecting again."""
        shown, wanted = scripts.graphemes(self.screen.text()), scripts.graphemes(self.wanted.text)
        edits = []
        for step in Levenshtein.opcodes([unicodedata.normalize("NFC", one) for one in shown], wanted):
            if step.tag == "equal":
                continue
            start, end = (len("".join(shown[:at])) for at in (step.src_start, step.src_end))
            edit = Edit(start, end, "".join(wanted[step.dest_start : step.dest_end]))
            if edits:
                last = edits[-1]
                both = last.text + "".join(shown)[last.end : start] + edit.text
                if len(both) < 40 and self._keys(both) <= self._keys(last.text) + 1 + self._keys(edit.text):
                    edit = Edit(edits.pop().start, end, unicodedata.normalize("NFC", both))
            edits.append(edit)
        return edits

    def _style_slips(self):
        """Stretches that lack a style, or should not have it, as (start, end, style, on)."""
        shown, wanted = _letters(self.screen.text()), _letters(self.wanted.text)
        styles, slips = self.screen.styles(), []
        for style in (Style.BOLD, Style.ITALIC):
            run = None
            for (start, end), (at, _) in zip(shown, wanted, strict=True):
                on = bool(self.wanted.styles[at] & style)
                if run and run[3] != on:
                    run = None
                if bool(styles[start] & style) != on:
                    slips += [] if run else [run := [start, end, style, on]]
                    run[1] = end
                elif run:
                    run = None
        return sorted(slips)


def _letters(text):
    return [found.span() for found in regex.finditer(r"(?=[\p{L}\p{N}])\X", text)]


class LabelCorrector:
    """Puts the labels right, and now and then has the rest drafted again."""

    SEVERAL = 2
    REDRAFTS_AFTER = (1, 2, 4, 8, 16)
    """She counts the entries in which she made several corrections."""

    def __init__(self, screen, page):
        self.screen, self.text, self.counts = screen, page.transcript.text, Counter()
        self.wanted = self.fields((span.start, span.end, span.marker) for span in page.spans)
        self.starts = [
            span[:2] for span in self.fields((s.start, s.end, "") for s in page.spans if s.marker == ENTRY)
        ]

    def run(self):
        poor_entries = 0
        for end in [*(start for start, _ in self.starts[1:]), len(self.text)]:
            corrections = 0
            while self._correct_one(end):
                corrections += 1
            poor_entries += (is_poor := corrections >= self.SEVERAL)
            if is_poor and poor_entries in self.REDRAFTS_AFTER and end < len(self.text):
                self.counts["redrafting"] += self.screen.redraft()
        return self.counts

    def fields(self, spans):
        """Without the punctuation at their edges, which the export drops."""
        bare = ((_EDGES.fullmatch(self.text, start, end), marker) for start, end, marker in spans)
        return sorted((*found.span(1), marker) for found, marker in bare if found[1] and marker not in MARKS)

    def _correct_one(self, end):
        spans = self.screen.spans()
        shown = self.fields(spans)
        missing = [span for span in self.wanted if span[0] < end and span not in shown]
        surplus = [span for span in shown if span[0] < end and span not in self.wanted]
        marks = [span for span in spans if span[2] == ENTRY and span[0] < end]
        false_marks = [mark for mark in marks if not any(mark[0] < b and a < mark[1] for a, b in self.starts)]
        if missing:
            self.screen.select(*missing[0][:2])
            self.counts["labelling"] += 1 + self.screen.label(missing[0][2])
        elif surplus:
            self.screen.select(surplus[0][0], min(surplus[0][1], end))
            self.screen.unlabel()
            self.counts["unlabelling"] += 2
        elif false_marks:
            self.screen.select(*false_marks[0][:2])
            self.screen.remove_entry_mark()
            self.counts["unlabelling"] += 2
        assert self.counts.total() < 10 * len(self.wanted), (missing[:1], surplus[:1], false_marks[:1])
        return bool(missing or surplus or false_marks)
