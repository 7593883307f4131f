"""How many scripts the probe draws, and how fast: `python -m benchmarks.probe [--fonts DIR]`."""

import argparse
import time
from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path

import cv2
from PIL import Image, ImageDraw, ImageFont, features

from benchmarks.harness import cpu_seconds
from evaluation.probe.drawing.font_files import SIZE
from evaluation.probe.drawing.fonts import Fonts
from evaluation.probe.drawing.images import Variant
from evaluation.probe.samples import Sample, SampleSet
from evaluation.probe.text.codes import all_scripts


def with_pillow(sample: Sample, fonts: dict[str, ImageFont.FreeTypeFont]) -> None:
    """The same lines, already wrapped, in the same font, turned and saved."""
    lines = sample.layout.lines
    image = Image.new("L", (1050, max(158, 84 + 67 * len(lines))), 255)
    ImageDraw.Draw(image).multiline_text((65, 40), "\n".join(lines), font=fonts[sample.layout.fonts[0]])
    image.rotate(0.5, Image.Resampling.BILINEAR, fillcolor=255).save(BytesIO(), "PNG", compress_level=1)


def seconds(work: Callable[[Sample], object], samples: Sequence[Sample]) -> float:
    return sum(cpu_seconds(work, sample) for sample in samples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fonts", type=Path)
    parser.add_argument("--samples", type=int, default=5)
    options = parser.parse_args()
    cv2.setNumThreads(1)

    started = time.process_time()
    chosen = SampleSet(Fonts(options.fonts), options.samples)
    for script in all_scripts():
        chosen.add_letters(script)
    samples, choosing = chosen.samples, time.process_time() - started
    print(f"Scripts drawn: {len({sample.script for sample in samples})} of {len(all_scripts())}")

    clean = seconds(lambda sample: sample.scan(Variant.CLEAN), samples)
    degraded = seconds(lambda sample: sample.scan(Variant.DEGRADED), samples[::5])
    print(f"Clean images a CPU second, fonts found and checked: {len(samples) / (choosing + clean):.0f}")
    print(f"Clean images a CPU second, drawing alone: {len(samples) / clean:.0f}")
    print(f"Degraded images a CPU second, drawing alone: {len(samples[::5]) / degraded:.0f}")
    if features.check("raqm"):
        used = {run.font for sample in samples for run in sample.layout.runs}
        fonts = {font.name: ImageFont.truetype(font.path, SIZE, font.index) for font in used}
        ratio = seconds(lambda sample: with_pillow(sample, fonts), samples) / clean
        print(f"Pillow with Raqm takes {ratio:.1f} times as long to draw the clean ones")


if __name__ == "__main__":
    main()
