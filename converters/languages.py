"""The BCP 47 tag of each of the marker table's language slots."""

from collections.abc import Collection

from dictionary.markers import MARKERS, marker
from dictionary.settings import Settings

_PLACEHOLDERS = {
    "vernacular": "qaa",
    "english": "en",
    "national": "qaa-x-national",
    "regional": "qaa-x-regional",
}
# `\ge` is English because there is a `\gn`. `\nt` and `\ps` have no such twin, and serve any language.
_SURELY_ENGLISH = frozenset(
    code
    for code, row in MARKERS.items()
    if row.slot == "english" and code.endswith("e") and marker(code[:-1] + "n").slot == "national"
)


def language_tags(settings: Settings, used: Collection[str]) -> dict[str, str]:
    """The tag of each slot, for a book with text under the `used` markers.

    In a book with no English, the `english` slot, which holds notes and labels, takes the gloss language.
    """
    named = {str(role): language.tag for role, language in settings.languages.items()}
    tags = _PLACEHOLDERS | {role: tag for role, tag in named.items() if tag}
    if "english" not in named and _SURELY_ENGLISH.isdisjoint(used):
        present = named.keys() | {marker(code).slot for code in used}
        monolingual = "vernacular" if "gv" in used or "dv" in used else "english"
        tags["english"] = tags[
            next((role for role in ("national", "regional") if role in present), monolingual)
        ]
    public, _, private = tags["vernacular"].partition("-x-")
    derived = {
        "phonetic": public.removesuffix("-fonipa") + "-fonipa" + (private and f"-x-{private}"),
        "modern": f"{public}-x-{private and private + '-'}modern",
        "latin": "la",
        "": tags["english"],
    }
    return derived | tags
