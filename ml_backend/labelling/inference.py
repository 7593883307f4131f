"""Pass 1: parse rules from the introduction and a sample page."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from dictionary import markers
from dictionary.errors import HeadwordError
from dictionary.outcomes import Failed, FailureKind, is_waiting
from dictionary.page import MARKS, Page
from dictionary.rules import MarkerRule, ParseRules
from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.calls import Caller
from ml_backend.labelling import asking, requests, typography
from ml_backend.labelling.margins import body_tokens
from ml_backend.labelling.reply import without_thoughts
from ml_backend.labelling.typography.words import PARTS_OF_SPEECH

_SAMPLE_CANDIDATES = 20
_STARTER_RULES = {
    "lx": "An entry starts on a new line with its headword.",
    "hm": "A number attached to a headword tells homographs apart.",
    "ph": "Slashes or square brackets after the headword hold its pronunciation.",
    "ps": "The part of speech stands before the gloss.",
    "sn": "Senses are numbered. Each number is a field of its own.",
    "se": "A bold form inside an entry starts a subentry.",
    "xv": "An example is followed by its translation.",
    "cf": "A caption such as See or Cf. belongs to no field. The word after it is a cross-reference.",
}


class RulesAwaited(HeadwordError):
    """A person has yet to save a `manual:` model's reply."""


def sample_page(pages: Iterable[Page]) -> Page | None:
    """The fullest of the first pages that have dictionary text."""
    first = islice((page for page in pages if page.transcript.body and not page.no_text), _SAMPLE_CANDIDATES)
    return max(first, key=lambda page: len(page.transcript.text), default=None)


def infer_rules(
    settings: Settings,
    caller: Caller,
    introduction: Sequence[Scan],
    sample: Page,
    sample_scan: Scan | None,
    *,
    fresh: bool = False,
) -> ParseRules:
    """A model's rules or, with no LLM, a starter from the sample's typography. Raises if the model fails."""
    chain = asking.models(settings, "rules")
    request = requests.for_rules(settings, introduction, sample, sample_scan)
    rules, origin = asking.ask(settings, caller, request, _read, fresh=fresh)
    if rules is not None:
        return rules
    if origin.failure and (is_waiting(origin.failure) or chain[-1].is_llm):
        failure = FailureKind.NO_RULES(model=origin.model, failure=origin.failure)
        raise RulesAwaited(str(failure)) if is_waiting(failure) else Failed(failure)
    return _starter(settings, sample)


def _read(reply: str) -> ParseRules:
    """JSON, with anything around it. A marker that cannot be one is left out, not held against the rest."""
    reply = without_thoughts(reply)
    try:
        data = json.JSONDecoder().raw_decode(reply, reply.index("{"))[0]
        if isinstance(data.get("abbreviations"), list):
            data["abbreviations"] = {pair["printed"]: pair["meaning"] for pair in data["abbreviations"]}
        if isinstance(data.get("markers"), list):
            data["markers"] = list(filter(_is_usable, data["markers"]))
        rules = ParseRules.model_validate(
            {key: data[key] for key in requests.RULES_SCHEMA["required"] if data.get(key)}
        )
    except (ValueError, AttributeError, KeyError, TypeError, RecursionError) as error:
        raise Failed(FailureKind.MALFORMED()) from error
    if not rules.markers:
        raise Failed(FailureKind.NO_MARKERS())
    return rules


def _is_usable(item: Any) -> bool:
    code = str(item.get("marker", "") if isinstance(item, dict) else item).strip().removeprefix("\\")
    return markers.is_marker(code) and code not in MARKS


def _starter(settings: Settings, sample: Page) -> ParseRules:
    text, marks = (
        sample.transcript.text,
        [one[:3] for one in typography.draft(body_tokens(sample), settings, ParseRules())],
    )
    seen = {"lx"} | {marker for _, _, marker in marks}
    rows = [row for row in markers.MARKERS.values() if row.common or row.marker in seen]
    names: dict[str, str] = {role: language.name for role, language in settings.languages.items()}
    labels = Counter(
        " ".join(text[start:end].split()).rstrip(",;:") for start, end, marker in marks if marker == "ps"
    )
    meanings = {
        label: PARTS_OF_SPEECH.get(label.lower().replace(".", "").replace(" ", ""), "") for label in labels
    }
    return ParseRules(
        markers=[
            MarkerRule(
                marker=row.marker,
                description=row.description
                + (f" ({names[row.slot]})" if names.get(row.slot) and row.slot != "english" else ""),
            )
            for row in rows
        ],
        rules=[rule for marker, rule in _STARTER_RULES.items() if marker in seen],
        abbreviations={
            label: meanings[label]
            for label, count in sorted(labels.items())
            # A word that was taken for a part of speech only once may just end a sentence.
            if (label.endswith(".") and (count > 1 or meanings[label])) or (count > 1 and len(label) <= 4)
        },
    )
