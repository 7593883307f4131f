"""Whatever a person does, and whatever befalls her tab, the export holds what the screen last showed.

HEADWORD_TEST_SEEDS=20 runs more seeds than the one that CI has time for.
"""

import os
import random
import unicodedata

import pytest

from converters.page_folder import read_folder
from dictionary import markup
from tests.end_to_end.editor.pages import text_page

LINES = [
    "<b>𒀭𒂗aba</b> <i>n.</i> water; rain",
    "<b>ŋa̤̍ko</b> <i>n.</i> house, שָׁלוֹם עֲלֵיכֶם",
    "<b>किताब</b> <i>f.</i> book, पुस्तक",
    "<b>bolo</b> <i>n.</i> net &amp; <script>1</script>",
]
PIECES = ["a", "ko", "e", " ", " ", ", ", "שָׁ", "ם", "कि", "्", "\u0301", "\u0324", "𒀭", "<", "❰", "\\"]
STEPS_BETWEEN_MISHAPS, MISHAPS = 25, 3


class Player:
    def __init__(self, annotator, desk, seed):
        self.annotator, self.desk, self.chance = annotator, desk, random.Random(seed)

    def play(self, kind, moves):
        annotator = self.annotator
        annotator.show(self.desk, kind, "p1")
        mishaps = [self.reload, self.close_tab, self.close_tab_offline]
        for mishap in self.chance.sample(mishaps, MISHAPS):
            for move in self.chance.choices([*moves, self.undo, self.cut_network], k=STEPS_BETWEEN_MISHAPS):
                move()
            shown = annotator.see("runs")
            mishap(kind)
            assert letters(annotator.see("runs")) == letters(shown)
        self.undo()
        shown = annotator.see("runs")
        annotator.submit()
        return shown

    def reload(self, kind):
        self.annotator.context.set_offline(False)
        self.annotator.page.reload(wait_until="commit")
        self.annotator.wait_for_editor()

    def close_tab(self, kind):
        self.annotator.page.close()
        self.annotator.context.set_offline(False)
        self.annotator.new_tab()
        self.annotator.show(self.desk, kind, "p1")

    def close_tab_offline(self, kind):
        self.annotator.context.set_offline(True)
        self.close_tab(kind)

    def cut_network(self):
        self.annotator.context.set_offline(self.chance.random() < 0.5)

    def undo(self):
        self.annotator.press(*self.chance.choices(["Control+z", "Control+z", "Control+y"], k=2))

    def choose(self, most=6):
        """Clicks somewhere, and selects a few letters from there."""
        self.annotator.click_at(self.chance.randrange(len(self.annotator.see("text"))))
        self.annotator.press(*["Shift+ArrowRight"] * self.chance.randrange(most))

    def type(self):
        self.choose(most=3)
        for piece in self.chance.choices(PIECES, k=3):
            self.annotator.type(piece)

    def erase(self):
        self.choose(most=2)
        self.annotator.press(self.chance.choice(["Backspace", "Delete", "Enter"]))

    def style(self):
        self.choose()
        self.annotator.press(self.chance.choice(["Control+b", "Control+i"]))

    def label(self):
        self.choose()
        self.annotator.press(self.chance.choice([*"lpgdxen", "Backspace"]))

    def fix_letters(self):
        self.annotator.press("F2")
        self.chance.choice([self.type, self.erase, self.style])()
        self.annotator.press("Escape")


def letters(lines):
    """Each line that is not blank, as its letters with their styles and labels."""
    spelled = ([(c, run["tags"], run.get("marker")) for run in runs for c in run["text"]] for runs in lines)
    return [line for line in spelled if any(not letter.isspace() for letter, *_ in line)]


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def inked(line, property_of):
    """The property of each character but spaces and marks, which go with their letter."""
    return [
        property_of(entry)
        for entry in line
        for part in decomposed(entry[0])
        if not part.isspace() and unicodedata.category(part)[0] != "M"
    ]


def assert_same_text(exported, shown):
    assert [markup.plain(line) for line in exported] == [
        unicodedata.normalize("NFC", "".join(letter for letter, *_ in line)).strip() for line in shown
    ]
    for tagged, line in zip(exported, shown, strict=True):
        styled = [(letter, style) for text, style in markup.runs(tagged) for letter in text]
        names = inked(
            styled, lambda entry: [name for one, name in markup.TAG_NAMES.items() if one & entry[1]]
        )
        assert names == inked(line, lambda entry: entry[1]), tagged


@pytest.mark.parametrize("seed", range(int(os.environ.get("HEADWORD_TEST_SEEDS", "1"))))
def test_the_export_is_what_the_screen_last_showed(annotator, desk, shelve, export, tmp_path, seed):
    shelve(text_page(lines=LINES))
    player = Player(annotator, desk, seed)
    shown = letters(player.play("transcript", [player.type, player.type, player.erase, player.style]))
    assert_same_text(export()["p1.txt"].splitlines(), shown)

    shown = letters(player.play("fields", [player.label, player.label, player.label, player.fix_letters]))
    export()
    [page] = read_folder(tmp_path / "out")
    assert_same_text(page.transcript.body, shown)
    markers = {at: span.marker for span in page.spans if span.is_field for at in range(span.start, span.end)}
    labelled = [(letter, markers.get(at)) for at, letter in enumerate(page.transcript.text)]
    on_screen = [entry for line in shown for entry in line]
    assert inked(labelled, lambda entry: entry[1]) == inked(on_screen, lambda entry: entry[2])
    assert len(desk.tasks("fields", "p1")) == 1
