"""A quick look at a scan, at a reduced size: enough to find its lines, but not to read them."""

import threading

from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.ocr.layout import find_layout
from ml_backend.ocr.marks import find_marks
from ml_backend.ocr.pixels import darkness, decode, dimensions

_PIXELS = 4_000_000
"""Enough to tell lines apart: half the resolution of a 300 dpi page."""

# Thousands of small array steps: threads that do them side by side mostly fight over Python's lock.
_ONE_AT_A_TIME = threading.Lock()


class ReducedScan:
    """A scan's marks, found in a reduced image. It takes tens of megabytes, so it is not kept for long."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self.size = dimensions(scan)
        self.grey = decode(scan, _PIXELS)
        self.marks = find_marks(darkness(self.grey))
        self.scale = self.size[0] / self.grey.shape[1]
        """How many pixels of the scan one of the reduced image's stands for."""


class Survey(ReducedScan):
    """A reduced scan with its layout."""

    def __init__(self, scan: Scan, settings: Settings) -> None:
        self.settings = settings
        with _ONE_AT_A_TIME:
            super().__init__(scan)
            marks = self.marks
            self.layout = find_layout(marks.boxes, marks.rules, marks.size, self.grey.shape, settings)
