"""Seeded dictionaries in many scripts, typeset by LibreOffice, Chromium, pdfTeX and XeTeX and read back.

python -m benchmarks.round_trip FOLDER [PRODUCER...] [--held-out] [--script NAME] [--errors]

FOLDER keeps the PDFs, so that they are typeset once. On Debian they need chromium, libreoffice-writer,
texlive-xetex, texlive-fonts-recommended, texlive-lang-arabic, texlive-lang-cyrillic, texlive-lang-greek,
tipa, lmodern, fonts-noto-core, fonts-dejavu, fonts-freefont-ttf, fonts-sil-ezra, fonts-sil-gentiumplus,
fonts-sil-scheherazade and fonts-wqy-microhei.
"""

import argparse
from pathlib import Path

from benchmarks.round_trip import office, scripts, tex
from benchmarks.round_trip.books import book
from benchmarks.round_trip.scoring import Tally, read_back

PRODUCERS = {
    "libreoffice": (office.libreoffice, scripts.UNICODE),
    "chromium": (office.chromium, scripts.UNICODE),
    "pdftex": (tex.pdftex, scripts.EIGHT_BIT),
    "xetex": (tex.xetex, scripts.UNICODE),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("producers", nargs="*", metavar="PRODUCER", help=", ".join(PRODUCERS))
    parser.add_argument("--held-out", action="store_true", help="Other seeds and other fonts.")
    parser.add_argument("--seed", type=int, help="The first of two seeds, in place of the usual ones.")
    parser.add_argument("--script", help="This script alone.")
    parser.add_argument("--errors", action="store_true", help="Show each book's first wrong words.")
    arguments = parser.parse_args()
    first = arguments.seed or 100 * arguments.held_out
    seeds = (first, first + 3)
    for producer in arguments.producers or PRODUCERS:
        typeset, known = PRODUCERS[producer]
        chosen = [script for script in known if arguments.script in (None, script.name)]
        books = [book(script, seed, held_out=arguments.held_out) for script in chosen for seed in seeds]
        folder = arguments.folder / producer
        folder.mkdir(parents=True, exist_ok=True)
        if missing := [each for each in books if not (folder / f"{each.name}.pdf").exists()]:
            typeset(missing, folder)
        total = Tally()
        for each in books:
            tally = read_back(each, folder / f"{each.name}.pdf")
            total += tally
            if arguments.errors and (tally.examples or tally.wrong_faces):
                print(f"  {each.name}: {tally}\n    {'  '.join(tally.examples[:6])}")
        print(f"{producer}: {total}")


if __name__ == "__main__":
    main()
