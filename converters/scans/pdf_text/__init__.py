"""The text that a born-digital PDF page shows, read from its glyphs, their fonts and their places."""

from converters.scans.pdf_text.boxes import boxes_of
from converters.scans.pdf_text.claims import check_claims
from converters.scans.pdf_text.clusters import clusters_of
from converters.scans.pdf_text.drawings import drawn_letters
from converters.scans.pdf_text.fonts import Fonts
from converters.scans.pdf_text.ink import Pixels
from converters.scans.pdf_text.naming import name_glyphs
from converters.scans.pdf_text.painting import UNNAMED, Kind, Painting
from converters.scans.pdf_text.recorder import record
from converters.scans.pdf_text.rows import rows_of
from converters.scans.pdf_text.spacing import words_of
from converters.scans.pdf_text.underlines import apply_underlines
from converters.scans.pdf_text.visibility import is_scan, visible_glyphs
from dictionary.scan import Doubt, TextBox

__all__ = ["Fonts", "Painting", "record", "text_layer"]

MOST_UNREAD = 0.5
"""With a larger share of its glyphs unread, a page is better read as an image."""


def text_layer(painting: Painting, picture: Pixels, scale: float) -> tuple[TextBox, ...]:
    """The words that a page shows; none for a scan. `picture` is the page at `scale` pixels to a point."""
    glyphs = visible_glyphs(painting, picture, scale)
    if is_scan(painting, glyphs, picture, scale):
        return ()
    glyphs = name_glyphs(glyphs)
    check_claims(glyphs)
    clusters = clusters_of(glyphs)
    if sum(UNNAMED in cluster.text for cluster in clusters) > MOST_UNREAD * len(clusters):
        return ()
    drawn, figures = drawn_letters(clusters, painting.patches)
    words = words_of(rows_of(clusters + drawn))
    apply_underlines(words, painting.patches)
    boxes = boxes_of(words, scale)
    if boxes and figures:
        left, top, right, bottom = (round(edge * scale) for edge in figures)
        outlines = sum(patch.kind is Kind.OUTLINE for patch in painting.patches)
        doubt = Doubt.UNKNOWN if outlines > len(words) / 2 else Doubt.NONE
        boxes.append(TextBox("", left, top, right, bottom, doubt=doubt))
    return tuple(boxes)
