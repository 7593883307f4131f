"""Proposing rules from a book's first pages."""

from collections.abc import Iterable, Sequence
from itertools import islice

from dictionary.book import join
from dictionary.page import Page
from dictionary.rules import ParseRules, Rule
from dictionary.settings import Settings
from ml_backend.labelling.local import LocalLabeller
from ml_backend.labelling.proposals import for_entries, for_fields, for_values

_MOST_PAGES = 6
_DECISIONS = {"why", "use", "starts", "marker", "means", "becomes", "exceptions"}
"""The keys of a rule that do not say which print it is about."""


def propose_from_pages(pages: Iterable[Page], rules: ParseRules, settings: Settings) -> ParseRules:
    """The rules plus proposals from the first pages with text. No model is called.

    The fields of a corrected page count as people gave them, and other pages are drafted under `rules`.
    Nothing is proposed about print that has a rule already, accepted or not.
    """
    labeller = LocalLabeller(settings, rules.in_force())
    labelled = [page if _is_corrected(page) else labeller.label(page) for page in opening_pages(pages)]
    book = join(labelled, settings=settings)
    found: dict[str, Iterable[Rule]] = {
        "entries": for_entries.entry_rules(labelled),
        "looks": for_fields.look_rules(labelled, rules.in_force(), settings),
        "captions": for_fields.caption_rules(labelled),
        "case": for_values.case_rules(book),
        "values": for_values.value_rules(book),
        "repeats": for_values.repeat_rules(book),
        "styles": for_values.style_rules(labelled),
    }
    return rules.model_copy(update={name: _added(getattr(rules, name), new) for name, new in found.items()})


def opening_pages(pages: Iterable[Page]) -> list[Page]:
    """The first few pages that have dictionary text."""
    return list(islice((page for page in pages if page.transcript.body and not page.no_text), _MOST_PAGES))


def _is_corrected(page: Page) -> bool:
    return bool(page.spans) and (page.stage2 is None or page.stage2.corrected)


def _added(known: Sequence[Rule], proposals: Iterable[Rule]) -> list[Rule]:
    subjects = list(map(_subject, known))
    return [*known, *(rule for rule in proposals if _subject(rule) not in subjects)]


def _subject(rule: Rule) -> dict[str, object]:
    return rule.model_dump(exclude=_DECISIONS | {"markers", "within", "after"})
