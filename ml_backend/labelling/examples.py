"""The corrected entries most like a page's own, to show a model."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dictionary import markup
from dictionary.hyphens import Hyphens
from dictionary.page import Page
from dictionary.page_entries import groups
from dictionary.transcript import Transcript
from ml_backend.labelling.tokens import tokens

MOST_EXAMPLES = 5
_LONGEST = 700
_MOST_KNOWN = 4000


@dataclass(frozen=True)
class Example:
    page: str
    printed: str
    """With its tags and line breaks."""
    mdf: str
    traits: frozenset[str]


class Examples:
    def __init__(self, corrected: Sequence[Page]) -> None:
        hyphens = Hyphens("\n".join(page.transcript.text for page in corrected))
        self._known: list[Example] = []
        for page in corrected:
            if len(self._known) < _MOST_KNOWN:
                self._known += _entries(page, hyphens)
        counts = Counter(trait for example in self._known for trait in example.traits)
        self._weights = {trait: math.log(1 + len(self._known) / count) for trait, count in counts.items()}

    def like(self, page: Page) -> list[Example]:
        """Each adds the most that the page has and those before it lack. None comes from the page itself."""
        wanted = set(_traits(page.transcript))
        others = [example for example in self._known if example.page != page.id]

        def worth(example: Example) -> float:
            shared = math.fsum(self._weights[trait] for trait in example.traits & wanted)
            return shared / math.sqrt(len(example.printed) + 50)

        chosen: list[Example] = []
        while others and len(chosen) < MOST_EXAMPLES:
            chosen.append(max(others, key=worth))
            others.remove(chosen[-1])
            wanted -= chosen[-1].traits
        return chosen


def _entries(page: Page, hyphens: Hyphens) -> Iterator[Example]:
    """The last entry may run on to the next page, so it serves only where it is alone."""
    text, entries = page.transcript.text, groups(page)[1:]
    styles = [style for line in page.transcript.body for style in (*markup.styles(line), markup.Style.PLAIN)]
    ends = [*(entry.fields[0].start for entry in entries[1:]), len(text)]
    for entry, end in zip(entries[:-1] or entries, ends, strict=False):
        start = entry.fields[0].start
        if end - start <= _LONGEST:
            kept = [
                style if sign != "\n" else markup.Style.PLAIN
                for sign, style in zip(text[start:end], styles[start:end], strict=True)
            ]
            printed = Transcript.of([markup.styled(text[start:end], kept)])
            fields = (f"\\{s.marker} {hyphens.rejoin(text[s.start : s.end])}" for s in entry.fields)
            yield Example(page.id, "\n".join(printed.body), "\n".join(fields), _traits(printed))


def _traits(transcript: Transcript) -> frozenset[str]:
    """Its words, and the runs of typefaces, scripts and signs that make up its structure."""
    words = tokens(transcript)
    shapes: list[str] = []
    for token in words:
        shape = token.text if token.is_sign else f"{token.style.value}{token.script or 'number'}"
        shapes += [shape] if shape not in shapes[-1:] else []
    runs = (" ".join(shapes[at : at + 3]) for at in range(len(shapes)))
    return frozenset([*runs, *(token.text.lower() for token in words if token.is_word and token.style)])
