"""The three screens, filled in for one dictionary."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import regex
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from dictionary import scripts
from dictionary.markers import MARKERS, marker
from dictionary.settings import Order, Settings
from label_configs.codec.transcript import BRACKETS, NO_TEXT
from label_configs.kinds import Kind

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
# The same in every dictionary, so that habits carry over. `n` marks a new entry.
_HOTKEYS = {
    "lx": "l", "hm": "h", "ph": "o", "se": "b", "ps": "p", "sn": "s", "ge": "g", "de": "d", "gn": "j",
    "dn": "k", "xv": "x", "xe": "e", "xn": "y", "ue": "w", "cf": "c", "va": "a", "et": "t", "nt": "z",
}  # fmt: skip
_SPARE_HOTKEYS = "123456789fimqr"
# Chosen to lie as far apart as they can once Label Studio has thinned them to 30%.
_COLOURS = {
    "lx": "#ff0000", "hm": "#115588", "ph": "#00ccff", "se": "#ff1199", "ps": "#0066ff", "sn": "#003300",
    "ge": "#00cc00", "de": "#ddff00", "gn": "#66ffaa", "dn": "#338800", "xv": "#9900ff", "xe": "#ff9900",
    "xn": "#eeff66", "ue": "#ff6699", "cf": "#440044", "va": "#0011ff", "et": "#993300", "nt": "#bb66ff",
}  # fmt: skip
_SPARE_COLOURS = [
    "#009977", "#776600", "#ff00dd", "#00ffee", "#000088", "#ff4400", "#110000",
    "#77ff00", "#880011", "#6666cc", "#00ff77", "#aa0055", "#5500bb", "#88ff55",
]  # fmt: skip


@dataclass(frozen=True)
class _Label:
    code: str
    name: str
    hint: str
    colour: str
    hotkey: str

    @property
    def caption(self) -> str:
        """The name, with nothing that could end a string of CSS."""
        return regex.sub(r"[^\w ()’-]", "", self.name.replace("'", "’")) or self.code


def config(
    kind: Kind, settings: Settings, letters: Sequence[str] = (), markers: Mapping[str, str] | None = None
) -> str:
    """`letters` make the palette. `markers` are the book's own, with descriptions; they are shown first."""
    keys = [
        (letter, "◌" + letter if unicodedata.category(letter[0])[0] == "M" else letter) for letter in letters
    ]
    return _render(f"{kind}.xml", settings, letters, keys=keys, labels=_labels(markers or {}))


def instructions(kind: Kind, settings: Settings, letters: Sequence[str] = ()) -> str:
    """HTML for the project's Instructions button."""
    return _render("instructions.html", settings, letters, kind=kind)


def _render(template: str, settings: Settings, letters: Sequence[str], **values: object) -> str:
    brackets = settings.right_to_left or scripts.has_right_to_left("".join(letters))
    return _TEMPLATES.get_template(template).render(
        settings=settings,
        by_rows=settings.order is Order.ROWS,
        tags=list(BRACKETS.values() if brackets else BRACKETS),
        no_text=NO_TEXT,
        **values,
    )


def _labels(own: Mapping[str, str]) -> list[_Label]:
    """Every standard marker is offered, so a label in use is never removed."""
    common = [code for code, row in MARKERS.items() if row.common]
    hotkeys, colours = iter(_SPARE_HOTKEYS), cycle(_SPARE_COLOURS)
    labels = []
    for code in dict.fromkeys([*own, *common, *MARKERS]):
        row = marker(code)
        hotkey = _HOTKEYS.get(code) or (next(hotkeys, "") if code in own or row.common else "")
        # Label Studio would read "$word" as a key of the task's data.
        hint = (own.get(code) or row.description).replace("$", "＄")
        name = row.name if code in MARKERS else " ".join(hint.split()[:3])
        labels.append(_Label(code, name, hint, _COLOURS.get(code) or next(colours), hotkey))
    return labels
