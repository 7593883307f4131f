"""The backend trains a book's recogniser by itself, in a real child process, while people work."""

import psutil

from converters.label_studio_export import decode
from dictionary.page import Origin, Page
from dictionary.transcript import Transcript
from ml_backend.ocr.book.errors import count_errors
from ml_backend.workflow.recogniser.sources import SWITCH
from tests import cyrillic_book
from tests.label_studio import SERVE_PORT, eventually, running


def test_the_fourth_draft_changes_by_itself_even_after_a_kill(desk, headword, ask, tmp_path, monkeypatch):
    monkeypatch.delenv(SWITCH)
    *corrected, true = cyrillic_book.write(tmp_path)
    assert headword("import", tmp_path / "scans", "--name", desk.name).code == 0
    for number, lines in enumerate(corrected, 1):
        desk.submit(
            desk.task("transcript", f"p{number}"), Page(f"p{number}", Transcript.of(["\n".join(lines)]))
        )
    ask("sync")

    def error():
        task = desk.task("transcript", "p4")
        if len(task["predictions"]) != 1:  # It is being replaced.
            return 1
        return count_errors(decode(task, desk.result(task), Origin()).transcript.lines, true).rate

    assert error() > 0.3
    with running("serve", desk.workspace, "--port", SERVE_PORT) as backend:
        [child] = eventually(psutil.Process(backend.pid).children)
        eventually(lambda: child.nice() != psutil.Process(backend.pid).nice() or child.nice() >= 10)
        backend.kill()
    with running("serve", desk.workspace, "--port", SERVE_PORT):
        eventually(lambda: error() < 0.02, seconds=1200)
    assert ask("status")["recogniser"]["corrected"] == 3
