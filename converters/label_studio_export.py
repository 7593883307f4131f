"""Label Studio's tasks, as its Export button saves them, to pages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

import regex

from dictionary import page_ids
from dictionary.carry import carry
from dictionary.errors import HeadwordError
from dictionary.outcomes import FailureKind, FlagKind, NoteKind
from dictionary.page import Flag, Origin, Page
from dictionary.restriction import with_restrictions_kept
from dictionary.transcript import Transcript
from label_configs.codec import fields, transcript
from label_configs.codec.boxes import texts_of
from label_configs.kinds import Json, Kind

# The boxes of the MUDIDI authors' own screen.
_PAPER_COLUMNS = ("body_text", "left_text", "middle_text", "right_text")
_PAPER_BOXES = {"header_text", "footer_text", *_PAPER_COLUMNS}
_FLAT_KEYS = {"annotation_id", "annotator", "lead_time"}
ACCEPTED = "accepted"
"""The `last_action` of an annotation that is a draft, accepted unread."""
MALFORMED = (KeyError, IndexError, TypeError, AttributeError, ValueError)


@dataclass(frozen=True)
class Submission:
    task: Json
    annotation: Json

    @property
    def origin(self) -> Origin:
        """Label Studio keeps `last_action` when a person edits an annotation, but times their work."""
        accepted = self.annotation.get("last_action") == ACCEPTED and not self.annotation.get("lead_time")
        return Origin(corrected=not accepted, accepted=accepted)

    @property
    def text(self) -> object:
        """What a fields task shows."""
        return self.task["data"]["transcript"]["columns"] if kind_of(self.task) is Kind.FIELDS else None


def saved_at(annotation: Json) -> datetime:
    saved = datetime.fromisoformat(annotation.get("updated_at") or "1970-01-01")
    return saved.replace(tzinfo=saved.tzinfo or UTC)


def submissions(tasks: Sequence[Json]) -> list[Submission]:
    """The winner comes last: one starred as ground truth, or else the one saved last.

    Skips and unsubmitted drafts are not submissions. A star lapses once a newer text has been labelled.
    """
    every = (Submission(task, annotation) for task in tasks for annotation in task.get("annotations") or ())
    found = [one for one in every if not one.annotation.get("was_cancelled")]
    newest = max(found, key=lambda one: one.task["data"].get("round", 1), default=None)

    def rank(one: Submission) -> tuple[bool, datetime]:
        return bool(one.annotation.get("ground_truth") and newest and one.text == newest.text), saved_at(
            one.annotation
        )

    return sorted(found, key=rank)


def decode(task: Json, result: Sequence[Json], origin: Origin) -> Page:
    """The page as one annotation or prediction has it."""
    if kind_of(task) is Kind.FIELDS:
        page = fields.decode(_page_id(task), fields.transcript_of(task["data"]), result)
        return replace(page, stage1=Origin(corrected=True), stage2=origin)
    if any(item.get("from_name") in _PAPER_BOXES for item in result):
        header, footer, *columns = (
            "\n".join(texts_of(result, name)) for name in ("header_text", "footer_text", *_PAPER_COLUMNS)
        )
        return Page(_page_id(task), Transcript.of(columns, header, footer), stage1=origin)
    return replace(transcript.decode(_page_id(task), result), stage1=origin)


def submitted_pages(tasks: Sequence[Json]) -> Iterator[tuple[Submission, Page]]:
    """The winner first. An empty form is left out: it is what a slip on an undrafted page submits."""
    for one in reversed(submissions(tasks)):
        page = decode(one.task, one.annotation["result"], one.origin)
        if page.no_text:  # its boxes still hold the draft, which nobody has read
            yield one, replace(page, transcript=Transcript())
        elif page.spans or (page.spans is None and page.transcript.lines):
            yield one, page


def corrected_page(tasks: Sequence[Json]) -> Page | None:
    """What people made of one page, from all its tasks; None if nobody has submitted its transcript."""
    transcripts = [task for task in tasks if kind_of(task) is Kind.TRANSCRIPT]
    labelling = [task for task in tasks if kind_of(task) is Kind.FIELDS]
    if transcripts:
        page = _winner(transcripts)
    else:
        newest = max(labelling, key=lambda task: task["data"]["round"])
        if (
            newest["data"].get("state") == "replaced"
        ):  # the Export button leaves out its unsubmitted successor
            return Page(_page_id(newest), stage1=Origin(failure=FailureKind.OUTDATED_TASK()))
        typed = _winner([newest])  # a letter may have been fixed on the fields screen
        text = typed.transcript if typed else fields.transcript_of(newest["data"])
        page = Page(_page_id(newest), text, stage1=Origin(corrected=True))
    labelled = _winner(labelling)
    return with_spans_of(labelled, page) if page and labelled and not page.no_text else page


def with_spans_of(labelled: Page, page: Page) -> Page:
    """Carry an earlier text's spans over to `page`, flagging those that the edit touched."""
    old, new = labelled.transcript.text, page.transcript
    spans, touched = carry(labelled.spans or (), old, new.text)
    spans = with_restrictions_kept(labelled, spans, new.text)
    flags = {Flag.over(new, span.start, span.end, FlagKind.EDITED()) for span in touched}
    kept = {span.id for span in spans}
    gone = [span for span in labelled.spans or () if span.id not in kept]
    notes = [NoteKind.SPAN_GONE(marker=span.marker, text=old[span.start : span.end]) for span in gone]
    return replace(
        page,
        spans=spans,
        flags=tuple(sorted(flags)),
        notes=tuple(notes),
        comments=page.comments + labelled.comments,
        stage2=labelled.stage2,
    )


def kind_of(task: Json) -> Kind:
    """A task that Headword did not make is taken for a transcript."""
    kind = task["data"].get("kind")
    return Kind(kind) if kind in list(Kind) else Kind.TRANSCRIPT


def is_export(data: Any) -> bool:
    first = data[0] if isinstance(data, list) and data else None
    return isinstance(first, dict) and (
        {"data", "annotations"} <= first.keys() or bool(_FLAT_KEYS & first.keys())
    )


def pages_from_export(data: Any, source: str, *, drafts: bool = False) -> list[Page]:
    """Every page of an export. One that nobody reviewed is empty, unless `drafts` asks for its draft."""
    if not all(isinstance(task, dict) and isinstance(task.get("data"), dict) for task in data):
        raise HeadwordError(
            f"{source} is a JSON-MIN or CSV export, which does not tell skipped pages from corrected ones. "
            "In Label Studio, choose Export and then JSON."
        )
    by_page = defaultdict(list)
    for task in data:
        if kind_of(task) is not Kind.RULES:
            by_page[_page_id(task)].append(task)
    if not by_page:
        raise HeadwordError(f"{source} holds no pages. Export the dictionary's transcript or fields project.")
    pages = []
    for page_id in sorted(by_page, key=page_ids.natural_key):
        try:
            pages.append(_exported_page(page_id, by_page[page_id], drafts))
        except (HeadwordError, *MALFORMED) as error:
            cause = error if isinstance(error, HeadwordError) else f"its task is malformed ({error!r})"
            raise HeadwordError(f"{source}, page {page_id}: {cause}.") from error
    return pages


def _exported_page(page_id: str, tasks: Sequence[Json], drafts: bool) -> Page:
    if len({task["data"].get("dictionary") for task in tasks}) > 1:
        raise HeadwordError("it is in the exports of two dictionaries")
    known = {*_PAPER_BOXES, "columns", "no_text", "field", "notes", "comment", "header", "footer"}
    for one in submissions(tasks):
        names = {item.get("from_name") for item in one.annotation["result"]}
        if names and not names & known:
            raise HeadwordError("it was not made with Headword's screens or the MUDIDI screen")
    page = corrected_page(tasks)
    if drafts and (page is None or (page.transcript.body and page.spans is None)):
        # The Export button lists only the ids of predictions; the API can give them whole.
        stage = [task for task in tasks if kind_of(task) is (Kind.FIELDS if page else Kind.TRANSCRIPT)]
        whole = [
            (task, one) for task in stage for one in task.get("predictions") or () if isinstance(one, dict)
        ]
        if whole:
            draft = decode(
                whole[-1][0], whole[-1][1]["result"], Origin(whole[-1][1].get("model_version") or "")
            )
            return with_spans_of(draft, page) if page else draft
    return page or Page(page_id, stage1=Origin())


def _winner(tasks: Sequence[Json]) -> Page | None:
    return next((page for _, page in submitted_pages(tasks)), None)


def _page_id(task: Json) -> str:
    data = task["data"]
    if "kind" in data and "page" in data:
        return str(data["page"])
    for value in map(str, data.values()):
        if regex.search(r"\.(png|jpe?g|tiff?|webp)$", value, regex.IGNORECASE):
            # Label Studio puts eight hexadecimal digits before an uploaded file's name.
            return regex.sub(r"^[0-9a-f]{8}-", "", PurePosixPath(unquote(value).split("?d=")[-1]).stem)
    return f"task-{task.get('id')}"
