"""Stage 2: a page as the text and spans of the fields screen, and back."""

import html
import unicodedata
from collections.abc import Sequence

from dictionary import markup
from dictionary.entry import Field
from dictionary.errors import HeadwordError
from dictionary.markers import is_marker
from dictionary.page import Page, Span
from dictionary.transcript import Transcript, printable
from label_configs.codec import fixed_text
from label_configs.codec.boxes import comments_of, notes_box, notes_on
from label_configs.kinds import Json


def text_data(transcript: Transcript) -> Json:
    """The task holds its whole transcript, so that an export of this project alone is enough."""
    return {
        "header": "\n".join(transcript.header),
        "columns": ["\n".join(column) for column in transcript.columns],
        "footer": "\n".join(transcript.footer),
    }


def transcript_of(data: Json) -> Transcript:
    parts = data["transcript"]
    return Transcript.of(parts["columns"], parts["header"], parts["footer"])


def to_html(transcript: Transcript) -> str:
    """A transcript as HTML whose text is exactly `transcript.text`, which the editor's offsets count."""

    def escaped(line: str) -> str:
        return markup.write(
            markup.Run(html.escape(text, quote=False), style) for text, style in markup.runs(line)
        )

    columns = ('<span class="hw-column">' + "\n".join(map(escaped, column)) for column in transcript.columns)
    return "\n</span>".join(columns) + "</span>"


def encode(page: Page) -> list[Json]:
    result = []
    for span in page.spans or ():
        offsets = {"start": span.start, "end": span.end}
        place = {"start": "", "end": "", "startOffset": 0, "endOffset": 0, "globalOffsets": offsets}
        item = {"id": span.id, "to_name": "text"}
        result.append(
            item | {"from_name": "field", "type": "labels", "value": place | {"labels": [span.marker]}}
        )
        if span.value is not None or span.added:
            texts = [span.value or "", *(f"\\{one.marker} {one.value}" for one in span.added)]
            result.append(item | {"from_name": "value", "type": "textarea", "value": place | {"text": texts}})
    return result + notes_box("text", notes_on(page, page.stage2.failure if page.stage2 else None))


def decode(page_id: str, transcript: Transcript, result: Sequence[Json]) -> Page:
    """The page has the task's `transcript`, with any letters that were fixed on the screen.

    Of a span only the offsets are read: the plain screen's copy of its text is unreliable.
    """
    values = {
        item["id"]: _value_and_added(item["value"].get("text", ()))
        for item in result
        if item.get("from_name") == "value"
    }
    transcript, offset_in_text = fixed_text.decode(transcript, result)
    text, spans = transcript.text, []
    for item in result:
        if item.get("from_name") != "field" or not item["value"].get("labels"):
            continue
        offsets, marker = item["value"]["globalOffsets"], item["value"]["labels"][0]
        start, end = offset_in_text(offsets["start"]), offset_in_text(offsets["end"])
        if not is_marker(marker):
            raise HeadwordError(f"the label {marker!r} cannot be an MDF marker")
        if not 0 <= start <= end <= len(text):
            raise HeadwordError(f"the span {marker} at {start}-{end} does not fit the page's text")
        covered = text[start:end]
        start, end = end - len(covered.lstrip()), start + len(covered.rstrip())
        if start < end:
            spans.append(Span(start, end, marker, item["id"], *values.get(item["id"], (None, ()))))
    return Page(page_id, transcript, spans=tuple(sorted(spans)), comments=comments_of(result))


def _value_and_added(typed: Sequence[str]) -> tuple[str | None, tuple[Field, ...]]:
    """A span's box holds its value, and then any fields that are not printed, each as `\\nt text`."""
    texts = [unicodedata.normalize("NFC", " ".join(printable(text).split())) for text in typed]
    value, added = texts[:1], []
    for text in texts[1:]:
        code, _, rest = text.partition(" ")
        if code.startswith("\\") and is_marker(code[1:]):
            added.append(Field(code[1:], rest))
        else:
            value.append(text)
    return " ".join(value).strip() or None, tuple(added)
