"""The lines of pages that were imported with no geometry."""

from ml_backend.workflow.geometry import latest_located


def test_each_round_of_learning_finds_the_lines_of_a_few_more_imported_pages(empty):
    empty.run("import", empty.scans, "--corrected", empty.drafts, "--no-wait")
    book = empty.book
    pages = [book.store.pages.corrected(page) for page in ("p1", "p2", "p3")]
    for expected in ([False, True, True], [True, True, True]):
        assert [bool(page.geometry) for page in latest_located(book, pages, 2)] == expected
