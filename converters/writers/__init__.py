"""A whole-book format is a module here with a function `write(book) -> str`, and a line in `WRITERS`."""

WRITERS = {
    ".txt": "lines",
    ".mdf": "toolbox",
    ".sfm": "toolbox",
    ".db": "toolbox",
    ".lift": "lift",
    ".csv": "spreadsheet",
    ".jsonl": "json_lines",
    ".html": "web_page",
}
