import pytest

from dictionary.settings import Settings
from headword import sample
from headword.jobs.import_ import import_dictionary
from label_configs.kinds import Kind
from tests.home import Home


@pytest.fixture
def home(tmp_path, monkeypatch):
    made = Home(tmp_path / "workspace", monkeypatch)
    yield made
    made.workspace.close()


@pytest.fixture
def drafted(home):
    """The sample as the dictionary Oŋāri, with its gold as drafts."""
    source, gold = sample.FOLDER / "pages", sample.FOLDER / "gold"
    import_dictionary(
        source, "Oŋāri", home.workspace.path, Settings(), drafts=gold, wait=False, client=home.studio
    )
    return home


@pytest.fixture
def corrected(drafted):
    """Mere has finished its first two pages."""
    for kind in (Kind.TRANSCRIPT, Kind.FIELDS):
        for page in ("page-0001", "page-0002"):
            drafted.submit("Oŋāri", page, kind=kind)
    return drafted
