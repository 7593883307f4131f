"""ISO 15924 codes as users give them, and GlotOCR Bench's resource tiers."""

from difflib import get_close_matches

from fontTools import unicodedata as tables

from dictionary.errors import HeadwordError
from dictionary.scripts import script_name

ALL = "all"
TIERS = ("high", "mid", "low")

_MIXTURES = {"Jpan": "Japanese", "Kore": "Korean", "Hans": "Simplified Han", "Hant": "Traditional Han"}
_STYLES = {"Aran": "Arab", "Cyrs": "Cyrl", "Latf": "Latn", "Latg": "Latn", "Geok": "Geor"}
_STYLES |= dict.fromkeys(["Syre", "Syrj", "Syrn"], "Syrc")
_MID = {"Arab", "Cyrl", "Deva", "Grek", "Hang", "Hani", "Hebr", "Thai", *_MIXTURES}


def all_scripts() -> list[str]:
    return sorted({"Jpan", *tables.Scripts.VALUES} - {"Zyyy", "Zinh", "Zzzz"})


def name_of(code: str) -> str:
    return _MIXTURES.get(code) or script_name(code)


def tier_of(code: str) -> str:
    return "high" if code == "Latn" else "mid" if code in _MID else "low"


def parse_scripts(given: list[str]) -> list[str]:
    """Codes or English names in any letter case, several to an item if commas part them, or `all`."""
    words = [word.strip() for item in given for word in item.split(",") if word.strip()]
    codes = [code for word in words for code in (all_scripts() if word.lower() == ALL else [_code(word)])]
    return list(dict.fromkeys(codes))


def _code(word: str) -> str:
    codes = [*all_scripts(), *_MIXTURES]
    known = {name_of(code).lower(): code for code in codes} | {code.lower(): code for code in codes}
    if code := known.get(word.lower().replace("_", " ")):
        return code
    if plain := _STYLES.get(word.title()):
        raise HeadwordError(
            f"{word} is a style of {name_of(plain)}, and only a font can tell them apart. "
            f"Use --script {plain} with --fonts and a folder of such fonts."
        )
    near = dict.fromkeys(known[match] for match in get_close_matches(word.lower(), known))
    advice = " or ".join(f"{code} ({name_of(code)})" for code in near) or "Cyrl or Deva"
    raise HeadwordError(
        f"{word!r} is no script that Unicode encodes. Give an ISO 15924 code, such as {advice}."
    )
