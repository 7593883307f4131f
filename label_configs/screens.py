"""The three screens, filled in for one dictionary."""

import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from dictionary import scripts
from dictionary.settings import Order, Settings
from label_configs.codec.transcript import BRACKETS, NO_TEXT
from label_configs.kinds import Kind
from label_configs.labels import labels

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def config(
    kind: Kind, settings: Settings, letters: Sequence[str] = (), markers: Mapping[str, str] | None = None
) -> str:
    """The XML of one of Label Studio's labelling screens.

    `letters` make the palette. `markers` are the book's own, with descriptions; they are shown first.
    """
    keys = [
        (letter, "◌" + letter if unicodedata.category(letter[0])[0] == "M" else letter) for letter in letters
    ]
    return _render(f"{kind}.xml", settings, letters, keys=keys, labels=labels(settings, markers or {}))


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
