"""Typography's guesses, in the markers that this dictionary uses."""

from dictionary.page import Page
from dictionary.rules import ParseRules
from dictionary.settings import Settings
from dictionary.span_ids import Mark
from ml_backend.labelling import typography
from ml_backend.labelling.furniture import body_tokens

_STAND_INS = {
    "ge": ("de", "gn", "dn", "gr", "dr", "gv", "dv"),
    "gn": ("dn", "gr", "dr", "ge", "de", "gv", "dv"),
    "xe": ("xn", "xr"),
    "xn": ("xr", "xe"),
    "ps": ("pn",),
    "sy": ("cf",),
    "an": ("cf",),
}


def from_typography(page: Page, settings: Settings, rules: ParseRules) -> list[Mark]:
    """A marker that the rules lack gives way to its nearest kin that they have, or else to a note."""
    marks = typography.label(body_tokens(page))
    listed = {rule.marker for rule in rules.markers}
    glossed_in_one_script = not any(marker == "gn" for _, _, marker in marks)
    only_national = set(settings.languages) - {"vernacular"} == {"national"}

    def fitted(marker: str) -> str:
        if marker in ("ge", "xe") and only_national and glossed_in_one_script:
            marker = marker[0] + "n"
        if not listed or marker == "lx":
            return marker
        return next((code for code in (marker, *_STAND_INS.get(marker, ()), "nt") if code in listed), marker)

    return [(start, end, fitted(marker)) for start, end, marker in marks]
