"""The corrected entries most like a page's own, to show a model."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from converters.mdf import format_fields
from dictionary import markup
from dictionary.entry import Field
from dictionary.hyphens import Hyphens
from dictionary.numbers import NUMBER_MARKERS, plain_number
from dictionary.page import Page
from dictionary.page_entries import groups
from dictionary.transcript import Transcript
from ml_backend.labelling.tokens import tokens

MOST_EXAMPLES = 5
_MOST_CHARACTERS = 700
_FRAME_CHARACTERS = 50
"""What an example adds to a prompt besides its own text."""


@dataclass(frozen=True)
class Example:
    """A corrected entry, as printed and as MDF."""

    page: str
    printed: str
    """With its tags and line breaks."""
    mdf: str
    traits: frozenset[str]


class Examples:
    """The entries of the corrected pages, from which a prompt's examples are chosen."""

    def __init__(self, corrected: Sequence[Page]) -> None:
        hyphens = Hyphens("\n".join(page.transcript.text for page in corrected))
        self._known = [example for page in corrected for example in _entries(page, hyphens)]
        counts = Counter(trait for example in self._known for trait in example.traits)
        self._weights = {trait: math.log(1 + len(self._known) / count) for trait, count in counts.items()}

    def like(self, page: Page) -> list[Example]:
        """Examples from other pages. Each adds the most traits that this page has and those before lack."""
        wanted = set(_traits(page))
        others = [example for example in self._known if example.page != page.id]

        def worth(example: Example) -> float:
            shared = math.fsum(self._weights[trait] for trait in example.traits & wanted)
            return shared / math.sqrt(len(example.printed) + _FRAME_CHARACTERS)

        chosen: list[Example] = []
        while others and len(chosen) < MOST_EXAMPLES:
            chosen.append(max(others, key=worth))
            others.remove(chosen[-1])
            wanted -= chosen[-1].traits
        return chosen


def _entries(page: Page, hyphens: Hyphens) -> Iterator[Example]:
    """The page's entries as examples. The last may run on to the next page, so it serves only if alone."""
    text, styles, entries = page.transcript.text, page.transcript.styles, groups(page)[1:]
    ends = [*(entry.fields[0].start for entry in entries[1:]), len(text)]
    for entry, end in zip(entries[:-1] or entries, ends, strict=False):
        start = entry.fields[0].start
        if end - start <= _MOST_CHARACTERS:
            printed = Transcript.of([markup.styled(text[start:end], styles[start:end])])
            values = [(span.marker, hyphens.rejoin(text[span.start : span.end])) for span in entry.fields]
            fields = (
                Field(code, plain_number(value) if code in NUMBER_MARKERS else value)
                for code, value in values
            )
            yield Example(
                page.id,
                "\n".join(printed.body),
                format_fields(fields).rstrip(),
                _traits(Page(page.id, printed)),
            )


def _traits(page: Page) -> frozenset[str]:
    """Its words, and the runs of typefaces, scripts and signs that make up its structure."""
    words = tokens(page)
    shapes: list[str] = []
    for token in words:
        shape = token.text if token.is_sign else f"{token.style.value}{token.script or 'number'}"
        shapes += [shape] if shape not in shapes[-1:] else []
    runs = (" ".join(shapes[at : at + 3]) for at in range(len(shapes)))
    return frozenset([*runs, *(token.text.lower() for token in words if token.is_word and token.style)])
