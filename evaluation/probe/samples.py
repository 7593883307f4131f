"""The sentences of a probe, each with the fonts that draw all of it."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice
from pathlib import Path
from random import Random

from converters.text_files import write_file
from dictionary.progress import Progress, silent
from dictionary.scan import Scan
from dictionary.scripts import script_of
from evaluation.probe.drawing.fonts import Fonts, Undrawable, covers
from evaluation.probe.drawing.images import Variant, draw
from evaluation.probe.drawing.layout import Layout, lay_out
from evaluation.probe.text import letters, sentences
from evaluation.probe.text.codes import name_of

_TRIES = 20
"""Sentences tried for each one that is wanted."""


class Source(StrEnum):
    SENTENCES = "your sentences"
    DICTIONARY = "corrected lines"
    ALPHABET = "random words from the alphabet"
    LETTERS = "random words from the script's letters"

    @property
    def is_random(self) -> bool:
        return self in (Source.ALPHABET, Source.LETTERS)


@dataclass(frozen=True)
class Sample:
    id: str
    script: str
    source: Source
    layout: Layout
    seed: int

    @property
    def text(self) -> str:
        """What the images show."""
        return sentences.visible(self.layout.text)

    def scan(self, variant: Variant) -> Scan:
        """Drawn anew each time, so that a large probe holds no images."""
        return Scan(f"{self.id}-{variant}", draw(self.layout, variant, self.seed))


@dataclass
class SampleSet:
    """Up to `count` samples of each script. A script's samples do not depend on the other scripts."""

    fonts: Fonts
    count: int
    seed: int = 0
    samples: list[Sample] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)
    """Why a script has no samples."""
    notes: list[str] = field(default_factory=list)

    def add_lines(self, lines: Iterable[str], source: Source, scripts: Sequence[str] = ()) -> None:
        """Only the lines in `scripts`, if any are named."""
        for script, found in sentences.by_script(sentences.cut(lines), list(scripts)).items():
            if script is None:
                self.notes.append(f"Sentences left out for being in another script: {len(found)}.")
            else:
                self._add(script, sentences.shuffled(found, self._random(script)), source)

    def add_alphabet(self, alphabet: str, scripts: Sequence[str] = ()) -> None:
        groups = letters.alphabet_letters(alphabet)
        for script in scripts or groups:
            given = groups.get(script, [])
            drawable = self._drawable(given)
            if drawable and (lacking := [letter for letter in given if letter not in drawable]):
                reason = self.fonts.refusal(script, "".join(lacking))
                self.notes.append(f"{name_of(script)}: {' '.join(lacking)} left out. {reason}")
            self._add_random(script, drawable or given, Source.ALPHABET)

    def add_letters(self, script: str) -> None:
        every = letters.script_letters(script)
        self._add_random(script, self._drawable(every) or every, Source.LETTERS)

    def _drawable(self, given: list[str]) -> list[str]:
        """Those in the font that has most of them. A mark is tried later, on a letter."""
        script = next(filter(None, map(script_of, given)), None)
        tested = given[:: len(given) // 200 + 1]
        fonts = self.fonts.declaring(script)
        best = max(fonts, key=lambda font: sum(map(font.covers, tested)), default=None)
        return [letter for letter in given if best and covers(best, letter)]

    def _add_random(self, script: str, given: list[str], source: Source) -> None:
        self._add(script, letters.random_sentences(given, self._random(script)), source)

    def _add(self, script: str, texts: Iterable[str], source: Source) -> None:
        refusals: Counter[str] = Counter()
        layouts = list(islice(self._layouts(texts, refusals), self.count))
        for number, layout in enumerate(layouts, 1):
            seed = zlib.crc32(f"{self.seed} {layout.text}".encode())
            self.samples.append(Sample(f"{script}-{number:04}", script, source, layout, seed))
        reason = refusals.most_common(1)[0][0] if refusals else ""
        if not layouts:
            self.missing[script] = reason or f"The text has nothing in {name_of(script)}."
        elif refusals and not source.is_random:
            self.notes.append(f"{name_of(script)} sentences left out: {refusals.total()}. {reason}")

    def _layouts(self, texts: Iterable[str], refusals: Counter[str]) -> Iterator[Layout]:
        for text in islice(texts, _TRIES * self.count):
            try:
                yield lay_out(text, self.fonts, self._random(text))
            except Undrawable as error:
                refusals[str(error)] += 1

    def _random(self, purpose: str) -> Random:
        return Random(f"{self.seed} {purpose}")


def save(samples: Sequence[Sample], folder: Path, progress: Progress = silent) -> None:
    """A page folder of images and their lines, with a `metadata.jsonl` that lists them."""
    listed = []
    for done, sample in enumerate(samples, 1):
        for variant in Variant:
            scan = sample.scan(variant)
            write_file(folder / f"{scan.id}.png", scan.data)
            write_file(folder / f"{scan.id}.txt", sentences.visible("\n".join(sample.layout.lines)) + "\n")
            item = {"file_name": f"{scan.id}.png", "text": sample.text, "script": sample.script}
            item |= {"variant": variant, "source": sample.source, "fonts": ", ".join(sample.layout.fonts)}
            listed.append(json.dumps(item, ensure_ascii=False) + "\n")
        progress("Saving images", done, len(samples))
    write_file(folder / "metadata.jsonl", "".join(listed))
