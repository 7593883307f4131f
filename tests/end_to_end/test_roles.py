"""Every route of a real Label Studio with the overlay, as a stranger, an annotator and an admin."""

import json
import os
import re
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import httpx
import pytest

from studio.client import Client, StudioError
from studio.local import server
from tests.label_studio import sign_up, signed_in

PASSWORD = "a long password"
ADMINS_ONLY = "Only an admin may do this."
FILES = r"/(static/.*|react-app/.*|sw(-fallback)?\.js|favicon\.ico|heidi-tips/)"
PUBLIC = rf"\w+ ({FILES}|/|/user/(login|signup)/|/logout|/health/|/api/token/refresh/)"
ANNOTATORS = [
    r"GET /(projects/(N/(data/)?)?|user/account/N?|.*version/.*)",
    r"GET /api/projects/(counts/|N/(next/|annotators/|label-stream-history/)?)?",
    r"GET /api/dm/(columns/|project/|actions/|views/(N/)?)",
    r"GET /api/(tasks/(N/)?|annotations/N/|drafts/N/|predictions/(N/)?|ml/)",
    r"GET /(data/(local-files/|upload/N|avatars/N)|storage-data/uploaded/)",
    r"GET /api/(users/(N/)?|organizations/N/memberships|current-user/(whoami|token)|jwt/settings)",
    r"(GET|POST) /api/(tasks/N/(annotations/|drafts|annotations/N/drafts)|token/)",
    r"(GET|PATCH) /api/current-user/(hotkeys/|product-tour)",
    r"POST /api/(current-user/reset-token/|token/blacklist/)",
]
"""All that she may ask for, where N is an id that is not hers."""
NOT_WALKED_AS_ADMIN = r"/(docs/api/schema|admin/|django-rq/|api-auth/logout)"
"""Slow, for Django's own staff alone, or the end of her session."""
_numbers = count(1)


@dataclass
class Member:
    id: int
    api: Client
    session: httpx.Client


@pytest.fixture(scope="module")
def routes(tmp_path_factory):
    environment = {
        "DJANGO_SETTINGS_MODULE": "headword_settings",
        "PYTHONPATH": str(Path(server.__file__).with_name("overlay")),
        "LABEL_STUDIO_BASE_DATA_DIR": str(tmp_path_factory.mktemp("routes")),
        "LABEL_STUDIO_LATEST_VERSION_CHECK": "false",
    }
    command = [server.install(print), Path(__file__).with_name("list_routes.py")]
    listed = subprocess.run(command, env=os.environ | environment, capture_output=True, check=True).stdout
    found = [(method, path) for method, path in json.loads(listed.splitlines()[-1])]
    assert len(found) > 400 and ("DELETE", "/api/projects/999999/") in found
    return [(method, path) for method, path in found if not re.fullmatch(PUBLIC, f"{method} {path}")]


@pytest.fixture
def join(demo):
    with ExitStack() as stack:

        def invite(role="annotator"):
            url, email = demo.client.url, f"member{next(_numbers)}@example.org"
            api = sign_up(url + demo.client.get("/api/invite")["invite_url"], email, PASSWORD)
            user = api.get("/api/current-user/whoami")["id"]
            demo.client.send("PATCH", f"/api/headword/members/{user}/", {"role": role})
            return Member(user, api, stack.enter_context(signed_in(url, email, PASSWORD)))

        yield invite


@pytest.fixture
def project(demo):
    config = '<View><Text name="t" value="$page"/><TextArea name="a" toName="t"/></View>'
    made = {"title": "Roles", "label_config": config, "task_data_password": "hidden"}
    number = demo.client.send("POST", "/api/projects/", made)["id"]
    yield number
    demo.client.delete(f"/api/projects/{number}/")


def add_task(demo, project, **data):
    return demo.client.send("POST", f"/api/projects/{project}/tasks/", {"data": {"page": "p", **data}})["id"]


def ask(http, method, path, **headers):
    """With a body that no view can read, so that what is let through changes nothing."""
    return http.request(method, path, content=b"{", headers={"Content-Type": "application/json", **headers})


def status_of(client, *request):
    try:
        client.send(*request)
    except StudioError as error:
        return error.status
    return 200


def test_a_stranger_gets_nothing_but_the_login(demo, routes):
    with httpx.Client(base_url=demo.client.url, trust_env=False) as stranger:
        assert [route for route in routes if ask(stranger, *route).status_code != 401] == []
        assert stranger.get("/api/projects").status_code == 401
        assert stranger.get("/api/projects/", headers={"Authorization": "Token wrong"}).status_code == 401


def test_an_annotator_gets_only_what_she_needs(join, routes):
    session = join().session
    allowed = {
        f"{method} {path}".replace("999999", "N")
        for method, path in routes
        if ADMINS_ONLY not in ask(session, method, path).text
    }
    assert [route for route in allowed if not any(re.fullmatch(one, route) for one in ANNOTATORS)] == []
    assert [one for one in ANNOTATORS if not any(re.fullmatch(one, route) for route in allowed)] == []


def test_an_admin_gets_everything_but_not_from_another_site(join, routes):
    session = join("admin").session
    for method, path in routes:
        if method != "GET":
            assert "own pages" in ask(session, method, path, Origin="http://localhost:1").text, path
        if not re.match(NOT_WALKED_AS_ADMIN, path):
            reply = ask(session, method, path)
            assert reply.status_code != 401 and ADMINS_ONLY not in reply.text, path


def test_no_kind_of_token_and_no_spelling_of_a_path_gets_round_it(demo, join, project):
    member = join()
    personal = Client(demo.client.url, member.api.send("POST", "/api/token/")["token"], local=True)
    for client in (member.api, personal):
        assert status_of(client, "GET", f"/api/projects/{project}/") == 200
        assert status_of(client, "DELETE", f"/api/projects/{project}/") == 403
        assert status_of(client, "DELETE", f"/api/projects/{project}") == 403
        assert status_of(client, "POST", f"/api/dm/actions?id=delete_tasks&project={project}", {}) == 403
    assert httpx.get(
        f"{demo.client.url}/api/webhooks/", headers={"X-Api-Key": member.api.key}
    ).is_client_error


def test_an_annotator_is_shown_no_secret(demo, join, project):
    session, secrets = join().session, demo.workspace.secrets
    hidden = ["hidden", secrets.backend, secrets.token, demo.client.get("/api/invite")["token"]]
    paths = ["/api/projects/", f"/api/projects/{project}/", f"/api/dm/project/?project={project}"]
    for path in [
        *paths,
        "/api/ml/?project=1",
        "/api/users/",
        "/api/organizations/1/memberships",
        "/version/",
    ]:
        reply = session.get(path)
        assert reply.is_success and not [secret for secret in hidden if f'"{secret}"' in reply.text], path


def test_an_annotator_changes_only_her_own_work(demo, join, project):
    her, other, task = join(), join(), add_task(demo, project)
    submit = "POST", f"/api/tasks/{task}/annotations/"
    hers, theirs = (
        f"/api/annotations/{one.api.send(*submit, {'result': []})['id']}/" for one in (her, other)
    )
    draft = other.api.send("POST", f"/api/tasks/{task}/drafts", {"result": []})["id"]
    assert status_of(her.api, "PATCH", hers, {"result": [], "ground_truth": False}) == 200
    assert status_of(her.api, "PATCH", f"/api/users/{her.id}/", {"first_name": "Ŋa"}) == 200
    for request in [
        (*submit, {"result": [], "completed_by": other.id}),
        (*submit, {"result": [], "ground_truth": True}),
        ("PATCH", hers, {"ground_truth": True}),
        ("PATCH", theirs, {"result": []}),
        ("DELETE", hers),
        ("DELETE", f"/api/drafts/{draft}/"),
        ("PATCH", f"/api/users/{other.id}/", {"first_name": "Ŋa"}),
        ("PATCH", f"/api/headword/members/{her.id}/", {"role": "admin"}),
    ]:
        assert status_of(her.api, *request) == 403, request


def test_an_admin_makes_another_and_the_first_account_stays_one(demo, join):
    second, third = join("admin"), join()
    path = f"/api/headword/members/{third.id}/"
    assert second.api.send("PATCH", path, {"role": "admin"})["role"] == "admin"
    assert third.session.get("/headword/me").json()["role"] == "admin"
    [first] = [one for one in third.api.get("/api/headword/members/") if one["first"]]
    assert (first["email"], first["role"]) == (demo.workspace.secrets.email, "admin")
    assert (
        status_of(third.api, "PATCH", f"/api/headword/members/{first['id']}/", {"role": "annotator"}) == 400
    )
    second.api.delete(path)
    assert status_of(third.api, "GET", "/api/projects/") == 403
    assert third.session.get("/headword/me").status_code == 403


def test_the_team_command_sets_roles_and_passwords(desk, join, headword):
    member, before = join(), json.loads(headword("team", "--json").out)["invitation"]
    email = member.api.get("/api/current-user/whoami")["email"]
    personal = Client(desk.client.url, member.api.send("POST", "/api/token/")["token"], local=True)
    done = headword("team", "--admin", email.upper(), "--new-password", email, "--new-link")
    assert re.search(rf"{email} .* admin", done.out) and before not in done.out
    assert member.session.get("/headword/me").status_code == 401
    assert [status_of(client, "GET", "/api/projects/") for client in (member.api, personal)] == [401, 401]
    with signed_in(desk.client.url, email, done.err.split()[-1]) as session:
        assert session.get("/headword/me").json()["role"] == "admin"
    assert "no member" in headword("team", "--remove", "nobody@example.org").err


def test_the_size_of_a_request_is_limited_by_role(demo, join):
    large = b"x" * (16 * 2**20 + 1)
    for path in ("/api/tasks/1/drafts", "/headword/uploads"):
        assert join().session.post(path, content=large).status_code == 413
    assert httpx.post(f"{demo.client.url}/user/login/", content=large[: 2**17]).status_code == 401
    scans = join("admin").session.post("/headword/uploads", files={"files": ("large.pdf", large * 9)})
    assert scans.status_code == 400 and "large.pdf is damaged" in scans.text


@pytest.mark.parametrize("query", ["", "?token=cut-short", "?token=ŋ"])
def test_a_wrong_invitation_says_so_before_the_form(demo, query):
    page = httpx.get(f"{demo.client.url}/user/signup/{query}", trust_env=False)
    assert page.status_code == 403 and "link does not work" in page.text and "<form" not in page.text


def test_a_card_counts_pages_and_not_their_replaced_tasks(demo, project):
    for state, is_done in (("replaced", True), ("replaced", True), ("new", True), ("recheck", False)):
        task = add_task(demo, project, state=state)
        if is_done:
            demo.client.send("POST", f"/api/tasks/{task}/annotations/", {"result": []})
    [card] = demo.client.get("/api/projects/", ids=project)["results"]
    assert (card["finished_task_number"], card["task_number"], card["total_annotations_number"]) == (1, 2, 1)
    assert demo.client.get("/api/dm/project/", project=project)["task_count"] == 2


def test_the_queue_keeps_the_books_order_and_hands_nobody_her_own_page(demo, join, project):
    first, second = join(), join()
    later = add_task(demo, project, order="p2")
    second_reading = add_task(demo, project, order="p1", first_readers=f" {first.id} ")
    handed = [
        one.api.send("POST", "/api/dm/actions", {}, id="next_task", project=project)
        for one in (first, second)
    ]
    assert [task["id"] for task in handed] == [later, second_reading]
