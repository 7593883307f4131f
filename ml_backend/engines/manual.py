"""A person and a chat window in place of a key: requests are written as files, and replies read from one."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

from converters.text_files import read_text, write_file
from dictionary.errors import HeadwordError
from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.engines.base import Reply, Request, Stop
from ml_backend.engines.images import printed_parts
from ml_backend.prompts import render

REPLY = "reply.txt"
_SUBJECT = ".subject"
_WRITTEN = ".written"
"""A digest of the request that a folder's files were made from, and then their names."""


class Manual:
    def __init__(self, folder: str, settings: Settings) -> None:
        self.folder, self._settings = Path(folder).expanduser(), settings
        if self.folder.is_file():
            raise HeadwordError(f"manual:{folder} names a file. Name a folder for the requests.")

    def complete(self, request: Request) -> Reply:
        folder = self._folder_of(request)
        try:
            text = read_text(folder / REPLY) if (folder / REPLY).exists() else ""
        except HeadwordError as error:
            return Reply("", Stop.WAITING, str(error))
        if text.strip():
            return Reply(text)
        if not _is_written(digest := _digest(request), folder):
            _write(self._as_shown(request), folder, _subject(request), digest)
        return Reply("", Stop.WAITING, f"save the reply as {folder / REPLY}; README.txt there says how")

    def _as_shown(self, request: Request) -> Request:
        """Without margins. A dense page is attached column by column, so that one paste is still enough."""
        from ml_backend.ocr.cropping import column_scans
        from ml_backend.ocr.survey import Survey

        if request.is_probe:
            return request
        parts = request.parts
        if request.task == "transcript" and (
            cut := column_scans(Survey(request.scan, self._settings), if_dense=True)
        ):
            parts = (*(part for part in parts if isinstance(part, str)), render("manual-columns"), *cut)
        return replace(request, shared=printed_parts(request.shared), parts=printed_parts(parts))

    def _folder_of(self, request: Request) -> Path:
        """Named after the page: a reply outlives a change of prompt, but never serves another scan."""
        run = f"-run{request.sample + 1}" if request.sample else ""
        name = re.sub(r'[<>:"/\\|?*\x00-\x1f]|^\.', "_", f"{request.name}-{request.task}{run}")
        subject, claim = _subject(request), self.folder / name / _SUBJECT
        if subject and claim.exists() and read_text(claim) != subject:
            return self.folder / f"{name}-{subject[:8]}"
        return self.folder / name


def _subject(request: Request) -> str:
    scans = [part for part in request.parts if isinstance(part, Scan)]
    return hashlib.sha256(scans[-1].data).hexdigest() if scans else ""


def _digest(request: Request) -> str:
    parts = (request.instructions, *request.shared, *request.parts)
    each = (hashlib.sha256(part.encode() if isinstance(part, str) else part.data).digest() for part in parts)
    return hashlib.sha256(b"".join(each)).hexdigest()


def _is_written(digest: str, folder: Path) -> bool:
    """A running server asks again and again, and cutting the images is slow."""
    known, *names = read_text(folder / _WRITTEN).split("\n") if (folder / _WRITTEN).is_file() else [""]
    return known == digest and all((folder / name).is_file() for name in names)


def _write(request: Request, folder: Path, subject: str, digest: str) -> None:
    files: dict[str, bytes] = {}
    paragraphs = [request.instructions]
    for part in request.shared + request.parts:
        if isinstance(part, Scan):
            name = f"image-{len(files) + 1}{part.suffix}"
            files[name] = part.data
            part = f"[Attached: {name}]"
        paragraphs.append(part)
    if request.schema:  # The instructions give the shape. A chat window would take tags for formatting.
        paragraphs.append(render("manual-code-block"))
    files["README.txt"] = (render("manual-readme", images=list(files), reply=REPLY) + "\n").encode()
    files["prompt.txt"] = ("\n\n".join(filter(None, paragraphs)) + "\n").encode()
    if subject:
        files[_SUBJECT] = subject.encode()
    files[_WRITTEN] = "\n".join([digest, *files]).encode()
    for name, content in files.items():
        if not (folder / name).is_file() or (folder / name).read_bytes() != content:
            write_file(folder / name, content)
