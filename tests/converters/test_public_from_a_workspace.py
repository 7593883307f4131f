import shutil

import bagit
import pymupdf
import pytest

from converters.inputs import read_pages
from converters.page_folder import read_folder
from headword import sample
from studio.store import Store
from tests.studio.test_released import released


@pytest.mark.slow
def test_a_workspace_of_an_earlier_release_gives_every_public_format(tmp_path, headword):
    space, out = released("store-3", tmp_path), tmp_path / "out"
    images = Store(space, "Book").pages.images
    images.mkdir(parents=True, exist_ok=True)
    for name in ("page-0001.png", "page-0002.png"):
        shutil.copy(sample.FOLDER / "pages/page-0003.png", images / name)
    with (space.folder("Book") / "settings.yaml").open("a", encoding="utf-8") as settings:
        settings.write("about: {rights: CC BY 4.0}\n")
    formats = [f"--format={name}" for name in ("html", "tei", "alto", "page", "pdf", "deposit")]
    headword("export", "Book", "--workspace", space.path, "--out", out, "--offline", *formats)

    bagit.Bag(str(out / "deposit")).validate()
    lines = [page.transcript.body for page in read_folder(out)]
    assert len(lines) == 2
    for name in ("alto", "page"):
        assert [page.transcript.body for page in read_pages(out / name)] == lines
    with pymupdf.open(out / "Book.pdf") as document:
        assert document[0].search_for("nuro") or document[1].search_for("nuro")
    for name in ("Book.html", "Book.tei.xml", "Book.lift", "Book.mdf", "deposit/data/olac.xml"):
        assert "CC BY 4.0" in (out / name).read_text(encoding="utf-8")
    for path in filter(lambda path: path.is_file(), out.rglob("*")):
        assert str(tmp_path).encode() not in path.read_bytes(), path
    for path in [out / "Book.html", out / "Book.tei.xml", *out.glob("deposit/data/*.*")]:
        assert b"127.0.0.1" not in path.read_bytes() and b"localhost" not in path.read_bytes(), path
