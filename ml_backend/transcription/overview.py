"""What a page's scan shows before anyone reads it. OpenCV is loaded only once a scan is looked at."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from dictionary.geometry import Geometry
from dictionary.page import Flag
from dictionary.scan import Scan
from dictionary.settings import Order, Settings
from dictionary.transcript import Transcript
from ml_backend.engines.registry import Spec

if TYPE_CHECKING:
    from ml_backend.ocr.damage import Damage
    from ml_backend.ocr.survey import Survey


class Column(NamedTuple):
    scan: Scan
    leaf: tuple[float, float]
    """Which of a spread's two book pages it is on."""


class Overview:
    """A scan's printed lines, its damage and, if it is dense, its columns, all from one layout.

    Raises HeadwordError for a scan that cannot be decoded.
    """

    def __init__(self, scan: Scan, settings: Settings, readers: Sequence[Spec]) -> None:
        from ml_backend.ocr import damage, line_boxes, pixels, survey

        self._scan, self._settings = scan, settings
        self._geometry: Geometry | None = None
        self._damage: list[Damage] = []
        self.dense_columns: list[Column] = []
        """One image for each column, if the whole page is too dense for an LLM."""
        if all(spec.kind.reader == "machine" for spec in readers):  # They lay the page out themselves.
            if not scan.text_layer:
                pixels.decode(scan, most_pixels=0)
            return
        surveyed = survey.Survey(scan, settings)
        self._geometry = line_boxes.surveyed_print(surveyed)
        if not scan.text_layer:
            self._damage = damage.damage_of(surveyed)
        if settings.order is Order.COLUMNS and any(spec.is_llm for spec in readers):
            self.dense_columns = _columns(surveyed, if_dense=True)

    @property
    def geometry(self) -> Geometry:
        """The page's print, paired with no text yet."""
        from ml_backend.ocr.line_boxes import find_print

        self._geometry = self._geometry or find_print(self._scan, self._settings)
        return self._geometry

    @property
    def printed_lines(self) -> int:
        return len(self.geometry.unpaired)

    def columns(self) -> list[Column]:
        """One image for each column, dense or not. Empty for a page of one column."""
        from ml_backend.ocr import survey

        return _columns(survey.Survey(self._scan, self._settings))

    def damage_flags(self, transcript: Transcript, geometry: Geometry) -> tuple[Flag, ...]:
        """Flags on the words that stand on damaged print, since a model may fill a blot with a guess."""
        from ml_backend.ocr.damage.marking import guessed_damage_flags

        lines, right_to_left = transcript.lines, self._settings.right_to_left
        return tuple(guessed_damage_flags(lines, geometry, self._damage, right_to_left=right_to_left))


def _columns(surveyed: "Survey", *, if_dense: bool = False) -> list[Column]:
    from ml_backend.ocr.cropping import column_scans

    cut = zip(column_scans(surveyed, if_dense=if_dense), surveyed.layout.columns, strict=False)
    return [Column(scan, blocks[0].leaf) for scan, blocks in cut]
