"""An archive's deposit: a BagIt 1.0 bag (RFC 8493) with the public formats, OLAC metadata and a README."""

import hashlib
from collections.abc import Iterator
from datetime import date
from pathlib import PurePosixPath

from converters.page_folder import file_stem
from converters.public.publication import Publication
from converters.public.scan_files import Files, scan_files
from converters.text_files import Content, chunks
from converters.writers import alto, deposit_readme, lift, lines, olac, page_xml, pdf, tei, toolbox, web_page


def files(book: Publication, folder: PurePosixPath) -> Files:
    """The payload first, since the manifests hold the checksums that are taken as it is written."""
    payload, tags = _Manifest(), _Manifest()
    for name, content in _payload(book):
        yield folder / "data" / name, payload.counted(PurePosixPath("data", name), content)
    for tag_file, content in (
        ("bagit.txt", "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n"),
        ("bag-info.txt", _bag_info(book, payload)),
        ("manifest-sha512.txt", payload.lines()),
    ):
        yield folder / tag_file, tags.counted(PurePosixPath(tag_file), content)
    yield folder / "tagmanifest-sha512.txt", tags.lines()


def _payload(book: Publication) -> Files:
    name, images = file_stem(book.name).replace("%", "_"), PurePosixPath("images")
    with_scans = [page for page in book.pages if page.image]
    found: dict[PurePosixPath, Content] = {}
    for suffix, writer in ((".mdf", toolbox), (".lift", lift), (".tei.xml", tei)):
        found[PurePosixPath(name + suffix)] = writer.write(book)
    if any(page.transcript.lines for page in book.pages):
        found[PurePosixPath(f"{name}.txt")] = lines.write(book)
    if with_scans:
        found[PurePosixPath(f"{name}.pdf")] = pdf.write(book)
    found[PurePosixPath(f"{name}.html")] = web_page.write(book, web_page.copied_scans(with_scans, images))
    found |= alto.files(book, PurePosixPath("alto"), images)
    found |= page_xml.files(book, PurePosixPath("page"), images)
    found |= scan_files(book, images, with_scans)
    found[PurePosixPath("olac.xml")] = olac.record(book, deposit_readme.summary(book))
    yield PurePosixPath("README.txt"), deposit_readme.text(book, list(found))
    yield from found.items()


class _Manifest:
    def __init__(self) -> None:
        self.checksums: dict[PurePosixPath, str] = {}
        self.size = 0
        """Of all its files, in bytes."""

    def counted(self, name: PurePosixPath, content: Content) -> Iterator[bytes]:
        """The content, which is added to the manifest as it is read."""
        checksum = hashlib.sha512()
        for piece in chunks(content):
            checksum.update(piece)
            self.size += len(piece)
            yield piece
        self.checksums[name] = checksum.hexdigest()

    def lines(self) -> Iterator[str]:
        for name, checksum in self.checksums.items():
            yield f"{checksum}  {str(name).replace('%', '%25')}\n"


def _bag_info(book: Publication, payload: _Manifest) -> Iterator[str]:
    yield f"Bagging-Date: {date.today()}\nBag-Software-Agent: Headword\n"
    yield f"Payload-Oxum: {payload.size}.{len(payload.checksums)}\n"
    yield f"External-Description: {' '.join(book.title.split())}. {deposit_readme.summary(book)}\n"
    yield from (" ".join(fact.split()) + "\n" for fact in book.facts)
