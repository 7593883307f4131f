"""What is known of a book's recogniser: what it learned from, and the error to expect of it."""

from typing import TYPE_CHECKING

from pydantic import BaseModel

from dictionary.wording import counted

if TYPE_CHECKING:
    from ml_backend.ocr.book.model import Trained

GROWTH_TO_READ_ALL = 3
"""A whole book is read again only when its recogniser has learned from this many times the pages."""
_NOTHING_LEARNED = (
    "Training gave nothing better than the stock model. An alphabet needs an installed font like the book's, "
    "and a corrected page needs one line of text to each printed line."
)


class Record(BaseModel):
    """What the last training was given, and what is known of the model in use."""

    given: dict[str, str] = {}
    """A digest of each page's text."""
    alphabet: str = ""
    has_tried: bool = False
    has_model: bool = False
    corrected: int = 0
    """Pages that the model in use learned from."""
    drafted: int = 0
    error: float | None = None
    """The character error to expect on unread pages: the stock model's, where it has no model."""
    stock_error: float | None = None
    judges: int = 0
    """The number of held-out lines from which those come."""
    failure: str = ""
    """Why the last training did not end."""
    recent: list[str] = [""]
    """The versions whose readings will do for pages that nobody is near. The stock model's is empty."""
    pages_when_read: int = 0
    """The corrected pages behind the first of those."""
    replacements: dict[str, int] = {}
    """By version, the number of the last replacement that had been made in the text that it learned from."""

    def after(self, trained: "Trained", version: str, replacement: int = 0) -> "Record":
        """The record once a training has ended. `version` is that of the best model now."""
        changes: dict[str, object] = {"has_tried": True, "has_model": bool(version)}
        if not trained.keeps_current:
            changes |= {"corrected": trained.corrected, "drafted": trained.drafted}
            changes["replacements"] = self.replacements | {version: replacement}
            has_grown = trained.corrected >= GROWTH_TO_READ_ALL * max(self.pages_when_read, 1)
            if has_grown or not (trained.corrected and version):
                changes |= {"recent": [version], "pages_when_read": trained.corrected}
            else:
                changes["recent"] = [*self.recent, version]
        if trained.judges or not trained.keeps_current:
            changes |= {"error": trained.error, "stock_error": trained.stock_error, "judges": trained.judges}
        return self.model_copy(update=changes)

    def __str__(self) -> str:
        """A summary for the admin. Empty until there has been a training."""
        if not (self.has_model or self.judges):
            return self.failure or (_NOTHING_LEARNED if self.has_tried else "")
        kinds = {"corrected page": self.corrected, "LLM-drafted page": self.drafted}
        taught = " and ".join(counted(count, kind) for kind, count in kinds.items() if count)
        said = f"Learned from {taught or 'the alphabet'}." if self.has_model else "Training did no better."
        if self.error is None:
            return f"{said} Its error is not known until a page is corrected. {self.failure}".strip()
        stock = f" (stock model: {self.stock_error:.1%})" if self.has_model else " from the stock model"
        expected = f"Expect about {self.error:.1%} wrong characters on unread pages{stock}."
        return f"{said} {expected} {self.failure}".strip()
