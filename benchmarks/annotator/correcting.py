"""Going through a whole page, line by line, with the mouse and the keyboard."""

from rapidfuzz.fuzz import ratio

from dictionary import markup
from dictionary.page import ENTRY
from label_configs.codec import transcript as codec
from label_configs.codec.boxes import texts_of

_CARET = r"""(box) => box === document.activeElement
  && box.value.slice(0, box.selectionEnd).split("\n").length - 1"""
_SPANS = """() => Htx.annotationStore.selected.regions.filter((span) => span.labeling)
  .map((span) => [span.globalOffsets.start, span.globalOffsets.end, span.labeling.mainValue[0]])"""


def read_through(reader):
    for column, row in reader.places:
        reader.reach(column, row)
        reader.read(column, row)


def arrow_through(reader):
    """With the Down key, and a click only where that does not arrive."""
    keyboard = reader.annotator.page.keyboard
    for column, row in reader.places:
        box = reader.annotator.column(column)
        for _ in range(3):
            if (at := box.evaluate(_CARET)) is not False and at >= row:
                break
            keyboard.press("ArrowDown")
        if at is False or at != row:
            reader.counts["text"] += 1
            _click(reader, reader.reach(column, row))
        reader.reach(column, row)
        reader.read(column, row)


def retype(reader, page):
    """Each wrong line is selected with a triple click and typed anew. Returns how many there were."""
    keyboard, wrong = reader.annotator.page.keyboard, 0
    for column, text in enumerate(texts_of(codec.encode(page), "columns")):
        box, wanted = reader.annotator.column(column), text.split("\n")
        for row, line in enumerate(wanted):
            while _is_surplus(lines := box.input_value().split("\n"), wanted, row):
                _click(reader, reader.reach(column, row), 3)
                keyboard.press("Backspace")
                assert box.input_value().count("\n") == len(lines) - 2
            _click(reader, reader.reach(column, row), 1 if lines[row] == line else 3)
            reader.read(column, row)
            if lines[row] != line:
                wrong += 1
                missing = _is_surplus(wanted, lines, row) or row == len(lines) - 1 < len(wanted) - 1
                keyboard.insert_text(
                    "\n".join([line, *[lines[row]] * missing, *[""] * (row < len(lines) - 1)])
                )
    return wrong


def _is_surplus(lines, wanted, row):
    if len(lines) <= len(wanted):
        return False
    here, after = (ratio(markup.plain(line), markup.plain(wanted[row])) for line in lines[row : row + 2])
    return after > here or row == len(wanted) - 1


def _click(reader, line, count=1):
    reader.mouse.click((line["left"] + line["right"]) / 2, line["top"] + 8, click_count=count)


class Labeller:
    """Makes the spans on screen those of a page. Spans that differ only in edge punctuation are the same."""

    def __init__(self, reader, page, hotkeys):
        self.reader, self.annotator, self.hotkeys = reader, reader.annotator, hotkeys
        self.transcript, self.changes = page.transcript, 0
        self.wanted = [(span.start, span.end, span.marker) for span in page.spans]

    def run(self):
        starts = [*self.transcript.line_starts, len(self.transcript.text) + 1]
        for index, (column, row) in enumerate(self.reader.places):
            own = [span for span in self.wanted if starts[index] <= span[0] < starts[index + 1]]
            more = max((self.transcript.line_at(end - 1) - index for _, end, _ in own), default=0)
            self.reader.reach(column, row, below=60 * more)
            self.annotator.click_on(starts[index], starts[index] + 1)
            self.reader.read(column, row)
            self._correct(own, range(starts[index], starts[index + 1]))

    def bare(self, spans):
        """The fields among some spans, without their edge punctuation."""
        text, signs = self.transcript.text, " \n,;.:"
        return sorted(
            (end - len(text[start:end].lstrip(signs)), start + len(text[start:end].rstrip(signs)), marker)
            for start, end, marker in spans
            if marker != ENTRY
        )

    def shown(self):
        return list(map(tuple, self.annotator.page.evaluate(_SPANS)))

    def _correct(self, wanted, line):
        shown = self.shown()
        for span in wanted:
            if span[2] != ENTRY and self.bare([span])[0] not in self.bare(shown):
                self.annotator.drag_over(*span[:2])
                self._choose(span[2])
                shown = self.shown()
        right = self.bare(self.wanted)
        for start, end, marker in shown:
            if start in line and marker != ENTRY and self.bare([(start, end, marker)])[0] not in right:
                self._remove(start, end)
        headwords = [span for span in right if span[2] == "lx"]
        for start, end, marker in shown:
            if start in line and marker == ENTRY and not any(start < b and a < end for a, b, _ in headwords):
                self.annotator.page.locator(f'[data-label$=":entry"][data-end="{end}"]').dispatch_event(
                    "click"
                )
                self._press("Backspace")

    def _remove(self, start, end):
        """What reaches into a later field is left to give way to that."""
        if any(
            start < other_end and other_start < end for other_start, other_end, _ in self.bare(self.wanted)
        ):
            return
        self.annotator.deselect()
        self.annotator.click_on(start, end)
        self._press("Backspace")

    def _choose(self, marker):
        if self.hotkeys[marker]:
            self._press(self.hotkeys[marker])
        else:
            self.changes += 1
            self.annotator.page.locator(f'.hw-labels [title="{marker}"]').click()
        self.annotator.see("text")

    def _press(self, key):
        self.changes += 1
        self.annotator.page.keyboard.press(key)
