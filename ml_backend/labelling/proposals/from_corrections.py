"""Corrections that people keep repeating, turned into rules for a person to accept."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import regex

from dictionary import span_checks
from dictionary.carry import carry
from dictionary.page import Page, Span
from dictionary.page_entries import groups
from dictionary.placing import place_entries
from dictionary.rules import HEADWORD, ParseRules, RelabelRule, ValueRule
from dictionary.settings import Settings
from dictionary.values import Cutter
from ml_backend.labelling.proposals.evidence import is_usual
from ml_backend.labelling.relabelling import wording

_LONGEST_TEXT = 30
_LEAST_OVERLAP = 0.6
_PIECE = regex.compile(r"[\p{L}\p{M}\p{N}]+\.?|\S")


def propose(rules: ParseRules, pairs: Sequence[tuple[Page, Page]]) -> ParseRules:
    """The rules plus proposals, which are not in force. `pairs` are drafts with their corrections.

    A rule that is already there, accepted or not, is not proposed again.
    """
    corrected = {page.id: page for page in place_entries([correction for _, correction in pairs])}
    relabel = _relabellings([(draft, corrected[correction.id]) for draft, correction in pairs])
    values = _spelled_out(list(corrected.values()), rules)
    known = {(rule.marker, rule.text) for rule in rules.relabel}
    printed = {rule.printed for rule in rules.values}
    return rules.model_copy(
        update={
            "relabel": [*rules.relabel, *(rule for rule in relabel if (rule.marker, rule.text) not in known)],
            "values": [*rules.values, *(rule for rule in values if rule.printed not in printed)],
        }
    )


def _relabellings(pairs: Sequence[tuple[Page, Page]]) -> Iterator[RelabelRule]:
    outcomes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for draft, correction in pairs:
        drafted = carry(span_checks.fields(draft), draft.transcript.text, correction.transcript.text)[0]
        for before, after in _same_places(drafted, span_checks.fields(correction)):
            text = wording(correction, after)
            for key in {"", text if len(text) <= _LONGEST_TEXT else ""}:
                outcomes[before.marker, key][after.marker] += 1
    general: dict[str, str] = {}
    for (marker, text), counts in sorted(outcomes.items()):
        [(becomes, times)] = counts.most_common(1)
        if becomes in (marker, general.get(marker)) or not is_usual(times, counts.total()):
            continue
        if not text:
            general[marker] = becomes
        why = f"people changed {times} of {counts.total()} such fields"
        yield RelabelRule(marker=marker, becomes=becomes, text=text, why=why, use=False)


def _same_places(drafted: Sequence[Span], corrected: Sequence[Span]) -> Iterator[tuple[Span, Span]]:
    """Pairs of spans that cover nearly the same text."""
    at = {offset: span for span in corrected for offset in range(span.start, span.end)}
    for span in drafted:
        other = at.get((span.start + span.end) // 2)
        if other:
            shared = min(span.end, other.end) - max(span.start, other.start)
            if shared >= _LEAST_OVERLAP * (max(span.end, other.end) - min(span.start, other.start)):
                yield span, other


def _spelled_out(corrected: Sequence[Page], rules: ParseRules) -> Iterator[ValueRule]:
    fields = list(_values(corrected, Cutter(corrected, rules, Settings())))
    seen: dict[tuple[str, str], list[str]] = defaultdict(list)
    for marker, printed, given, headword in fields:
        for change in _changes(printed, given, headword) if given else ():
            seen[change].append(marker)
    for (sign, means), used_in in sorted(seen.items()):
        chances = sum(
            marker in used_in and sign in _PIECE.findall(printed) for marker, printed, _, _ in fields
        )
        # People tire of typing the same thing, so only other values count against a sign, not missing ones.
        if sign.isalnum():
            total = chances
        else:
            total = sum(len(markers) for (other, _), markers in seen.items() if other == sign)
        if is_usual(len(used_in), total):
            why = f"people wrote this in {len(used_in)} of {max(chances, len(used_in))} such fields"
            yield ValueRule(
                printed=sign, means=means, markers=tuple(sorted(set(used_in))), why=why, use=False
            )


def _values(pages: Sequence[Page], cutter: Cutter) -> Iterator[tuple[str, str, str, str]]:
    """Each field's marker, its value as printed, the value a person gave it if any, and its headword."""
    headword = ""
    for page in pages:
        for group in groups(page):
            printed = {
                span: cutter.cut(page.transcript.text[span.start : span.end], span.marker)
                for span in group.fields
            }
            headword = next(
                (span.value or text for span, text in printed.items() if span.marker == "lx"), headword
            )
            for span, text in printed.items():
                yield span.marker, text, cutter.cut(span.value or "", span.marker), headword


def _changes(printed: str, given: str, headword: str) -> Iterator[tuple[str, str]]:
    """The sign or word that, spelled out wherever it stands, turns the printed text into the given one."""
    for sign in dict.fromkeys(_PIECE.findall(printed)):
        parts = printed.split(sign)
        length, rest = divmod(len(given) - sum(map(len, parts)), len(parts) - 1)
        means = given[len(parts[0]) : len(parts[0]) + length]
        if (
            not rest
            and length >= 0
            and sign not in means
            and means.join(parts) == given
            and means == means.strip()
        ):
            stem = means.rstrip("-") if means.rstrip("-") == headword else means
            yield sign, means.replace(headword, HEADWORD, 1) if headword and stem == headword else means
