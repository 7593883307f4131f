"""Everything that an import is given, opened and checked before anything is stored."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypedDict, Unpack

from converters.inputs import read_source
from converters.mudidi import dictionary_at
from converters.scans import SourcePage, left_out, open_source
from converters.sources import with_run_ons
from converters.text_files import read_text
from dictionary.book import predecessors
from dictionary.errors import HeadwordError
from dictionary.page import Page
from dictionary.page_ids import pair_ids
from dictionary.placing import place_entries, with_corrections
from dictionary.progress import Progress
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from ml_backend.workflow import numbering
from studio.store import Store


class ImportOptions(TypedDict, total=False):
    pages: str | None
    intro: str | Path | None
    prefix: str | None
    first_number: int | None
    rules: str | Path | None
    drafts: str | Path | None
    """Existing work on the same pages, to be corrected."""
    corrected: str | Path | None
    """Existing work that counts as finished."""
    replace: bool
    """Whether a scan may take the place of a known page's."""
    page: str | None
    """The id of the page whose scan the source's one page replaces, whatever the file is called."""


@dataclass(frozen=True)
class ImportFiles:
    pages: list[SourcePage]
    is_renumbered: bool
    introduction: list[SourcePage]
    left_out: list[str]
    """What the folders of scans hold that is no PDF or image."""
    settings: Settings
    """What the source itself says, for a new dictionary."""
    work: dict[str, Page]
    """Existing transcripts and fields, by the id of their scan."""
    finished: bool
    """Whether that work counts as corrected."""
    rules: ParseRules | None
    rules_checked: bool


def open_files(
    source: Path, store: Store | None, progress: Progress, **options: Unpack[ImportOptions]
) -> ImportFiles:
    """Opens and checks what an import is given. `store` is the dictionary's, if that exists.

    A dictionary of the MUDIDI dataset brings its own introduction, settings, rules and drafts.
    """
    if unknown := options.keys() - ImportOptions.__annotations__.keys():
        raise TypeError(f"An import has no option {min(unknown)!r}.")
    intro, rules = options.get("intro"), options.get("rules")
    drafts, corrected = options.get("drafts"), options.get("corrected")
    if drafts and corrected:
        raise HeadwordError("Give --drafts or --corrected, not both. Import again for the other.")
    settings, work, checked = Settings(), drafts or corrected, bool(rules or corrected)
    if dataset := dictionary_at(source):
        source, settings, work = dataset.scans, dataset.settings, work or dataset.folder
        intro, rules = intro or dataset.introduction, rules or dataset.rules
    introduction = open_introduction(intro, source, options.get("prefix")) if intro else []
    chosen = _body(source, store, introduction, options)
    if options.get("replace"):
        numbering.check_replaces(store, [*chosen, *introduction])
    if store:
        numbering.check_scans(store, [*introduction, *chosen], replacing=options.get("replace", False))
    parsed = ParseRules.parse(read_text(Path(rules)), str(rules)) if rules else None
    is_required = bool(drafts or corrected)
    existing = (
        _existing(Path(work), chosen, progress, required=is_required, corrected=bool(corrected))
        if work
        else {}
    )
    return ImportFiles(
        pages=chosen,
        is_renumbered=options.get("first_number") is not None,
        introduction=introduction,
        left_out=[*left_out(source), *(left_out(Path(intro)) if intro and not _is_range(intro) else ())],
        settings=settings,
        rules=parsed,
        rules_checked=checked,
        work=existing,
        finished=bool(corrected),
    )


def _body(
    source: Path, store: Store | None, introduction: list[SourcePage], options: ImportOptions
) -> list[SourcePage]:
    """The chosen pages, with their ids. With no choice, they are all but the introduction's."""
    pages, prefix, first_number = options.get("pages"), options.get("prefix"), options.get("first_number")
    chosen = open_source(source, pages, prefix, first_number)
    if pages is None:
        taken = {page.place for page in introduction}
        chosen = [page for page in chosen if page.place not in taken]
        chosen = numbering.without_introduction(store, chosen) if store else chosen
    if not chosen:
        raise HeadwordError(f"Every page of {source} is in the introduction. Check --intro.")
    if store:
        every = open_source(source, None, prefix, check=False)
        if page_id := options.get("page"):
            if len(chosen) > 1:
                raise HeadwordError(f"{source} has {len(chosen)} pages. Choose the one that is {page_id}.")
            chosen = [replace(chosen[0], id=page_id)]
        elif first_number is None:
            chosen = numbering.continued(store, every, chosen, prefix)
        numbering.check_not_known(store, every, chosen)
    return chosen


def _is_range(intro: str | Path) -> bool:
    return isinstance(intro, str) and bool(re.fullmatch(r"[\d\s,–-]+", intro))


def open_introduction(intro: str | Path, source: Path, prefix: str | None) -> list[SourcePage]:
    """Page ranges of the source, or a file or folder of its own."""
    found = (
        open_source(source, str(intro), prefix)
        if _is_range(intro)
        else open_source(Path(intro), None, prefix)
    )
    return [replace(page, id=f"introduction-{page.id}") for page in found]


def _existing(
    path: Path, scans: list[SourcePage], progress: Progress, *, required: bool, corrected: bool
) -> dict[str, Page]:
    """The transcripts and fields in `path`, by the id of their scan."""
    readings = read_source(path, drafts=True)
    pages = {page.id: page for page in with_run_ons(readings, [reading.consistent for reading in readings])}
    pairs = pair_ids([scan.id for scan in scans], list(pages))
    if required and not pairs:
        raise HeadwordError(
            f"No page of {path} (such as {next(iter(pages), 'none')}) has the id or number of a scan "
            f"(such as {scans[0].id}). Make them agree with --first-number or --prefix."
        )
    # The last entry of the page before may run on into a chosen one.
    previous = predecessors(pages.values())
    needed = {*pairs.values(), *(previous[page] for page in pairs.values() if page in previous)}
    by_person = {page for page in needed if _has_mdf_of_a_person(pages[page], corrected=corrected)}
    with_spans = with_corrections(place_entries([pages[page] for page in needed], progress), by_person)
    placed = {page.id: page for page in with_spans}
    return {scan: replace(placed[page], id=scan) for scan, page in pairs.items()}


def _has_mdf_of_a_person(page: Page, *, corrected: bool) -> bool:
    """Entries with ids and no spans are ours, edited by hand. Of any others the admin has to say so."""
    edited = any(entry.id for entry in page.entries or ())
    return page.spans is None and (edited or (corrected and (page.stage2 is None or page.stage2.corrected)))
