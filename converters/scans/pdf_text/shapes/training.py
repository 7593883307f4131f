"""Makes `bank.npz` from free fonts, by linear discriminant analysis and k-means.

python -m converters.scans.pdf_text.shapes.training [FILE]

It needs fontconfig and these packages of Debian 12: fonts-cabin, fonts-cmu, fonts-crosextra-caladea,
fonts-crosextra-carlito, fonts-dejavu, fonts-junicode, fonts-liberation2, fonts-linuxlibertine,
fonts-noto-core, fonts-oldstandard, fonts-sil-andika, fonts-sil-charis, fonts-sil-doulos, fonts-texgyre and
fonts-vollkorn. They are under the Open Font, GUST, Apache and Bitstream Vera licences. The file holds
averages of measurements over many fonts, and no font's outlines.
"""

import random
import subprocess
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pymupdf
from scipy.cluster.vq import kmeans
from scipy.linalg import eigh

from converters.scans.pdf_text.ink import Ink, draw_glyph
from converters.scans.pdf_text.shapes.bank import FILE
from converters.scans.pdf_text.shapes.features import Floats, as_mark, features
from converters.scans.pdf_text.shapes.repertoire import LABELS, MARKS, SMALL_CAPITAL

FAMILIES = (
    *("Andika", "Cabin", "Caladea", "Carlito", "Charis SIL", "CMU Concrete", "CMU Sans Serif", "CMU Serif"),
    *("CMU Typewriter Text", "DejaVu Sans", "DejaVu Sans Mono", "DejaVu Serif", "Doulos SIL"),
    *("Liberation Mono", "Liberation Sans", "Liberation Serif", "Linux Biolinum O", "Linux Libertine O"),
    *("Noto Sans", "Noto Serif", "Old Standard TT", "TeX Gyre Adventor", "TeX Gyre Bonum", "TeX Gyre Cursor"),
    *("TeX Gyre Pagella", "TeX Gyre Schola", "TeX Gyre Termes", "Vollkorn", "Junicode Two Beta"),
    "TeX Gyre Heros",
)
AXES = 64
FORMS = 10
"""Prototypes for each label."""
RIDGE = 0.05
"""Added to the variance within labels, as a share of its mean."""
STEP = 0.25
"""Prototypes are rounded to this, so that the file is small."""

_WEIGHTS = {"80": False, "100": False, "200": True}
"""Whether each of fontconfig's regular, medium and bold is bold."""


class Sample(NamedTuple):
    label: int
    bold: bool
    italic: bool
    ink: Ink


def main() -> None:
    rows, facts = [], []
    for family in FAMILIES:
        for path, bold, italic in _files(family):
            samples = list(_samples(pymupdf.Font(fontfile=path), bold, italic, random.Random(family)))
            rows.append(features([sample.ink for sample in samples]))
            facts += [sample[:3] for sample in samples]
    every, (labels, bolds, italics) = np.vstack(rows), np.array(facts).T
    projection = _discriminants(every, 2 * labels + italics)
    points = every @ projection
    prototypes = np.stack([_forms(points[labels == label]) for label in range(len(LABELS))])
    letters = np.array([label.isascii() and label.isalpha() for label in LABELS])[labels]
    faces = _regression(every[letters], np.column_stack([bolds, italics])[letters])
    rounded = (np.round(prototypes / STEP) * STEP).astype(np.float16)
    np.savez_compressed(
        sys.argv[1] if sys.argv[1:] else FILE, projection=projection, prototypes=rounded, faces=faces
    )


def _files(family: str) -> list[tuple[str, bool, bool]]:
    """Its regular, italic, bold and bold italic, as far as it has them."""
    command = ["fc-list", "-f", "%{weight} %{slant} %{file}\n", f"{family}:width=100:variable=false"]
    listed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    faces: dict[tuple[bool, bool], str] = {}
    for weight, slant, path in (line.split(" ", 2) for line in sorted(listed.splitlines(), reverse=True)):
        if weight in _WEIGHTS:
            faces.setdefault((_WEIGHTS[weight], slant != "0"), path)
    if not faces:
        raise SystemExit(f"Install the font {family}.")
    return [(path, *face) for face, path in faces.items()]


def _samples(font: Any, bold: bool, italic: bool, chance: random.Random) -> Iterator[Sample]:
    """Each character as it is, in another size, and slanted. Small capitals are made from capitals."""
    for index, label in enumerate(LABELS):
        is_small = label.endswith(SMALL_CAPITAL)
        if not (glyph := font.has_glyph(ord(label[0].upper() if is_small else label), fallback=False)):
            continue
        across, up = (0.8, 0.73) if is_small else (1, 1)
        size = chance.uniform(0.88, 1.12)
        variants = [(across, up, 0.0), (across * size * chance.uniform(0.88, 1.12), up * size, 0.0)]
        for variant in variants + [(across, up, 0.21)] * (not italic):
            if ink := draw_glyph(font.this, glyph, *variant):
                yield Sample(index, bold, italic or bool(variant[2]), as_mark(ink) if label in MARKS else ink)
    for digit in "0123456789":
        for suffix in (".oldstyle", "oldstyle", ".onum", ".osf"):
            glyph = pymupdf.mupdf.fz_encode_character_by_glyph_name(font.this, f"{_name(digit)}{suffix}")
            if glyph > 0 and (ink := draw_glyph(font.this, glyph)):
                yield from [Sample(LABELS.index(digit), bold, italic, ink)] * 3


def _name(character: str) -> str:
    return str(pymupdf.unicode_to_glyph_name(ord(character)))


def _discriminants(rows: Floats, groups: Any) -> Floats:
    _, members = np.unique(groups, return_inverse=True)
    means = np.stack([rows[members == group].mean(axis=0) for group in range(members.max() + 1)])
    within = np.cov(rows - means[members], rowvar=False)
    within += RIDGE * np.trace(within) / len(within) * np.eye(len(within))
    return np.asarray(eigh(np.cov(means, rowvar=False), within)[1][:, -AXES:], np.float32)


def _forms(points: Floats) -> Floats:
    centres = kmeans(points, min(FORMS, len(points)), iter=3, rng=0)[0]
    return np.resize(centres, (FORMS, AXES))


def _regression(rows: Floats, targets: Any) -> Floats:
    inputs = np.column_stack([rows, np.ones(len(rows))])
    return np.asarray(
        np.linalg.solve(inputs.T @ inputs + np.eye(inputs.shape[1]), inputs.T @ targets), np.float32
    )


if __name__ == "__main__":
    main()
