"""The parse rules that a dictionary starts with where no LLM is named: its markers and abbreviations."""

from collections import Counter
from collections.abc import Sequence

from dictionary import markers
from dictionary.page import Page
from dictionary.rules import MarkerRule, ParseRules
from dictionary.settings import Settings
from ml_backend.labelling import typography
from ml_backend.labelling.margins import body_tokens
from ml_backend.labelling.typography.words import PARTS_OF_SPEECH

_LONGEST_BARE_LABEL = 4
"""In letters, for one with no full stop."""
_SENTENCES = {
    "lx": "An entry starts on a new line with its headword.",
    "hm": "A number attached to a headword tells homographs apart.",
    "ph": "Slashes or square brackets after the headword hold its pronunciation.",
    "ps": "The part of speech stands before the gloss.",
    "sn": "Senses are numbered. Each number is a field of its own.",
    "se": "A bold form inside an entry starts a subentry.",
    "xv": "An example is followed by its translation.",
    "cf": "A caption such as See or Cf. belongs to no field. The word after it is a cross-reference.",
}


def starter_rules(pages: Sequence[Page], settings: Settings) -> ParseRules:
    """The common markers and those that typography finds on these pages, with their parts of speech."""
    fields = [
        (guess.marker, page.transcript.text[guess.start : guess.end])
        for page in {page.id: page for page in pages}.values()
        for guess in typography.draft(body_tokens(page), settings, ParseRules())
    ]
    seen = {"lx"} | {marker for marker, _ in fields}
    rows = [row for row in markers.MARKERS.values() if row.common or row.marker in seen]
    names = {str(slot): f" ({one.name})" for slot, one in settings.languages.items() if one.name}
    names.pop("english", None)
    return ParseRules(
        markers=[
            MarkerRule(marker=r.marker, description=r.description + names.get(r.slot, "")) for r in rows
        ],
        rules=[sentence for marker, sentence in _SENTENCES.items() if marker in seen],
        abbreviations=_abbreviations([text for marker, text in fields if marker == "ps"]),
    )


def _abbreviations(parts_of_speech: Sequence[str]) -> dict[str, str]:
    """Each with its meaning, if that is known. One that is seen once may be a word that ends a sentence."""
    found = {}
    for label, count in sorted(
        Counter(" ".join(one.split()).rstrip(",;:") for one in parts_of_speech).items()
    ):
        meaning = PARTS_OF_SPEECH.get(label.lower().replace(".", "").replace(" ", ""), "")
        if (count > 1 or meaning) if label.endswith(".") else count > 1 and len(label) <= _LONGEST_BARE_LABEL:
            found[label] = meaning
    return found
