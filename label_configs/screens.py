"""The three screens, filled in for one dictionary."""

import colorsys
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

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
_COLOURS = {
    "lx": "#d62728", "hm": "#7f7f7f", "ph": "#17becf", "se": "#e377c2", "ps": "#1f4fd4", "sn": "#000000",
    "ge": "#2ca02c", "de": "#bcbd22", "xv": "#9400d3", "xe": "#ff7f0e", "cf": "#8c564b",
}  # fmt: skip


@dataclass(frozen=True)
class _Label:
    code: str
    name: str
    hint: str
    colour: str
    hotkey: str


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
    digits = map(str, count(1))
    labels = []
    for index, code in enumerate(dict.fromkeys([*own, *common, *MARKERS])):
        row = marker(code)
        hotkey = _HOTKEYS.get(code) or (next(digits) if code in own else "")
        # Label Studio would read "$word" as a key of the task's data.
        hint = (own.get(code) or row.description).replace("$", "＄")
        name = row.name if code in MARKERS else " ".join(own.get(code, "").replace("$", "＄").split()[:3])
        labels.append(
            _Label(code, name, hint, _COLOURS.get(code) or _colour(index), hotkey[: len(hotkey) == 1])
        )
    return labels


def _colour(index: int) -> str:
    """Steps of the golden angle keep neighbours apart."""
    shade = colorsys.hls_to_rgb(index * 0.382 % 1, (0.3, 0.55)[index % 2], 0.7)
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in shade)
