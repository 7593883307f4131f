"""Options that several commands take, and how they become settings."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from dictionary.errors import HeadwordError
from ml_backend.engines.registry import spec_forms

if TYPE_CHECKING:
    from dictionary.settings import Settings

Source = Annotated[
    Path, Argument(metavar="SOURCE", help="A PDF, an image (PNG, JPEG, TIFF) or a folder of them.")
]
Pages = Annotated[str | None, Option(metavar="RANGES", help="Which pages of SOURCE, such as 97-123,130.")]
Prefix = Annotated[str | None, Option(help="What the ids of a PDF's pages start with, in place of 'page'.")]
FirstNumber = Annotated[int | None, Option(min=0, help="The number in the first chosen page's id.")]
Intro = Annotated[
    str | None,
    Option(metavar="RANGES|PATH", help="The introduction: pages of the scans, or a file or folder."),
]
Workspace = Annotated[
    Path, Option(envvar="HEADWORD_WORKSPACE", metavar="DIR", help="The folder that holds your dictionaries.")
]
Name = Annotated[str, Argument(metavar="NAME", help="A dictionary of the workspace.")]
StoredPages = Annotated[
    str | None, Option(metavar="PAGES", help="Only these: ids, or the numbers in them, such as 97-99,p140.")
]
Author = Annotated[str, Option(help="The name to record it under.")]
Offline = Annotated[bool, Option("--offline", help="Use the workspace's copy, without Label Studio.")]
Port = Annotated[
    int | None,
    Option(min=1, max=65535, help="Label Studio's port: last time's, or the first free from 8080."),
]
BackendPort = Annotated[
    int | None, Option(min=1, max=65535, help="The backend's port: the first free from 9090.")
]
DEFAULT_WORKSPACE = Path("headword-workspace")
LearnFrom = Annotated[
    Path | None, Option(metavar="DIR", help="A page folder of this book's corrected pages.")
]

SettingsFile = Annotated[
    Path | None, Option("--settings", metavar="FILE", help="A settings.yaml; other options win over it.")
]
Model = Annotated[str | None, Option(metavar="SPEC", help=f"One of {spec_forms()}. The default is local.")]
FieldsModel = Annotated[str | None, Option(metavar="SPEC", help="Stage 2's model, if not the same.")]
Fallback = Annotated[
    list[str] | None,
    Option(metavar="SPEC", help="A model to try when a page is blocked or cut off. Repeatable."),
]
Voter = Annotated[
    list[str] | None,
    Option(metavar="SPEC", help="A further model that reads each page and votes. Repeatable."),
]
BaseUrl = Annotated[
    str | None, Option(metavar="URL", help="The server of a compatible: model, with its /v1.")
]
PlainText = Annotated[bool | None, Option(help="Ask for plain text, not JSON (for GLM-OCR and its kind).")]
Flex = Annotated[bool | None, Option(help="Use the provider's half-price tier, with its longer waits.")]
MaxCost = Annotated[float | None, Option(min=0, metavar="USD", help="Stop before spending more in all.")]
Concurrency = Annotated[int | None, Option(min=1, help="Most model calls at once.")]
OcrHint = Annotated[
    str | None, Option(metavar="SPEC|DIR", help="Show the model another engine's reading of each page.")
]
Alphabet = Annotated[Path | None, Option(metavar="FILE", help="The language's letters, as free text.")]
Guidelines = Annotated[Path | None, Option(metavar="FILE", help="Free text for models and annotators.")]
MdfGuidelines = Annotated[
    str | None, Option(metavar="builtin|FILE", help="Send Stage 2 our guide to MDF, or your own text file.")
]
IntroWithFields = Annotated[bool | None, Option(help="Send the introduction with every page in Stage 2.")]
Languages = Annotated[
    list[str] | None,
    Option(
        metavar="[ROLE=]NAME[:TAG]",
        help="Such as Yuanga:nua or national=French:fr. Roles: vernacular (the default), english, national, "
        "regional, modern (a second orthography). Repeatable.",
    ),
]
Browser = Annotated[bool, Option(help="Open the home page, if this is a desktop's terminal.")]
Order = Annotated[str | None, Option(metavar="columns|rows", help="Read by column (the default) or by row.")]
PdfText = Annotated[
    bool | None, Option(help="Take a born-digital PDF's own text, or else read its pages as images.")
]
RightToLeft = Annotated[bool | None, Option(help="Columns and lines run from right to left.")]


def expanded(paths: list[Path] | None) -> list[Path]:
    """Wildcards, which the shells of Windows leave to the program."""
    from glob import glob

    found = []
    for path in paths or []:
        matches = [] if os.path.lexists(path) else sorted(glob(str(path)))  # noqa: PTH207
        found += [Path(match) for match in matches] or [path]
    return found


def settings_changes(
    settings_file: Path | None = None,
    *,
    alphabet: Path | None = None,
    guidelines: Path | None = None,
    mdf_guidelines: str | None = None,
    languages: list[str] | None = None,
    **others: Any,
) -> dict[str, Any]:
    """The settings that these options name. `others` are named as in `Settings`; None means not given."""
    from converters.text_files import read_text
    from dictionary import yaml_text
    from dictionary.settings import Settings

    changes: dict[str, Any] = {}
    if settings_file:
        stored = yaml_text.load(read_text(settings_file), Settings, str(settings_file))
        changes = stored.model_dump(exclude_unset=True)
    changes |= {name: value for name, value in others.items() if value not in (None, [])}
    if alphabet:
        changes["alphabet"] = read_text(alphabet).strip()
    if guidelines:
        changes["guidelines"] = read_text(guidelines).strip()
    if mdf_guidelines:
        changes["use_mdf_guidelines"] = True
        changes["mdf_guidelines"] = "" if mdf_guidelines == "builtin" else read_text(Path(mdf_guidelines))
    if languages:
        changes["languages"] = _languages(languages)
    return changes


def settings_from(settings_file: Path | None = None, **options: Any) -> "Settings":
    """The defaults, changed by a settings file and then by options. See `settings_changes`."""
    from dictionary.settings import Settings

    return Settings().changed(settings_changes(settings_file, **options))


def _languages(options: list[str]) -> dict[str, dict[str, str]]:
    languages = {}
    for option in options:
        role, _, language = option.rpartition("=")
        role = role.strip().lower() or "vernacular"
        if role in languages:
            raise HeadwordError(f"Two languages have the role {role}. Give one another: national={language}")
        name, _, tag = language.partition(":")
        languages[role] = {"name": name.strip(), "tag": tag.strip()}
    return languages
