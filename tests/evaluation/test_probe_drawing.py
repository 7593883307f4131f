import io
import shutil
from random import Random

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont, features

from dictionary.errors import HeadwordError
from evaluation.probe.drawing import bidi
from evaluation.probe.drawing.font_files import SIZE, system_folders
from evaluation.probe.drawing.fonts import Fonts, Undrawable
from evaluation.probe.drawing.images import PADDING, Variant, draw
from evaluation.probe.drawing.layout import LINE_WIDTH, lay_out
from evaluation.probe.samples import SampleSet
from evaluation.probe.text.codes import all_scripts


@pytest.fixture(scope="module")
def fonts(noto_fonts):
    return noto_fonts


def file_of(fonts, name):
    return next(font.path for font in fonts.declaring(None) if font.name == f"{name} Regular")


def pixels(file):
    return np.asarray(Image.open(io.BytesIO(file)))


def ink_box(image):
    rows, columns = (np.flatnonzero((image < 128).any(axis=axis)) for axis in (1, 0))
    return columns[0], rows[0], columns[-1] + 1, rows[-1] + 1


def as_shown(text, right_to_left):
    return "".join(text[index] for index in bidi.visual_order(bidi.levels(text, right_to_left)))


@pytest.mark.parametrize(
    ("text", "right_to_left", "shown"),
    [
        ("אב גד.", True, ".דג בא"),
        ("אב 12-15, ג", True, "ג ,12-15 בא"),
        ("אב water 2 ג", True, "ג water 2 בא"),
        ("see אב 12 גד.", False, "see דג 12 בא."),
        ("אב c (d) ג", True, "ג c (d) בא"),
        ("אב c (d)", True, "c (d) בא"),
        ("اب 12-15", True, "15-12 با"),
        ("אב 50%", True, "50% בא"),
    ],
)
def test_directions_follow_unicode(text, right_to_left, shown):
    assert as_shown(text, right_to_left) == shown


@pytest.mark.skipif(not features.check("raqm"), reason="Pillow has no Raqm to compare with")
@pytest.mark.parametrize(
    ("font", "text"),
    [
        ("Noto Naskh Arabic", "الكتاب على الطاولة 125 مرة"),
        ("Noto Sans Syriac", "ܟܬܒܐ ܥܠ ܦܬܘܪܐ"),
        ("Noto Sans Hebrew", "הַסֵּפֶר עַל הַשֻּׁלְחָן"),
        ("Noto Sans Devanagari", "क्षत्रिय किताब धर्म"),
        ("Noto Sans Khmer", "សៀវភៅខ្មែរ"),
        ("Noto Sans Thai", "น้ำที่ผู้ใหญ่"),
        ("Noto Sans Cuneiform", "𒀭𒂗𒆤 𒈗"),
    ],
)
def test_images_match_another_renderer(fonts, font, text):
    path = file_of(fonts, font)
    ours = Image.open(io.BytesIO(draw(lay_out(text, Fonts(path), Random(0)), Variant.CLEAN, 1)))

    theirs = Image.new("L", ours.size, 255)
    ImageDraw.Draw(theirs).text((50, 20), text, font=ImageFont.truetype(path, SIZE))
    cut = [image.crop(ink_box(np.asarray(image))).resize((60, 10)) for image in (ours, theirs)]
    assert np.corrcoef([np.asarray(image).ravel() for image in cut])[0, 1] > 0.9


def test_over_a_hundred_scripts_are_drawn(fonts):
    chosen = SampleSet(fonts, 1)
    for script in all_scripts():
        chosen.add_letters(script)
    assert len(chosen.samples) >= 130
    assert len(chosen.samples) + len(chosen.missing) == len(all_scripts())
    assert all("Install" in reason for reason in chosen.missing.values())
    for sample in chosen.samples:
        assert all(glyph.id for line in sample.layout.glyphs() for glyph in line)
        assert pixels(sample.scan(Variant.CLEAN).data).min() < 128, sample.script


WORDS = ["water", "ŋā́t", "мир", "كتاب", "ספר", "क्षत्रिय", "เป็นน้ำ", "12", "(a)", "m" * 45, "ខ្មែរ" * 25]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12))
def test_wrapping_loses_and_clips_nothing(fonts, words):
    text = " ".join(["ab", *words])
    layout = lay_out(text, fonts, Random(0))
    assert "".join(layout.lines).replace(" ", "") == text.replace(" ", "")
    assert all(sum(glyph.advance for glyph in line) < LINE_WIDTH + SIZE for line in layout.glyphs())
    assert not any(line.endswith("เ") for line in layout.lines)
    image = pixels(draw(layout, Variant.CLEAN, 0))
    left, top, right, bottom = ink_box(image)
    assert min(left, top, image.shape[1] - right, image.shape[0] - bottom) > PADDING / 2


def test_signs_come_from_a_font_that_draws_them(fonts):
    noto = Fonts(file_of(fonts, "Noto Sans").parent)
    assert all(lay_out("√kal, -ing", noto, Random(seed)).lines == ["√kal, -ing"] for seed in range(40))


def test_right_to_left_lines_are_right_aligned(fonts):
    image = pixels(draw(lay_out("ספר טוב", fonts, Random(0)), Variant.CLEAN, 0))
    assert ink_box(image)[0] > image.shape[1] / 2


@pytest.mark.parametrize("variant", Variant)
def test_a_seed_repeats_an_image(fonts, variant):
    first, again, other = (
        draw(lay_out("a worn page", fonts, Random(1)), variant, seed) for seed in (5, 5, 6)
    )
    assert first == again != other


def test_wear_greys_the_paper(fonts):
    clean, worn = (pixels(draw(lay_out("a worn page", fonts, Random(1)), variant, 0)) for variant in Variant)
    assert np.median(clean) == 255 and 150 < np.median(worn) < 245
    assert worn.shape[1] > clean.shape[1] and worn.min() < 130


def test_a_missing_font_or_letter_is_named(fonts, tmp_path):
    shutil.copy(file_of(fonts, "Noto Sans"), tmp_path / "Ŋ.TTF")
    (tmp_path / "broken.ttf").write_bytes(b"not a font")
    own = Fonts(tmp_path)
    assert lay_out("water", own, Random(0)).fonts == ["Noto Sans Regular"]
    with pytest.raises(Undrawable, match=r"made for Syriac\. Install a current Noto Sans Syriac"):
        lay_out("water ܡܝܐ", own, Random(0))
    with pytest.raises(Undrawable, match=r"U\+2603 SNOWMAN"):
        lay_out("water ☃", own, Random(0))


def test_a_folder_without_fonts_is_refused(tmp_path):
    with pytest.raises(HeadwordError, match="holds no text font"):
        Fonts(tmp_path)


@pytest.mark.parametrize(("font", "text"), [("Noto Sans Syriac", "ܟܬܒܐ"), ("Noto Sans Devanagari", "क्षत्रिय")])
def test_a_font_that_has_the_letters_but_cannot_shape_them_is_refused(fonts, tmp_path, font, text):
    damaged = TTFont(file_of(fonts, font))
    del damaged["GSUB"]
    damaged.save(tmp_path / "damaged.ttf")
    with pytest.raises(Undrawable, match="shapes them"):
        lay_out(text, Fonts(tmp_path), Random(0))


def test_a_vowel_sign_with_no_letter_is_refused(fonts):
    with pytest.raises(Undrawable):
        lay_out("ि क", Fonts(file_of(fonts, "Noto Sans Devanagari")), Random(0))


def test_a_font_that_prints_one_mark_over_another_is_refused(fonts, tmp_path):
    unstacked = TTFont(file_of(fonts, "Noto Sans Thai"))
    del unstacked["GPOS"], unstacked["GSUB"]
    unstacked.save(tmp_path / "unstacked.ttf")
    assert lay_out("ทีจะ", Fonts(tmp_path), Random(0))
    with pytest.raises(Undrawable):
        lay_out("ที่จะ", Fonts(tmp_path), Random(0))


def test_each_system_has_its_font_folders(monkeypatch, tmp_path):
    for name in ("WINDIR", "LOCALAPPDATA", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    assert system_folders("win32") == [
        tmp_path / "WINDIR/Fonts",
        tmp_path / "LOCALAPPDATA/Microsoft/Windows/Fonts",
    ]
    assert "/System/Library/Fonts" in [folder.as_posix() for folder in system_folders("darwin")]
    assert tmp_path / "XDG_DATA_HOME/fonts" in system_folders("linux")
