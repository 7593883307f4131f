"""A quick look at a page, against which a model's reading of it is checked."""

from dataclasses import dataclass

from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.ocr.layout import rough_layout


@dataclass(frozen=True)
class Ink:
    lines: int
    """Printed lines over all columns, with header and footer. On a page read by rows, across its cells."""

    @property
    def blank(self) -> bool:
        """Nothing but paper, specks, a dark surround, or print that shows through from the back."""
        return not self.lines


def survey(scan: Scan, settings: Settings | None = None) -> Ink:
    return Ink(rough_layout(scan, settings or Settings())[0].line_count)
