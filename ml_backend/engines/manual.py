"""A person and a chat window in place of a key: requests are written as files, and replies read from one."""

import hashlib
import json
import re
from pathlib import Path

from converters.text_files import read_text, write_file
from dictionary.errors import HeadwordError
from dictionary.scan import Scan
from dictionary.settings import Settings
from ml_backend.engines.base import Reply, Request, Stop
from ml_backend.prompts import render

REPLY = "reply.txt"
_SUBJECT = ".subject"


class Manual:
    def __init__(self, folder: str, settings: Settings) -> None:
        self.folder = Path(folder).expanduser()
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
        _write(request, folder)
        return Reply("", Stop.WAITING, f"save the reply as {folder / REPLY}; README.txt there says how")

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


def _write(request: Request, folder: Path) -> None:
    files: dict[str, bytes] = {}
    paragraphs = [request.instructions]
    for part in request.shared + request.parts:
        if isinstance(part, Scan):
            name = f"image-{len(files) + 1}{part.suffix}"
            files[name] = part.data
            part = f"[Attached: {name}]"
        paragraphs.append(part)
    if request.schema:
        paragraphs.append(render("manual-schema", schema=json.dumps(request.schema, ensure_ascii=False)))
    files["README.txt"] = (render("manual-readme", images=list(files), reply=REPLY) + "\n").encode()
    files["prompt.txt"] = ("\n\n".join(filter(None, paragraphs)) + "\n").encode()
    if subject := _subject(request):
        files[_SUBJECT] = subject.encode()
    for name, content in files.items():
        if not (folder / name).is_file() or (folder / name).read_bytes() != content:
            write_file(folder / name, content)
