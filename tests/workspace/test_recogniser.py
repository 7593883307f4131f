"""When a workspace trains its recogniser, and which pages it reads again. The model here is untrained."""

import threading

import pytest

from dictionary.page import Origin, Page
from dictionary.transcript import Transcript
from ml_backend.engines.base import Reply
from ml_backend.engines.local import LocalEngine
from ml_backend.engines.registry import Spec
from ml_backend.ocr.book.model import Trained
from ml_backend.workflow.recogniser import folder, workspace
from ml_backend.workflow.recogniser.sources import SWITCH
from ml_backend.workflow.transcripts import Transcripts
from tests.any_order import picture
from tests.standin import transcript_json
from tests.untrained import untrained


def lines(page):
    return [f"entry {number} of {page}" for number in range(60)]


class Backend:
    """Eight pages. It notes what is trained on and which pages each reader reads."""

    def __init__(self, team, patch):
        self.team, self.trainings, self.read, self.paid = team, [], [], []
        for number in range(4, 9):
            (team.scans / f"p{number}.png").write_bytes(picture("p1") + bytes(number))
        build = Spec.build
        patch.delenv(SWITCH)
        patch.setenv("OPENAI_API_KEY", "a key")
        patch.setattr(workspace, "PAGES_AHEAD", 2)
        patch.setattr(folder, "call_apart", self._train)
        patch.setattr(LocalEngine, "complete", lambda _, request: self._reply(self.read, request))
        patch.setattr(Spec, "build", lambda spec, settings: self if spec.paid else build(spec, settings))

    def start(self, *options):
        self.team.run("import", self.team.scans, "--fields-model", "local", *options)
        book = self.team.book
        self.recogniser = workspace.WorkspaceRecogniser(book, Transcripts(book), threading.Event())

    def submit(self, *pages):
        for page in pages:
            self.team.submit(page, "\n".join(line.replace("e", "ə") for line in lines(page)))
        self.team.run("sync")

    def reads(self, step):
        self.read.clear()
        while step():
            assert len(self.read) < 9
        return list(self.read)

    def complete(self, request):
        return self._reply(self.paid, request)

    def _reply(self, noted, request):
        noted.append(request.name)
        return Reply(transcript_json(lines(request.name)))

    def _train(self, _, __, pages, *___, stopping):
        self.trainings.append([(page.scan.id, page.is_corrected) for page in pages])
        corrected = sum(page.is_corrected for page in pages)
        model = untrained(len(self.trainings)).to_bytes()
        return Trained(model, False, corrected, len(pages) - corrected, 0.02, 0.3, 20)


@pytest.fixture
def backend(empty, monkeypatch):
    return Backend(empty, monkeypatch)


@pytest.mark.slow
def test_pages_ahead_are_read_by_each_model_and_the_rest_seldom(backend):
    backend.start()
    recogniser = backend.recogniser
    assert not recogniser.train() and not recogniser.read_ahead()
    backend.submit("p1")
    assert [recogniser.train(), recogniser.train()] == [True, False]
    assert backend.reads(recogniser.read_ahead) == ["p2", "p3"]
    assert backend.reads(recogniser.read_further) == []

    backend.team.start("p6", user=2)
    backend.submit("p2", "p3")
    assert recogniser.train()
    assert sorted(backend.trainings[-1]) == [("p1", True), ("p2", True), ("p3", True)]
    assert backend.reads(recogniser.read_ahead) == ["p4", "p7", "p5", "p8"]
    assert backend.reads(recogniser.read_further) == []
    status = backend.team.ask("status")["recogniser"]
    assert (status["corrected"], status["error"]) == (3, 0.02)
    assert "Learned from 3 corrected pages. Expect about 2.0% wrong" in backend.team.run("status").out


@pytest.mark.slow
def test_an_llms_drafts_teach_it_and_it_reads_beside_the_llm_for_free(backend):
    backend.start("--model", "openai")
    assert (len(backend.paid), backend.read) == (8, [])
    assert backend.recogniser.train()
    assert sorted(backend.trainings[0]) == [(f"p{number}", False) for number in range(1, 9)]
    assert backend.reads(backend.recogniser.read_ahead) == ["p1", "p2"]
    assert len(backend.reads(backend.recogniser.read_further)) == 6
    assert len(backend.paid) == 8
    assert [page.stage1.model.partition(":")[0] for page in backend.team.book.store.pages.readings("p5")] == [
        "openai",
        "local",
    ]
    assert not backend.recogniser.train()


@pytest.mark.slow
def test_a_recogniser_is_spared_the_replacements_that_it_has_learned(backend):
    def drafted(version, text):
        reading = Page("p8", Transcript.of([text]), stage1=Origin("local", recogniser=version, error=0.02))
        return Transcripts(backend.team.book).lessons()[1].refine([reading]).transcript.text

    def trained(*pages):
        backend.submit(*pages)
        assert backend.recogniser.train()
        return Transcripts(backend.team.book).transcriber.recogniser_version

    backend.start()
    first = trained("p1")
    for old, new in (("ĵ", "y"), ("ǰ", "ĵ")):
        backend.team.run("replace", old, new, "--apply")
    second = trained("p2", "p3")
    for version, read in ((first, "ĵa ǰu"), (second, "ya ĵu")):
        assert drafted(version, read) == "ya ĵu"


@pytest.mark.slow
def test_a_recogniser_gets_the_replacements_that_were_made_while_it_trained(backend, monkeypatch):
    def train(*arguments, **options):
        for old, new in (("ĵ", "y"), ("ǰ", "ĵ")):
            backend.team.run("replace", old, new, "--apply")
        transcripts.lessons()  # as the backend's other lanes do meanwhile
        return backend._train(*arguments, **options)

    backend.start()
    backend.submit("p1")
    transcripts = Transcripts(backend.team.book)
    monkeypatch.setattr(folder, "call_apart", train)
    assert backend.recogniser.train()
    origin = Origin("local", recogniser=transcripts.transcriber.recogniser_version, error=0.02)
    draft = transcripts.lessons()[1].refine([Page("p8", Transcript.of(["ĵa ǰu"]), stage1=origin)])
    assert draft.transcript.text == "ya ĵu"
