"""Self-contained web pages: no script, and nothing fetched from anywhere.

A template extends `base.html` and may import `table` from `parts.html`. Every value is escaped.
"""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from evaluation.report.tables import Figure

_TEMPLATES = Path(__file__).with_name("templates")


def render(template: Path | str, **values: object) -> str:
    """`template` is the name of one in this package's `templates`, or the path of another."""
    path = _TEMPLATES / template
    environment = Environment(
        loader=FileSystemLoader([path.parent, _TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["figure"] = lambda cell: isinstance(cell, Figure)
    return environment.get_template(path.name).render(values)
