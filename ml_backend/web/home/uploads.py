"""Files that an admin has uploaded. They stay in the workspace until they are imported or discarded."""

import json
import re
import secrets
import shutil
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from flask import abort, request
from werkzeug.formparser import parse_form_data

from converters.scans import SourcePage, open_source
from converters.scans.limits import check_page_count
from converters.text_files import write_file
from dictionary.errors import HeadwordError
from ml_backend.web.home.rendering import _
from ml_backend.web.home.routing import MOST_FORM_BYTES
from studio.strays import is_file_name
from studio.workspace import Workspace

_MOST_NAME_BYTES = 200


@dataclass(frozen=True)
class Upload:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def files(self) -> list[Path]:
        return sorted((self.folder / "files").iterdir())

    @property
    def source(self) -> Path:
        """What an import is given: the one file, or the folder of several."""
        first, *others = self.files
        return first.parent if others else first

    @property
    def pages(self) -> list[SourcePage]:
        return _pages(self)

    @property
    def form(self) -> dict[str, str]:
        """What was last typed about it."""
        return dict(json.loads((self.folder / "form.json").read_bytes()))

    def keep_form(self, form: dict[str, str]) -> None:
        write_file(self.folder / "form.json", json.dumps(form))

    def explained(self, error: Exception) -> HeadwordError:
        """An error that names the files as the admin knows them."""
        return HeadwordError(
            re.sub(re.escape(str(self.folder / "files")) + r"([/\\])?", _unplaced, str(error))
        )

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def receive(workspace: Workspace, suffixes: Collection[str], advice: str) -> Upload:
    """Saves the request's files, which must have one of these suffixes. `advice` says so in words."""
    upload, opened = Upload(_root(workspace) / secrets.token_hex(8)), list[IO[bytes]]()
    _root(workspace).mkdir(mode=0o700, exist_ok=True)
    (upload.folder / "files").mkdir(parents=True)

    def open_next(*_sizes: Any, filename: str | None = None, **_more: Any) -> IO[bytes]:
        """Straight into its place, and one at a time: a thousand images would use up the file handles."""
        if opened:
            opened[-1].close()
        if not filename:
            return BytesIO()
        check_page_count(len(opened) + 1, "The upload")
        opened.append(_place(upload, filename, suffixes, advice).open("xb"))
        return opened[-1]

    try:
        try:
            parse_form_data(request.environ, open_next, max_form_memory_size=MOST_FORM_BYTES, silent=False)
        except ValueError:
            abort(400, _("The upload was cut short. Try again."))
        finally:
            for file in opened:
                file.close()
        if not opened:
            abort(400, _("Choose a file first."))
    except BaseException:
        upload.discard()
        raise
    return upload


def find(workspace: Workspace, upload_id: str) -> Upload:
    found = next((one for one in waiting(workspace) if one.id == upload_id), None)
    return found or abort(404, _("This upload has been imported or discarded."))


def waiting(workspace: Workspace) -> list[Upload]:
    """The scans that have yet to be imported."""
    return [Upload(form.parent) for form in sorted(_root(workspace).glob("*/form.json"))]


def _place(upload: Upload, given: str, suffixes: Collection[str], advice: str) -> Path:
    name = unicodedata.normalize("NFC", re.split(r"[/\\]", given)[-1])
    if Path(name).suffix.lower() not in suffixes:
        abort(400, f"{name}: {advice}")
    is_usable = is_file_name(name) and len(name.encode()) <= _MOST_NAME_BYTES
    if not is_usable or (upload.folder / "files" / name).exists():
        abort(400, _("The name {file} cannot be used, or two files have it. Rename the file.", file=name))
    return upload.folder / "files" / name


def _root(workspace: Workspace) -> Path:
    return workspace.path / ".headword-uploads"


def _unplaced(folder: re.Match[str]) -> str:
    return "" if folder[1] else "the upload"


@lru_cache(maxsize=4)
def _pages(upload: Upload) -> list[SourcePage]:
    return open_source(upload.source, check=False)
