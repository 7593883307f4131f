"""A reader who needs each printed line in view while at its text, and counts what that costs."""

import statistics
from collections import Counter

READABLE = 16
"""CSS pixels from one printed line to the next: 10-point type on 12, at its true size."""
LEVEL = 15
"""A printed line is beside its text if their middles are within this many pixels, about half a line."""
_MOST_TRIES = 12


class Reader:
    def __init__(self, annotator, book):
        self.annotator, self.mouse = annotator, annotator.page.mouse
        lines = [
            (column, row) for column, each in enumerate(book.transcript.columns) for row in range(len(each))
        ]
        self.places = dict(zip(lines, book.places, strict=True))
        self.counts, self.heights = Counter(), []
        annotator.wait_for_scan()

    def __str__(self):
        counts = self.counts
        return (
            f"readable at once {counts['at once']}/{len(self.heights)}, beside the text {counts['beside']}, "
            f"never {counts['never']}; {counts['scan']} clicks, drags and scrolls on the scan, "
            f"{counts['text']} scrolls of the text; lines {statistics.median(self.heights):.0f} px"
        )

    def reach(self, column, row, below=0):
        """Scrolls a line to the top of the text if it is hidden, and returns where it is."""
        seen = self.annotator.see("look", column, row)
        line, text = seen["line"], seen["text"]
        if line["top"] < text["top"] or line["bottom"] + below > text["bottom"]:
            self.counts["text"] += 1
            # Once it has scrolled, what covers the text is at the top of the window.
            self._wheel((line["left"] + line["right"]) / 2, 600, line["top"] - min(text["top"], 230) - 5)
            line = self.annotator.see("line", column, row)
        return line

    def read(self, column, row):
        seen, printed = self._look(column, row)
        self.counts["at once"] += _is_readable(seen, printed)
        apart = (printed["top"] + printed["bottom"] - seen["line"]["top"] - seen["line"]["bottom"]) / 2
        self.counts["beside"] += _is_readable(seen, printed) and abs(apart) <= LEVEL
        for _ in range(_MOST_TRIES):
            if _is_readable(seen, printed) or not self._adjust(seen, printed):
                break
            before, (seen, printed) = printed, self._look(column, row)
            if printed == before:
                break
        self.counts["never"] += not _is_readable(seen, printed)
        self.heights.append(printed["bottom"] - printed["top"])

    def _look(self, column, row):
        seen = self.annotator.see("look", column, row)
        left, top, right, bottom = self.places[column, row]
        x, y = seen["picture"]["left"], seen["picture"]["top"]
        width, height = seen["picture"]["right"] - x, seen["picture"]["bottom"] - y
        return seen, {
            "left": x + left * width,
            "top": y + top * height,
            "right": x + right * width,
            "bottom": y + bottom * height,
        }

    def _adjust(self, seen, printed):
        """One step towards seeing the line, at the top of the pane. False if no step would help."""
        pane, page = seen["pane"], self.annotator.page
        x, y = (pane["left"] + pane["right"]) / 2, (pane["top"] + pane["bottom"]) / 2
        across, down = (printed["left"] + printed["right"]) / 2 - x, printed["top"] - pane["top"] - 10
        small = printed["bottom"] - printed["top"] < READABLE
        if (
            not small
            and _is_within(printed, pane, "top", "bottom")
            and abs(across) < 30
            and _is_wider(printed, pane)
        ):
            return False
        if small and seen["lens"]:
            return False
        self.counts["scan"] += 1
        if seen["lens"]:
            self._wheel(x, y, down, across)
        elif small:
            page.get_by_label("zoom-in").click()
        else:
            self._pan(x, y, down, across)
        return True

    def _pan(self, x, y, down, across):
        for tool in self.annotator.page.locator("[aria-label=pan]:not(.lsf-tool_active)").all():
            self.counts["scan"] += 1
            tool.click()
        across, down = (max(min(way / 2, room), -room) for way, room in ((across, 170), (down, 280)))
        self.mouse.move(x + across, y + down)
        self.mouse.down()
        self.mouse.move(x - across, y - down, steps=2)
        self.mouse.up()

    def _wheel(self, x, y, down, across=0):
        self.mouse.move(x, y)
        self.mouse.wheel(across, down)
        self.annotator.page.wait_for_timeout(100)


def _is_within(inner, outer, start, end):
    return outer[start] - 1 <= inner[start] and inner[end] <= outer[end] + 1


def _is_wider(printed, pane):
    return printed["right"] - printed["left"] > pane["right"] - pane["left"]


def _is_readable(seen, printed):
    whole = all(_is_within(printed, seen["pane"], *ends) for ends in (("left", "right"), ("top", "bottom")))
    return whole and printed["bottom"] - printed["top"] >= READABLE
