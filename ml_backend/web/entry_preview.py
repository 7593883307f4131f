"""A page's entries as they will be exported, for the editor to show beside the text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from converters.check import Finding, check_pages
from dictionary.book import entry_id, join
from dictionary.catalogue import N_, translations
from dictionary.entry import Entry
from dictionary.markers import marker as marker_of
from dictionary.page import Page
from dictionary.page_entries import Group, groups
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from label_configs.kinds import Json
from label_configs.labels import name_of

_ADVICE = {
    "no-headword": N_("This entry has no headword."),
    "no-parent": N_("This needs the part that it belongs to before it, as a translation needs its example."),
    "hierarchy": N_("The parts are in an unusual order. Check their labels."),
    "repeated-field": N_("An entry can have only one of these."),
    "homograph-number": N_("A homograph number must be a whole number."),
    "date": N_("Write a date as 08/Dec/2017."),
    "illegal-character": N_("A letter here is unreadable."),
    "affix-marks": N_("Check the hyphens or other signs at the ends of this word."),
    "hidden-marker": N_("This looks like a marker inside a value."),
    "markup": N_("This has a tag that will show as text."),
    "duplicate-headword": N_("Another entry has this headword. Is a homograph number unlabelled?"),
    "part-of-speech": N_("This part of speech is spelled in more than one way."),
    "overlap": N_("These words have two labels."),
    "unlabelled": N_("These words have no label, so they will not be exported."),
    "entry-mark": N_("An entry started here, but its headword has lost its label."),
}
"""The kinds of finding that an annotator can act on. The others are about FLEx's setup, or the whole book."""


def preview(
    page: Page, neighbours: Sequence[Page], rules: ParseRules, settings: Settings, language: str
) -> Json:
    """The page's entries with their findings, the value that each span gives, and names for markers.

    `neighbours` are the pages before and after, into which entries may run.
    """
    joined = join([page, *neighbours], rules, settings)
    at = next(index for index, one in enumerate(joined) if one.id == page.id)
    entries = {entry.id: entry for entry in joined[at].entries or ()}
    running_on = [entry for one in joined[:at] for entry in one.entries or ()][-1:]
    alone = [replace(one, entries=tuple(running_on)) for one in joined[:at]] + [joined[at]]
    findings = [
        one
        for one in check_pages(alone, settings, rules=rules)
        if one.kind in _ADVICE and one.page == page.id
    ]
    found = [group for group in groups(page, settings.order) if group.fields]
    first_lines = [_line_of(page, group.fields[0].start) for group in found]
    shown = []
    values: dict[str, str] = {}
    for index, group in enumerate(found):
        entry = entries.get(entry_id(page.id, group.id)) if group.id else next(iter(running_on), None)
        end = first_lines[index + 1] if index + 1 < len(found) else len(page.transcript.lines) + 1
        lines = range(first_lines[index] if index else 1, max(end, first_lines[index] + 1))
        own = [one for one in findings if _is_about(one, entry if group.id else None, lines)]
        shown.append(_described(page, group, entry, own, language))
        values |= _values(group, entry) if entry and group.id else {}
    codes = {field["marker"] for entry in shown for field in entry["fields"]}
    respelled = (code for code in codes if marker_of(code).slot == "modern")
    names = {code: name_of(code, settings, language) for code in respelled}
    return {"entries": shown, "values": values, "names": names}


def _line_of(page: Page, offset: int) -> int:
    """The number of the line at an offset, as findings count: from 1, with the header."""
    return len(page.transcript.header) + page.transcript.line_at(offset) + 1


def _is_about(finding: Finding, entry: Entry | None, lines: range) -> bool:
    return finding.line in lines if finding.line else entry is not None and finding.entry == entry.headword


def _described(
    page: Page, group: Group, entry: Entry | None, findings: Sequence[Finding], language: str
) -> Json:
    """One entry for the editor. If it began on a page that is missing, it has what this one prints."""
    printed = (
        (span.marker, span.value or page.transcript.text[span.start : span.end]) for span in group.fields
    )
    fields = [(field.marker, field.value) for field in entry.fields] if entry else printed
    translate = translations(language).gettext
    return {
        "span": group.fields[0].id,
        "continued": not group.id,
        "fields": [{"marker": marker, "value": value} for marker, value in fields],
        "findings": [{"advice": translate(_ADVICE[one.kind]), "detail": one.message} for one in findings],
    }


def _values(group: Group, entry: Entry) -> dict[str, str]:
    """What each span without a value of its own gives, where that is one field."""
    counts, bare = Counter(entry.span_ids), {span.id for span in group.fields if not span.value}
    pairs = zip(entry.span_ids, entry.fields, strict=True)
    return {span_id: field.value for span_id, field in pairs if span_id in bare and counts[span_id] == 1}
