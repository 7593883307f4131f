"""Proposals for turning print into values. The pages come joined with no rules, so values are as printed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import regex

from dictionary import markers, span_checks
from dictionary.markup import Style
from dictionary.page import Page
from dictionary.rules import HEADWORD, INITIAL, CaseRule, RepeatRule, StyleRule, ValueRule
from dictionary.settings import RareStyle
from ml_backend.labelling.proposals.evidence import LEAST_CASES, is_usual
from ml_backend.labelling.typography.words import REPEATING_WORDS

_HEADWORD_SIGNS = "~∼⁓～"
_RARE_STYLES: dict[RareStyle, Style] = {"smallcaps": Style.SMALL_CAPS, "underline": Style.UNDERLINE}


def case_rules(book: Sequence[Page]) -> Iterator[CaseRule]:
    """Proposes lower case for headwords in capitals, and for their language's other such fields."""
    capitals: dict[str, list[bool]] = defaultdict(list)
    for _, marker, value in _values(book):
        if _is_vernacular(marker) and value.lower() != value.upper():
            capitals[marker].append(sum(map(str.isupper, value)) > max(sum(map(str.islower, value)), 1))
    codes = tuple(code for code, cases in capitals.items() if is_usual(sum(cases), len(cases)))
    if "lx" in codes:
        why = f"{sum(capitals['lx'])} of {len(capitals['lx'])} headwords are in capitals"
        yield CaseRule(markers=codes, why=why, use=False)


def repeat_rules(book: Sequence[Page]) -> Iterator[RepeatRule]:
    counts = Counter(value.lower().rstrip(".") for _, marker, value in _values(book) if marker != "lx")
    for word in REPEATING_WORDS:
        if counts[word] > 1:
            yield RepeatRule(printed=word, why=f"is the whole of {counts[word]} fields", use=False)


def value_rules(book: Sequence[Page]) -> Iterator[ValueRule]:
    """Proposes writing the headword for a tilde, and for its first letter with a full stop."""
    found: dict[str, list[str]] = defaultdict(list)
    for headword, marker, value in _values(book):
        if marker != "lx" and _is_vernacular(marker) and headword:
            initial = regex.escape(headword[0])
            abbreviated = regex.search(rf"(?i)(?<!\S){initial}\.(?! ?\p{{L}}\.)", value) and len(value) > 2
            for sign in [s for s in _HEADWORD_SIGNS if s in value] + [INITIAL + "."] * bool(abbreviated):
                found[sign].append(marker)
    for sign, used_in in found.items():
        if len(used_in) >= LEAST_CASES:
            codes, why = tuple(sorted(set(used_in))), f"printed in {len(used_in)} fields"
            yield ValueRule(printed=sign, means=HEADWORD, markers=codes, why=why, use=False)


def style_rules(pages: Sequence[Page]) -> Iterator[StyleRule]:
    """Proposes keeping a rare style that sets off part of a field. One on whole fields only marks them."""
    for name, style in _RARE_STYLES.items():
        used_in = [
            span.marker
            for page in pages
            for span in span_checks.fields(page)
            if _is_partly(style, page, range(span.start, span.end))
        ]
        if len(used_in) >= LEAST_CASES:
            why = f"sets off a part of {len(used_in)} fields"
            yield StyleRule(style=name, markers=tuple(sorted(set(used_in))), why=why, use=False)


def _is_partly(style: Style, page: Page, offsets: range) -> bool:
    text, styles = page.transcript.text, page.transcript.styles
    return len({style in styles[at] for at in offsets if text[at].isalpha()}) > 1


def _is_vernacular(marker: str) -> bool:
    return markers.marker(marker).slot == "vernacular"


def _values(book: Sequence[Page]) -> Iterator[tuple[str, str, str]]:
    """Each field's headword, marker and value."""
    entries = (entry for page in book for entry in page.entries or ())
    return ((entry.headword, field.marker, field.value) for entry in entries for field in entry.fields)
