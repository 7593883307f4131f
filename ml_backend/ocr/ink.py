"""A quick look at a page, against which a model's reading of it is checked."""

from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.ocr.layout import rough_layout


def inked_lines(scan: Scan, settings: Settings | None = None) -> int:
    """Printed lines over all columns, with header and footer. On a page read by rows, across its cells.

    Specks, a dark surround, and print that shows through from the back make none.
    """
    return rough_layout(scan, settings or Settings())[0].line_count
