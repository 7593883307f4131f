"""The font files of this machine or of a folder, and what each says about itself."""

import os
import re
import struct
import sys
import unicodedata
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

import uharfbuzz as hb
from fontTools import unicodedata as tables
from fontTools.ttLib.tables.O_S_2f_2 import OS2_UNICODE_RANGES

from dictionary.scripts import dominant_script, script_name

SIZE = 48
"""Pixels to the em."""
SUBPIXELS = 64

_SUFFIXES = {".ttf", ".otf", ".ttc", ".otc"}
# These put pictures, boxes or nothing at the code points of letters.
_NOT_TEXT = re.compile(
    r"^symbol\b|standard ?symbols|dingbat|wingding|webding|emoji|barcode|d050000l|last ?resort|blank",
    re.IGNORECASE,
)
_FOR_SIGNS = re.compile("symbol|math", re.IGNORECASE)
_UNUSUAL = re.compile(r"\bMono\b|Courier|Consol|Kufi|Nastaliq|Rashi")
_LAST_RESORT = 1 << 14
_PANOSE_HANDWRITTEN, _PANOSE_DECORATIVE, _PANOSE_PICTORIAL = 3, 4, 5
_BEYOND_PLANE_0 = 57


class Font:
    """One face of a font file."""

    def __init__(self, path: Path, index: int, face: hb.Face) -> None:
        self.path, self.index, self._face = path, index, face
        self.name: str = face.get_name(hb.OTNameIdPredefined.FULL_NAME) or path.stem
        os2 = self._table("OS/2").ljust(64, b"\0")
        weight, self._panose, *self._ranges, selection = struct.unpack(">4xH26xB9x4I4xH", os2[:64])
        self.regular: bool = (
            300 < (weight or 400) < 600
            and not selection & 1
            and not _UNUSUAL.search(self.name)
            and self._panose not in (_PANOSE_HANDWRITTEN, _PANOSE_DECORATIVE)
        )

    @cached_property
    def shaper(self) -> hb.Font:
        font = hb.Font(self._face)
        font.scale = (SIZE * SUBPIXELS,) * 2
        return font

    @property
    def is_for_text(self) -> bool:
        flags = int.from_bytes(self._table("head")[16:18])
        return not (flags & _LAST_RESORT or self._panose == _PANOSE_PICTORIAL or _NOT_TEXT.search(self.name))

    @property
    def is_for_signs(self) -> bool:
        return _FOR_SIGNS.search(self.name) is not None

    def declares(self, script: str) -> bool:
        """By its layout tables, its `meta` table, its Unicode ranges or its name."""
        return script in self._declared or _squeezed(script_name(script)) in _squeezed(self.name)

    def has_rules_for(self, script: str) -> bool:
        """Whether it can join and stack that script's letters. Apple's rules name no script."""
        tags = {"DFLT", *tables.ot_tags_from_script(script)}
        return bool(tags & set(self._face.get_table_script_tags("GSUB")) or self._table("morx"))

    def covers(self, text: str) -> bool:
        """The shaper builds a letter from its parts where the font has only those."""
        glyph = self.shaper.get_nominal_glyph
        return all(
            glyph(ord(character)) or all(glyph(ord(part)) for part in unicodedata.normalize("NFD", character))
            for character in text
        )

    @cached_property
    def _declared(self) -> set[str | None]:
        tags = [tag for table in ("GSUB", "GPOS") for tag in self._face.get_table_script_tags(table)]
        declared = {hb.ot_tag_to_script(tag) for tag in tags}
        declared |= {code.decode("ascii") for code in re.findall(rb"[A-Z][a-z]{3}", self._table("meta"))}
        bits = sum(word << 32 * place for place, word in enumerate(self._ranges))
        declared |= {script for bit, script in _range_scripts() if bits >> bit & 1}
        return declared | ({"Kana"} if "Hira" in declared else set())

    def _table(self, tag: str) -> bytes:
        return bytes(self._face.reference_table(tag).data)


def system_folders(platform: str = sys.platform) -> list[Path]:
    home, variable = Path.home(), os.environ.get
    if platform == "win32":
        local = Path(variable("LOCALAPPDATA") or home / "AppData" / "Local")
        return [Path(variable("WINDIR") or "C:/Windows") / "Fonts", local / "Microsoft" / "Windows" / "Fonts"]
    if platform == "darwin":
        return [Path("/System/Library/Fonts"), Path("/Library/Fonts"), home / "Library" / "Fonts"]
    shared = [*(variable("XDG_DATA_DIRS") or "").split(os.pathsep), "/usr/local/share", "/usr/share"]
    own = variable("XDG_DATA_HOME") or home / ".local" / "share"
    return [*(Path(folder) / "fonts" for folder in [*shared, own] if folder), home / ".fonts"]


def find_fonts(places: list[Path]) -> list[Font]:
    """The text fonts in these folders or files, by name, so that a seed picks the same ones anywhere."""
    files = {
        path.resolve()
        for place in places
        for path in [place, *place.rglob("*")]
        if path.suffix.lower() in _SUFFIXES and path.is_file()
    }
    fonts = [font for path in sorted(files) for font in _faces(path) if font.is_for_text]
    return sorted(fonts, key=lambda font: font.name)


def _faces(path: Path) -> Iterator[Font]:
    """None for a file that is unreadable or no font."""
    try:
        blob = hb.Blob.from_file_path(path)
    except hb.HarfBuzzError:
        return
    for index in range(hb.Face(blob).count):
        yield Font(path, index, hb.Face(blob, index))


@cache
def _range_scripts() -> list[tuple[int, str | None]]:
    return [
        (bit, dominant_script("".join(map(chr, range(first, min(last + 1, first + 128))))))
        for bit, blocks in enumerate(OS2_UNICODE_RANGES)
        for _, (first, last) in blocks
        if bit != _BEYOND_PLANE_0
    ]


@cache
def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
