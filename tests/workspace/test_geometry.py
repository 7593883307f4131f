"""A corrected line knows its printed line."""

import pytest

from converters.page_folder import read_folder
from ml_backend.workflow.geometry import latest_located
from tests.any_order import line_of


@pytest.mark.parametrize("drafted_by", ["a model", "another tool"])
def test_an_exported_line_has_its_box_after_a_correction(drafted_by, empty, provider):
    options = (
        ["--model", "openai", "--fields-model", "local"]
        if drafted_by == "a model"
        else ["--drafts", empty.drafts]
    )
    empty.run("import", empty.scans, "--pages", "1", *options)
    empty.submit("p1", line_of("p1").replace("fresh", "frēsh"))
    empty.run("sync")
    empty.export()
    [page] = read_folder(empty.folder / "out")
    [line] = page.geometry.lines
    assert "frēsh" in page.transcript.text and 15 < line.left < 30 and 35 < line.top < line.bottom < 75


def test_each_round_of_learning_finds_the_lines_of_a_few_more_imported_pages(empty):
    empty.run("import", empty.scans, "--corrected", empty.drafts, "--no-wait")
    book = empty.book
    pages = [book.store.pages.corrected(page) for page in ("p1", "p2", "p3")]
    for expected in ([False, True, True], [True, True, True]):
        assert [bool(page.geometry) for page in latest_located(book, pages, 2)] == expected
