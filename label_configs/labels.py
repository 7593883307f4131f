"""The labels of the fields screen: their names, colours and keys."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle

import regex

from dictionary.catalogue import ENGLISH, N_, conventions, translations
from dictionary.markers import MARKERS, MODERN, marker
from dictionary.settings import Language, Settings

# The same in every dictionary, so that habits carry over. `n` marks a new entry.
_HOTKEYS = {
    "lx": "l", "hm": "h", "ph": "o", "se": "b", "ps": "p", "sn": "s", "ge": "g", "de": "d", "gn": "j",
    "dn": "k", "xv": "x", "xe": "e", "xn": "y", "ue": "w", "cf": "c", "va": "a", "et": "t", "nt": "z",
}  # fmt: skip
_SPARE_HOTKEYS = "123456789fimqr"
# Chosen to lie as far apart as they can as tints.
_COLOURS = {
    "lx": "#ff0000", "hm": "#115588", "ph": "#00ccff", "se": "#ff1199", "ps": "#0066ff", "sn": "#003300",
    "ge": "#00cc00", "de": "#ddff00", "gn": "#66ffaa", "dn": "#338800", "xv": "#9900ff", "xe": "#ff9900",
    "xn": "#eeff66", "ue": "#ff6699", "cf": "#440044", "va": "#0011ff", "et": "#993300", "nt": "#bb66ff",
}  # fmt: skip
_SPARE_COLOURS = [
    "#009977", "#776600", "#ff00dd", "#00ffee", "#000088", "#ff4400", "#110000",
    "#77ff00", "#880011", "#6666cc", "#00ff77", "#aa0055", "#5500bb", "#88ff55",
]  # fmt: skip

_ROLE = regex.compile(r" \((vernacular|national|regional)\)$")
_PLAINER = {"gloss": "meaning"}
_IN_A_LANGUAGE = N_("{language} {field}")
_SECOND_SPELLING = N_("{field}, second spelling")
_IN_A_ROLE = {
    "vernacular": N_("{field} (vernacular)"),
    "national": N_("{field} (national)"),
    "regional": N_("{field} (regional)"),
}
FIELD_NAMES = {code: _PLAINER.get(name := _ROLE.sub("", row.name), name) for code, row in MARKERS.items()}
"""What each standard marker holds, in whichever language. These are translated."""
_IN_SEVERAL_LANGUAGES = {name for name, count in Counter(FIELD_NAMES.values()).items() if count > 1}


@dataclass(frozen=True)
class Label:
    code: str
    name: str
    hint: str
    colour: str
    hotkey: str

    @property
    def caption(self) -> str:
        """The name, with nothing that could end a string of CSS."""
        return regex.sub(r"[^\w ()’-]", "", self.name.replace("'", "’")) or self.code


def labels(settings: Settings, own: Mapping[str, str]) -> list[Label]:
    """The book's `own` markers, with their descriptions, and then every standard one: a label that is in
    use is never removed."""
    common = [code for code, row in MARKERS.items() if row.common]
    hotkeys, colours = iter(_SPARE_HOTKEYS), cycle(_SPARE_COLOURS)
    found = []
    for code in dict.fromkeys([*own, *common, *MARKERS]):
        row = marker(code)
        hotkey = _HOTKEYS.get(code) or (next(hotkeys, "") if code in own or row.common else "")
        # Label Studio would read "$word" as a key of the task's data.
        hint = (own.get(code) or row.description).replace("$", "＄")
        name = name_of(code, settings).replace("$", "＄") if code in MARKERS else " ".join(hint.split()[:3])
        found.append(Label(code, name, hint, _COLOURS.get(code) or next(colours), hotkey))
    return found


def name_of(code: str, settings: Settings, language: str = ENGLISH) -> str:
    """A standard marker's name in an annotator's language, by the book's own: "French meaning" for \\gn."""
    if code.endswith(MODERN):
        field = name_of(code.removesuffix(MODERN), settings, language)
        return translations(language).gettext(_SECOND_SPELLING).format(field=field)
    translate, slot = translations(language).gettext, MARKERS[code].slot
    field = translate(FIELD_NAMES[code])
    # MDF calls the usual part of speech English, but most books write it in their own abbreviations.
    if FIELD_NAMES[code] not in _IN_SEVERAL_LANGUAGES or code == "ps":
        return field
    named = {str(role): one for role, one in settings.languages.items()}.get(slot, Language())
    known = conventions(language).languages.get(named.tag)
    if name := (named.name or known) if language == ENGLISH else (known or named.name):
        return translate(_IN_A_LANGUAGE).format(language=name, field=field)
    return translate(_IN_A_ROLE[slot]).format(field=field) if slot in _IN_A_ROLE else field
