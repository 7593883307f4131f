"""Another tool's reading of the book, from its files."""

from pathlib import Path

from dictionary import markup
from dictionary.errors import HeadwordError
from dictionary.page_ids import pair_ids


class HintFolder:
    def __init__(self, path: str) -> None:
        from converters.inputs import read_pages

        self.check(path)
        pages = read_pages(Path(path).expanduser(), drafts=True)
        self._texts = {page.id: markup.plain("\n".join(page.transcript.lines)) for page in pages}

    @staticmethod
    def check(path: str) -> None:
        if not Path(path).expanduser().exists():
            raise HeadwordError(
                f"The OCR hint {path!r} is neither a model nor a folder. Name a model such as local or "
                "mathpix, or a folder of another tool's output."
            )

    def text(self, page_id: str) -> str:
        """Empty for a page that the folder lacks."""
        match = page_id if page_id in self._texts else pair_ids([page_id], list(self._texts)).get(page_id, "")
        return self._texts.get(match, "")
