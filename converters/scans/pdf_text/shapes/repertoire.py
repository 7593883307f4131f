"""The characters whose shapes are known."""

import string


def _between(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


SIGNS = (
    string.digits
    + string.punctuation
    + "¡¢£¤¥¦§©«»¬®°±¶·¿×÷¼½¾†‡•…‰‹›–—‘’“”„‚€™´¨¯¸ˆˇ˘˙˚˛˜˝→←↔↑↓⇒√◊○●□■►◆★≠≤≥≈∞"
    + "⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉"
)
COMMON_LATIN = (
    string.ascii_letters
    + "ÆæŒœØøðÞþßıȷŁłĐđħŊŋƏƐƆƁƊÇçĄąĘęįųǫŞşţƠơƯưďťľÅﬀﬁﬂﬃﬄ"
    + "ɐɑɒɓɔɕɖɗəɛɜɟɣɤɦɨɪɫɬɭɯɰɱɲɳɴɵɸɹɻɽɾʀʁʂʃʈʉʊʋʌʎʏʐʑʒʔʕʤʧβθχʰʲʷˈˌː"
)
RARE_LATIN = "ªºµƒſĦƘƙƴɘɚɝɞɠɢɥɧɩɮɶɷɺɿʄʅʍʘʙʛʜʝʟʡʢʣʥʦʨǀǁǂˠˤⁿᵐᵑᵃᵉⁱᵒᵘᵊʸˑʾʿ˥˦˧˨˩"
GREEK = _between("Α", "Ρ") + _between("Σ", "Ω") + _between("α", "ω") + "ϑϕϝϰϱϵ"
CYRILLIC = _between("А", "я") + "ЄєІіЈјЉљЊњЂђЋћЏџѢѣѲѳҒғҚқҢңҮүҲҳҺһӘәӨөӇӈ"
ALPHABETS = (COMMON_LATIN + RARE_LATIN, GREEK, CYRILLIC)
"""A font's unknown glyphs are all read in one of these, since many letters look alike in two."""

SMALL_CAPITAL = ".sc"
"""Ends the label of a small capital: `a.sc`."""
SMALL_CAPITALS = tuple(letter + SMALL_CAPITAL for letter in string.ascii_lowercase)

MARKS = {
    # A shape is labelled by one mark that has it. Here is what it means above, through and below a letter.
    "\u0300": "\u0300\u0338\u0316",
    "\u0301": "\u0301\u0338\u0317",
    "\u0302": "\u0302\u0302\u032d",
    "\u0303": "\u0303\u0334\u0330",
    "\u0304": "\u0304\u0335\u0331",
    "\u0306": "\u0306\u0306\u032e",
    "\u0307": "\u0307\u0307\u0323",
    "\u0308": "\u0308\u0308\u0324",
    "\u0309": "\u0309\u0309\u0327",
    "\u030a": "\u030a\u030a\u0325",
    "\u030b": "\u030b\u030b\u030b",
    "\u030c": "\u030c\u030c\u032c",
    "\u030d": "\u030d\u030d\u0329",
    "\u030f": "\u030f\u030f\u030f",
    "\u0311": "\u0311\u0311\u032f",
    "\u0313": "\u0313\u0313\u0326",
    "\u0314": "\u0314\u0314\u031c",
    "\u031a": "\u031a\u031a\u031a",
    "\u031d": "\u031d\u031d\u031d",
    "\u031e": "\u031e\u031e\u031e",
    "\u031f": "\u031f\u031f\u031f",
    "\u0327": "\u0312\u0327\u0327",
    "\u0328": "\u0328\u0328\u0328",
    "\u032a": "\u0346\u032a\u032a",
    "\u033a": "\u033a\u033a\u033a",
    "\u0361": "\u0361\u0361\u0361",
}
ABOVE, THROUGH, BELOW = range(3)

LABELS = (*dict.fromkeys(SIGNS + "".join(ALPHABETS)), *SMALL_CAPITALS, *MARKS)
