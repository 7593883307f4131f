"""The two screens on which a page is corrected: the editor in Chromium, and a model of version 0.2.0's."""

from playwright.sync_api import expect

from dictionary.markup import Style
from dictionary.page import ENTRY

_VIEW = "document.querySelector('.cm-content').cmTile.root.view"
_CONTENT = f"{_VIEW}.state.values.find((value) => value?.styles !== undefined)"


class Editor:
    """Keys and buttons are pressed for real. A selection is placed exactly, in UTF-16 units."""

    def __init__(self, annotator):
        self.page, self.press, self._more_signs = annotator.page, annotator.press, False
        keys = self.page.locator(".hw-keys button:not(.hw-wide)").all_text_contents()
        self.palette = {key.lstrip("◌"): index for index, key in enumerate(keys)}

    def _body(self):
        content = self.page.evaluate(_CONTENT)
        styles = content["styles"]
        self._start, end = styles.find("H") + 1, styles.find("F") if "F" in styles else len(styles)
        return content["text"][self._start : end], styles[self._start : end], content["spans"]

    def text(self):
        return self._body()[0]

    def styles(self):
        return [Style(int(code) if code.isdigit() else 0) for code in self._body()[1]]

    def spans(self):
        return [(span["from"], span["to"], span["marker"]) for span in self._body()[2]]

    def select(self, start, end):
        selection = f"{{anchor: {self._start + start}, head: {self._start + end}}}"
        self.page.evaluate(f"{_VIEW}.dispatch({{selection: {selection}, scrollIntoView: true}})")

    def type(self, pieces):
        """Gives the clicks that it took besides one for each piece."""
        opened = self._more_signs
        for piece in pieces:
            if piece in self.palette and not piece.isascii():
                key = self.page.locator(".hw-keys button:not(.hw-wide)").nth(self.palette[piece])
                if not key.is_visible():
                    self.page.get_by_text("More signs").click()
                    self._more_signs = True
                key.dispatch_event("click")
            else:
                self.press("Enter") if piece == "\n" else self.page.keyboard.insert_text(piece)
        if not pieces:
            self.press("Backspace")
        return self._more_signs - opened

    def set_style(self, style, on):
        self.press("Control+b" if style is Style.BOLD else "Control+i")

    def has_offer(self):
        return self.page.locator(".hw-hints kbd").count() > 0

    def offers_reading(self):
        return self.page.locator(".hw-hints .hw-reason").count() > 0

    def accept(self):
        self.press("F9")

    def undo(self):
        self.press("Control+z")

    def label(self, marker):
        """Gives the keys or clicks that it took."""
        button, clicks = self.page.locator(f".hw-labels button[name='{marker}']"), 1
        if not button.count():
            self.page.get_by_text("More labels").dispatch_event("click")
            clicks += 1
        button.dispatch_event("click")
        return clicks

    def unlabel(self):
        self.press("Backspace")

    def remove_entry_mark(self):
        self.press("n")

    def redraft(self):
        with self.page.expect_response("**/rest"):
            self.press("F4")
        expect(self.page.get_by_role("button", name="Draft the rest again")).to_be_enabled()
        return 1


class Released:
    """Version 0.2.0's screens at their best: each action works as its guide says, and a label is one click.

    They make no offers and cannot redraft, so what a page costs follows from its draft and its palette.
    """

    def __init__(self, draft, palette):
        self.palette = palette
        self._text, self._styles = draft.transcript.text, list(draft.transcript.styles)
        self._spans = [(span.start, span.end, span.marker) for span in draft.spans or ()]

    def text(self):
        return self._text

    def styles(self):
        return self._styles

    def spans(self):
        return self._spans

    def select(self, start, end):
        self._start, self._end = start, end

    def type(self, pieces):
        start, end, typed = self._start, self._end, "".join(pieces)
        inside = start > 0 and start == end and not self._text[start - 1].isspace()
        style = self._styles[min(start - inside, len(self._styles) - 1)]
        self._text = self._text[:start] + typed + self._text[end:]
        self._styles[start:end] = [style] * len(typed)
        return 0

    def set_style(self, style, on):
        for at in range(self._start, self._end):
            self._styles[at] = self._styles[at] | style if on else self._styles[at] & ~style

    def has_offer(self):
        return False

    offers_reading = has_offer

    def label(self, marker):
        self._spans = [span for span in self._spans if span[2] != marker or not self._is_selected(span)]
        self.unlabel()
        self._spans.append((self._start, self._end, marker))
        return 1

    def unlabel(self):
        cut = [span for span in self._spans if span[2] != ENTRY and self._is_selected(span)]
        sides = [side for a, b, marker in cut for side in ((a, self._start, marker), (self._end, b, marker))]
        self._spans = [span for span in self._spans if span not in cut] + [s for s in sides if s[0] < s[1]]

    def remove_entry_mark(self):
        self._spans = [span for span in self._spans if span[2] != ENTRY or not self._is_selected(span)]

    def redraft(self):
        return 0

    def _is_selected(self, span):
        return span[0] < self._end and self._start < span[1]
