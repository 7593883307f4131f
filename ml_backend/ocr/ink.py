"""A quick look at a page, against which a model's reading of it is checked."""

import threading

from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.ocr.layout import rough_layout

# Thousands of small array steps: threads that do them side by side mostly fight over Python's lock.
_ONE_AT_A_TIME = threading.Lock()


def inked_lines(scan: Scan, settings: Settings | None = None) -> int:
    """Printed lines over all columns, with header and footer. On a page read by rows, across its cells.

    Specks, a dark surround, and print that shows through from the back make none.
    """
    with _ONE_AT_A_TIME:
        return rough_layout(scan, settings or Settings())[0].line_count
