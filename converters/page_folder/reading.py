"""Reading a page from its files."""

from dataclasses import dataclass, replace
from pathlib import Path

from converters import mdf
from converters.page_folder.edits import MDF_EDITED, with_entries, with_lines
from converters.page_folder.files import PageFiles, page_files
from converters.page_folder.page_json import page_from_json
from converters.readers import column_tsv
from converters.text_files import read_text
from dictionary.entry import Place
from dictionary.outcomes import NoteKind, Outcome
from dictionary.page import Origin, Page
from dictionary.scan import IMAGE_SUFFIXES
from dictionary.transcript import clean_lines


@dataclass(frozen=True)
class Reading:
    """A page, and what else its files say that matters in making a book of it."""

    page: Page
    file: mdf.MdfFile | None = None
    """Its MDF; in a page folder, without the entries."""
    retyped: bool = False
    """Its .txt was edited after its entries were cut."""

    @property
    def loose(self) -> Outcome | None:
        """A note with what its MDF has before the first entry, if anything."""
        text = f"{self.file.preamble} {mdf.format_fields(self.file.leading)}" if self.file else ""
        return NoteKind.BEFORE_FIRST_ENTRY(fields=" ".join(text.split())) if text.strip() else None

    @property
    def consistent(self) -> Page:
        """The page without spans that a hand-edited .mdf overrules, so that no join can undo the edit."""
        if MDF_EDITED not in self.page.notes:
            return self.page
        return replace(self.page.without_notes(NoteKind.MDF_EDITED), spans=None)


def read_folder(folder: Path, *, encoding: str = "utf-8") -> list[Page]:
    """The pages in natural order, each with the absolute path of its scan if that is known."""
    return [read_page(page, files, encoding).consistent for page, files in page_files(folder).items()]


def read_page(page_id: str, files: PageFiles, encoding: str = "utf-8") -> Reading:
    page = stored = _stored(page_id, files, encoding)
    if files.txt:
        page = with_lines(page, clean_lines(read_text(files.txt, encoding)))
    if files.image and not (page.image and Path(page.image).is_file()):
        page = replace(page, image=str(files.image.absolute()))
    file = mdf.parse(read_text(files.mdf, encoding), str(files.mdf)) if files.mdf else None
    if file is not None:
        page = with_entries(page, file.entries)
        file = replace(file, entries=())  # The page has them, and a second copy of a book is large.
        if loose := Reading(page, file).loose:
            page = replace(page, notes=tuple(dict.fromkeys((*page.notes, loose))))
    return Reading(_placed(page), file, bool(page.spans) and page.transcript != stored.transcript)


def _stored(page_id: str, files: PageFiles, encoding: str) -> Page:
    if files.json:
        page = page_from_json(read_text(files.json), str(files.json))
        return replace(page, id=page_id, image=_scan(page.image, files.json.parent))
    page = Page(page_id, stage1=_run_origin(files.txt or files.tsv), stage2=_run_origin(files.mdf))
    if files.tsv:
        return replace(page, transcript=column_tsv.parse(read_text(files.tsv, encoding), str(files.tsv)))
    return page


def _run_origin(path: Path | None) -> Origin | None:
    """What lies in a MUDIDI run is a model's work."""
    in_run = path and any(folder.name in ("stage-1", "stage-2") for folder in path.absolute().parents[:3])
    return Origin("mudidi") if in_run else None


def _scan(image: str, folder: Path) -> str:
    """Only a picture counts, so a .json from elsewhere cannot have another file served or copied."""
    is_picture = Path(image).suffix.lower() in IMAGE_SUFFIXES and "\0" not in image
    return str(folder.absolute() / image) if is_picture else ""


def _placed(page: Page) -> Page:
    if not page.entries:
        return page
    default = Place(page.id, page.transcript.printed_number, url=page.task_url, image=page.image)
    entries = tuple(
        replace(entry, place=replace(entry.place, page=page.id, image=page.image) if entry.place else default)
        for entry in page.entries
    )
    return replace(page, entries=entries)
