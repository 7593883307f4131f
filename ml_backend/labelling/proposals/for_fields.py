"""Proposals for the looks that mean a field, and for captions."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dictionary import looks, span_checks
from dictionary.letters import fold
from dictionary.page import Page
from dictionary.rules import CaptionRule, LookRule, ParseRules
from dictionary.rules.kinds import Within
from dictionary.settings import Settings
from ml_backend.labelling.local import LocalLabeller
from ml_backend.labelling.margins import body_tokens
from ml_backend.labelling.proposals.evidence import LEAST_CASES, first_words, is_usual
from ml_backend.labelling.typography.by_rules import TRANSLATION_OF

_MOST_LOOKS = 8
_UNREMARKABLE = {f"{looks.COLOUR} 000000", f"{looks.SCRIPT} Latin"}
_LEAST_FIELDS = 5
_MOST_CHANGED = 0.03
"""The share of the pages' fields that a look may draft otherwise and still be proposed."""
_LONGEST_CAPTION = 12
"""In letters."""


class _Field(NamedTuple):
    look: looks.Look
    marker: str
    within: Within


def look_rules(pages: Sequence[Page], rules: ParseRules, settings: Settings) -> Iterator[LookRule]:
    """Looks that nearly always have one marker, and that draft the pages much as they are."""
    fields = [field for page in pages for field in _fields(page)]
    counts = Counter(trait for field in fields for trait in field.look - _UNREMARKABLE)
    best, accepted = _agreement(pages, rules, settings), list[LookRule]()
    for trait in sorted(counts, key=lambda trait: (trait.startswith(looks.FONT), -counts[trait], trait)):
        if len(accepted) == _MOST_LOOKS or not (rule := _look_rule(trait, fields, accepted)):
            continue
        tried = rules.model_copy(update={"looks": [*rules.looks, *accepted, rule]})
        if (agreement := _agreement(pages, tried, settings)) >= best - _MOST_CHANGED:
            best = max(best, agreement)
            accepted.append(rule)
            yield rule.model_copy(update={"use": False})


def _fields(page: Page) -> Iterator[_Field]:
    """The fields that start no entry or subentry. As for a rule, a translation counts as a meaning."""
    text, meaning = page.transcript.text, {"xe": "ge", "xn": "gn", "xr": "gr"}
    within: Within = "head"
    for span, word in first_words(page, body_tokens(page)):
        within = "head" if span.marker in ("lx", "se") else within
        if span.marker not in ("lx", "se"):
            opener = text[: span.start].rstrip()[-1:]
            brackets = frozenset(trait for trait, pairs in looks.BRACKETS.items() if opener in pairs)
            # A bold or italic font says no more than its style does.
            look = frozenset(one for one in word.look if not (word.style and one.startswith(looks.FONT)))
            yield _Field(brackets or look, meaning.get(span.marker, span.marker), within)
        if span.marker in TRANSLATION_OF:
            within = "body"
            meaning[TRANSLATION_OF[span.marker]] = span.marker


def _look_rule(trait: str, fields: Sequence[_Field], accepted: Sequence[LookRule]) -> LookRule | None:
    """The rule for the fields with this trait that no accepted rule gives, if they agree on a marker."""
    left = [
        field
        for field in fields
        if trait in field.look
        and not any(field.marker == rule.marker and field.look.issuperset(rule.look) for rule in accepted)
    ]
    places: tuple[Within, ...] = ("head",) if trait in looks.BRACKETS else ("", "head", "body")
    for within in places:
        counts = Counter(field.marker for field in left if within in ("", field.within))
        for marker, count in counts.most_common(1):
            # Plain meanings are what a draft assumes anyway.
            is_news = trait.partition(" ")[0] not in (looks.PLAIN, looks.FONT) or marker not in TRANSLATION_OF
            if is_news and count >= _LEAST_FIELDS and is_usual(count, counts.total()):
                why = f"fits {count} of {counts.total()} fields"
                return LookRule(look=(trait,), marker=marker, within=within, why=why)
    return None


def _agreement(pages: Sequence[Page], rules: ParseRules, settings: Settings) -> float:
    """The share of the pages' fields that a draft under these rules has too."""

    def fields(page: Page) -> set[tuple[str, str]]:
        text = page.transcript.text
        return {(span.marker, fold(text[span.start : span.end])) for span in span_checks.fields(page)}

    labeller = LocalLabeller(settings, rules)
    same = sum(len(fields(page) & fields(labeller.label(page))) for page in pages)
    return same / max(sum(len(fields(page)) for page in pages), 1)


def caption_rules(pages: Sequence[Page]) -> Iterator[CaptionRule]:
    """Recurring short texts in no field. One that nearly always has the same field next announces it."""
    found: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for page in pages:
        fields = span_checks.fields(page)
        for start, end in span_checks.unlabelled(page, fields):
            caption = _caption(page.transcript.text, start, end)
            following = next((span.marker for span in fields if span.start >= end), "")
            if 1 < len(fold(caption)) <= _LONGEST_CAPTION:
                found[fold(caption)].append((caption, "" if following == "lx" else following))
    for cases in sorted(found.values(), key=len, reverse=True):
        [(caption, _)], [(marker, times)] = (Counter(one).most_common(1) for one in zip(*cases, strict=True))
        if len(cases) >= LEAST_CASES:
            marker = marker if is_usual(times, len(cases)) else ""
            yield CaptionRule(caption=caption, marker=marker, why=f"printed {len(cases)} times", use=False)


def _caption(text: str, start: int, end: int) -> str:
    """Unlabelled words with their full stop or their thick brackets."""
    start -= text[start - 1 : start] == "【"
    end += text[end : end + 1] in (".", "】")
    return " ".join(text[start:end].split())
