"""What models are told. Each prompt is a Jinja file in this folder."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent, encoding="utf-8")
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def render(name: str, /, **values: object) -> str:
    """Fill in the file `name`, or `name.jinja` if it has no suffix. Values are never read as templates."""
    return _environment().get_template(name if "." in name else f"{name}.jinja").render(values).strip()
