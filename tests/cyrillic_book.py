"""Four small pages of invented words in Cyrillic, with bold headwords."""

import random

import pymupdf

from dictionary import markup
from dictionary.markup import Style
from tests.sheets import Sheet

LINES = 20


def write(folder):
    """Writes `scans/`, and the first three pages' texts in `corrected/`. Returns each page's lines."""
    chance, texts = random.Random(1), []

    def word():
        return "".join(
            chance.choice("бгджлпфшц") + chance.choice("иыюя") for _ in range(chance.randint(1, 3))
        )

    for name in ("scans", "corrected"):
        (folder / name).mkdir()
    for number in range(1, 5):
        sheet = Sheet(190, 30 + 14 * LINES)
        texts.append([f"<b>{word()}</b> {word()} {word()}, {word()}" for _ in range(LINES)])
        writer = pymupdf.TextWriter(sheet.page.rect)
        for row, line in enumerate(texts[-1]):
            point = (15, 22 + 14 * row)
            for text, style in markup.runs(line):
                font = pymupdf.Font("tibo" if style is Style.BOLD else "tiro")
                point = writer.append(point, text, font, 10)[1]
        writer.write_text(sheet.page)
        (folder / "scans" / f"p{number}.jpg").write_bytes(sheet.scan().data)
        if number < 4:
            (folder / "corrected" / f"p{number}.txt").write_text("\n".join(texts[-1]), "utf-8")
    return texts


def train_briefly(patch):
    """In this process, and with a seventh of the usual effort."""
    from ml_backend.ocr.book import training
    from ml_backend.workflow.recogniser import folder

    patch.setattr(folder, "call_apart", lambda _, function, *arguments, **__: function(*arguments))
    for name, value in {"STEPS": 70, "DISTORTED_FRAMES": 4_000, "DRAWN_LINES": 40}.items():
        patch.setattr(training, name, value)
