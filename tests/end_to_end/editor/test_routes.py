"""What the editor's routes answer to requests that the editor would not send."""

from tests.end_to_end.editor.pages import labelled_page, text_page
from tests.label_studio import signed_in


def test_bad_requests_are_refused_and_change_nothing(demo, desk, shelve):
    shelve(labelled_page(), text_page("p2"))
    other_page = desk.task("transcript", "p2")["id"]
    task, secrets = desk.drafted_task("fields", "p1"), demo.workspace.secrets
    overlay, backend = f"/headword/tasks/{task['id']}", f"/headword/projects/{desk.project('fields')}"
    outside = {
        "from_name": "field",
        "id": "a",
        "value": {"labels": ["lx"], "globalOffsets": {"start": 0, "end": 999}},
    }
    with signed_in(demo.client.url, secrets.email, secrets.password) as http:
        opening = http.post(f"{overlay}/open", json={}).json()
        work = {"result": opening["base"], "started": opening["started"], "seconds": 1, "stamp": None}
        for path, body, status in (
            (f"{overlay}/save", work | {"result": "text"}, 400),
            (f"{overlay}/save", work | {"started": "yesterday"}, 400),
            (f"{overlay}/submit", {}, 400),
            (f"{overlay}/submit", work | {"created": "another task's"}, 410),
            (f"{overlay}/submit", work | {"transcript": work | {"task": other_page}}, 410),
            (f"{overlay}/erase", {}, 400),
            ("/headword/tasks/999999999/open", {}, 410),
            (f"{backend}/entries", {"page": "p1", "result": [outside]}, 400),
            (f"{backend}/entries", {"page": "p1", "result": [{"from_name": "field"}]}, 400),
            (f"{backend}/geometry", {"page": "p9"}, 404),
            (f"{backend}/rest", {"page": "p1", "start": "far"}, 400),
            (f"{backend}/rest", {"page": "p1", "start": 10**9}, 400),
        ):
            assert http.post(path, json=body).status_code == status, (path, body)
        assert desk.task("fields", "p1")["drafts"] == desk.task("fields", "p1")["annotations"] == []

        assert http.post(f"{overlay}/save", json=work).status_code == 200
        assert http.post(f"{overlay}/save", json=work).json()["draft"]["result"] == opening["base"]
