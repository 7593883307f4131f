"""The canonical ordered lines of the whole book."""

from collections.abc import Iterator

from converters.book import Book


def write(book: Book) -> Iterator[str]:
    """An unreviewed page starts with a line that says so, unless it is a lone page from another tool."""
    for page in book.pages:
        stage, lines = page.stage1, page.transcript.lines
        if stage and stage.is_draft and lines and (len(book.pages) > 1 or stage.url):
            yield f"[draft: {' '.join(page.id.split())}]\n"
        yield "".join(line + "\n" for line in lines)
