from dataclasses import replace

import pytest

from converters.label_studio_export import is_export, pages_from_export
from dictionary.errors import HeadwordError
from dictionary.page import Page, Span
from dictionary.transcript import Transcript
from label_configs.codec import fields, transcript
from label_configs.codec.boxes import box


def annotation(result, minute=0, **more):
    return {"result": result, "updated_at": f"2027-01-02T10:{minute:02}:00.5Z", **more}


def typed(text, **more):
    return annotation(transcript.encode(Page("", Transcript.of([text]))), **more)


def transcript_task(page, *annotations, **more):
    return {
        "data": {"page": page, "kind": "transcript", "round": 1},
        "annotations": list(annotations),
        **more,
    }


def fields_task(text, number, *spans):
    page = Page("p1", Transcript.of([text]), spans=spans)
    data = {"page": "p1", "kind": "fields", "round": number, "transcript": fields.text_data(page.transcript)}
    return {"data": data, "annotations": [annotation(fields.encode(page))] if spans else []}


def texts(tasks, **options):
    return {page.id: page.transcript.text for page in pages_from_export(tasks, "export.json", **options)}


def test_only_submissions_count_and_the_star_beats_the_clock():
    tasks = [
        transcript_task("p10", typed("late", minute=9), typed("early", minute=1)),
        transcript_task("p2", typed("starred", ground_truth=True), typed("later", minute=5)),
        transcript_task("p3", typed("skipped", was_cancelled=True)),
        transcript_task("p4", drafts=[typed("unsubmitted")], predictions=[typed("drafted")]),
        transcript_task("p5", typed("real"), typed("", minute=3)),
    ]
    assert list(texts(tasks).items()) == [
        ("p2", "starred"),
        ("p3", ""),
        ("p4", ""),
        ("p5", "real"),
        ("p10", "late"),
    ]
    assert [page.stage1.corrected for page in pages_from_export(tasks, "", drafts=True)] == [1, 0, 0, 1, 1]
    assert texts(tasks, drafts=True)["p4"] == "drafted"


def test_spans_reach_the_newest_text_and_only_the_touched_are_flagged():
    spans = Span(0, 3, "lx", "a"), Span(4, 9, "ge", "b", "rain")
    [page] = pages_from_export([fields_task("aba water", 1, *spans), fields_task("ābba water", 2)], "")
    assert page.spans == (replace(spans[0], end=4), replace(spans[1], start=5, end=10))
    assert [(flag.start, flag.end) for flag in page.flags] == [(0, 4)] and page.stage2.corrected


def test_the_papers_own_screen():
    boxes = {
        "right_text": "d",
        "footer_text": "7",
        "left_text": "a\r\nb",
        "header_text": "h",
        "middle_text": "c",
    }
    result = [box(name, "image", [text]) for name, text in boxes.items()]
    task = {
        "id": 1,
        "data": {"image_url": "/data/upload/3/0a1b2c3d-page_12.png"},
        "annotations": [annotation(result)],
    }
    [page] = pages_from_export([task], "")
    assert page.id == "page_12" and page.transcript == Transcript(
        ("h",), (("a", "b"), ("c",), ("d",)), ("7",)
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([{"annotation_id": "3", "columns": "aba"}], "choose Export and then JSON"),
        ([transcript_task("p1", annotation([{"from_name": "sentiment"}]))], "page p1: it was not made with"),
        ([transcript_task("p1", annotation([{"from_name": "columns"}]))], "page p1: its task is malformed"),
        ([fields_task("aba", 1, Span(0, 9, "lx", "a"))], "does not fit"),
        ([fields_task("aba", 1, Span(0, 3, "l x", "a"))], "cannot be an MDF marker"),
        ([{"data": {"kind": "rules", "page": ""}, "annotations": []}], "holds no pages"),
    ],
)
def test_what_cannot_be_read_is_named(data, cause):
    assert is_export(data)
    with pytest.raises(HeadwordError, match=cause):
        pages_from_export(data, "export.json")


def test_a_star_lapses_once_a_newer_text_is_labelled():
    old = fields_task("aba", 1, Span(0, 3, "lx", "a"))
    new = fields_task("aba water", 2, Span(0, 3, "lx", "a"), Span(4, 9, "ge", "b"))
    old["annotations"][0]["ground_truth"] = True
    [page] = pages_from_export([old, new], "")
    assert [span.marker for span in page.spans] == ["lx", "ge"]


def test_a_replaced_task_alone_does_not_pass_its_old_text_as_corrected():
    old = fields_task("aba", 1, Span(0, 3, "lx", "a"))
    old["data"]["state"] = "replaced"
    [page] = pages_from_export([old], "")
    assert not page.transcript.lines and "transcript project" in str(page.stage1.failure)
    assert texts([old, transcript_task("p1", typed("ābā"))]) == {"p1": "ābā"}
