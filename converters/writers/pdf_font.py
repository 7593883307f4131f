"""A font that draws nothing and has every character, for the text under a scan."""

from collections.abc import Iterator
from io import BytesIO

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from converters.writers.pdf_file import PdfFile

ADVANCE_EMS = 0.5
_UNITS_PER_EM, _ASCENT, _DESCENT = 1000, 780, -220
_WIDTH = round(ADVANCE_EMS * _UNITS_PER_EM)
_MAX_CODE = 0xFFFF
_CMAP_BLOCK = 100
"""The most entries that a CMap may list at once."""


class InvisibleFont:
    """Gives each character a two-byte code on first use. Write it once all the text has been encoded."""

    def __init__(self, pdf: PdfFile) -> None:
        self._pdf, self.number = pdf, pdf.reserve()
        self._codes = {ord("\ufffd"): "0001"}

    def encode(self, text: str) -> str:
        """The text as a PDF string in this font."""
        for point in sorted(set(map(ord, text)) - self._codes.keys()):
            self._codes[point] = f"{len(self._codes) + 1:04X}" if len(self._codes) < _MAX_CODE else "0001"
        return f"<{text.translate(self._codes)}>"

    def objects(self) -> Iterator[bytes]:
        pdf = self._pdf
        glyphs, descriptor, program, glyph_map, to_unicode = (pdf.reserve() for _ in range(5))
        name = "/Type/Font/BaseFont/Invisible"
        yield pdf.value(
            self.number,
            f"<<{name}/Subtype/Type0/Encoding/Identity-H/DescendantFonts[{glyphs} 0 R]"
            f"/ToUnicode {to_unicode} 0 R>>",
        )
        yield pdf.value(
            glyphs,
            f"<<{name}/Subtype/CIDFontType2/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
            f"/FontDescriptor {descriptor} 0 R/DW {_WIDTH}/CIDToGIDMap {glyph_map} 0 R>>",
        )
        yield pdf.value(
            descriptor,
            f"<</Type/FontDescriptor/FontName/Invisible/Flags 5/FontBBox[0 {_DESCENT} {_WIDTH} {_ASCENT}]"
            f"/ItalicAngle 0/Ascent {_ASCENT}/Descent {_DESCENT}/CapHeight {_ASCENT}/StemV 80"
            f"/FontFile2 {program} 0 R>>",
        )
        yield pdf.stream(program, font := _true_type(), f"/Length1 {len(font)}")
        yield pdf.stream(glyph_map, b"\0\1" * (len(self._codes) + 1))
        yield pdf.stream(to_unicode, self._cmap().encode())

    def _cmap(self) -> str:
        rows = [
            f"<{code}> <{chr(point).encode('utf-16-be', errors='replace').hex()}>\n"
            for point, code in list(self._codes.items())[:_MAX_CODE]
        ]
        blocks = (rows[start : start + _CMAP_BLOCK] for start in range(0, len(rows), _CMAP_BLOCK))
        return (
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
            "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n"
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
            "1 begincodespacerange <0000> <FFFF> endcodespacerange\n"
            + "".join(f"{len(block)} beginbfchar\n{''.join(block)}endbfchar\n" for block in blocks)
            + "endcmap CMapName currentdict /CMap defineresource pop end end"
        )


def _true_type() -> bytes:
    names = [".notdef", "blank"]
    builder = FontBuilder(_UNITS_PER_EM, isTTF=True)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({ord(" "): "blank"})
    builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in names})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (_WIDTH, 0)))
    builder.setupHorizontalHeader(ascent=_ASCENT, descent=_DESCENT)
    builder.setupNameTable({"familyName": "Invisible", "styleName": "Regular"})
    builder.setupPost()
    builder.save(file := BytesIO())
    return file.getvalue()
