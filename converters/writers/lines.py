"""The canonical ordered lines of the whole book."""

from converters.book import Book


def write(book: Book) -> str:
    """An unreviewed page starts with a line that says so, unless it is a lone page from another tool."""
    lines: list[str] = []
    for page in book.pages:
        unreviewed = page.stage1 is not None and not page.stage1.corrected
        if (
            unreviewed
            and page.transcript.lines
            and (len(book.pages) > 1 or (page.stage1 and page.stage1.url))
        ):
            lines.append(f"[draft: {' '.join(page.id.split())}]")
        lines += page.transcript.lines
    return "".join(line + "\n" for line in lines)
