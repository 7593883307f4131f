"""A backup: a workspace as one zip file, which can be made while the workspace is in use."""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from converters.text_files import require_writable
from dictionary.errors import HeadwordError
from dictionary.progress import Progress, silent
from studio.store.database import is_store, snapshot
from studio.workspace import STORE, Workspace

_DATABASES = (STORE, "label-studio/label_studio.sqlite3")
"""In this order: the store takes up what Label Studio has beyond it, with no repair."""
_PARTS = ("secrets.yaml", "dictionaries", "images", "label-studio")
_PASSED_OVER = ("server.log", "label_studio.sqlite3*", "*.partial")


def back_up(workspace: Workspace, out: Path, progress: Progress = silent) -> Path:
    """Writes a backup that only its owner can read, since it holds the secrets. It replaces no file."""
    if not workspace.exists:
        raise HeadwordError(f"There is no workspace in {workspace.path}. Is --workspace right?")
    if out.exists():
        raise HeadwordError(f"{out} exists. Name a new file, such as backup.zip.")
    require_writable(out.parent)
    out.parent.mkdir(parents=True, exist_ok=True)
    partial = out.with_name(f".{out.name}.partial")
    try:
        partial.touch(mode=0o600)
        with workspace.scratch() as scratch, ZipFile(partial, "w", strict_timestamps=False) as archive:
            for number, name in enumerate(_DATABASES):
                if (workspace.path / name).exists():
                    snapshot(workspace.path / name, copy := scratch.path / str(number))
                    archive.write(copy, name, ZIP_DEFLATED, compresslevel=1)
            files = list(_files(workspace))
            for done, file in enumerate(files, 1):
                method = ZIP_STORED if file.is_relative_to(workspace.images) else ZIP_DEFLATED
                with suppress(FileNotFoundError):  # the running backend has deleted it since it was listed
                    archive.write(file, file.relative_to(workspace.path), method)
                progress("Copying files", done, len(files))
        partial.replace(out)
    except OSError as error:
        raise HeadwordError(f"Cannot write the backup {out}: {error}.") from error
    finally:
        partial.unlink(missing_ok=True)
    return out


def unpack(backup: Path, workspace: Workspace, progress: Progress = silent) -> None:
    """Makes a new workspace from a backup. The store comes last, so that half of one is no workspace."""
    if any((workspace.path / part).exists() for part in (STORE, *_PARTS)):
        raise HeadwordError(f"{workspace.path} holds a workspace's files. Name a new folder.")
    try:
        with ZipFile(backup) as archive:
            members = [member for member in archive.infolist() if _is_ours(member.filename)]
            if STORE not in archive.namelist():
                raise BadZipFile(f"it holds no {STORE}")
            with workspace.scratch() as scratch:
                if sum(member.file_size for member in members) > shutil.disk_usage(scratch.path).free:
                    raise HeadwordError(f"The disk of {workspace.path} has no room for what {backup} holds.")
                for done, member in enumerate(members, 1):
                    archive.extract(member, scratch.path)
                    progress("Unpacking", done, len(members))
                if not is_store(scratch.path / STORE):
                    raise BadZipFile(f"its {STORE} cannot be read")
                for part in (scratch.path / name for name in (*_PARTS, STORE)):
                    if part.exists():
                        part.chmod(0o700 if part.is_dir() else 0o600)
                        part.rename(workspace.path / part.name)
    except (BadZipFile, EOFError, zlib.error, RuntimeError) as error:  # the last is for a password
        raise HeadwordError(f"{backup} is not a whole backup of a workspace: {error}.") from error
    except OSError as error:
        raise HeadwordError(f"Cannot unpack {backup}: {error.strerror}.") from error
    workspace.record.backend_stopped()


def _files(workspace: Workspace) -> Iterator[Path]:
    for part in (workspace.path / name for name in _PARTS):
        for file in sorted(part.rglob("*")) if part.is_dir() else [part]:
            if file.is_file() and not any(map(file.match, _PASSED_OVER)):
                yield file


def _is_ours(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return name == STORE or (bool(parts) and parts[0] in _PARTS and ".." not in parts)
