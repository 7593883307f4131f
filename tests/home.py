"""The home page on a real workspace, with Label Studio in memory. tests/end_to_end has it on the real one."""

import json
from urllib.parse import urlsplit

from lxml import html

from dictionary.page import Page
from dictionary.transcript import Transcript
from label_configs.codec import transcript
from label_configs.kinds import Kind
from ml_backend.web.app import create_app
from ml_backend.web.home.routing import SITE
from ml_backend.workflow import sync
from ml_backend.workflow.runner import Runner
from studio import projects
from studio.workspace import Workspace
from tests.memory_studio import PROJECTS, MemoryStudio

SECRET = "the backend's secret"
PEOPLE = {1: ("Ada Linguist", "admin"), 2: ("Mere Ŋata", "annotator"), 3: ("Tomás Oŋa", "annotator")}
ADMIN, MERE, TOMAS = PEOPLE


class Studio(MemoryStudio):
    def __init__(self, patch):
        super().__init__(patch, lambda: None)
        patch.setattr(projects, "create", self._create)
        patch.setattr(projects, "delete", lambda *_: self.by_id.clear())

    def _create(self, client, store, settings):
        for kind in PROJECTS.keys() - store.projects.keys():
            store.projects.add(kind, PROJECTS[kind], "")

    def check(self):
        pass

    def name_of(self, user):
        return PEOPLE[user][0]

    def get(self, path, **which):
        if path == "/api/headword/members/":
            return [identity(user) | {"first": user == ADMIN} for user in PEOPLE]
        if path.endswith("/drafts"):
            return [
                {"created_username": f"someone, {MERE}", "result": [], "updated_at": "2027-01-01T00:00:00Z"}
            ]
        return {"token": "0123456789abcdef" * 2} if path == "/api/invite" else super().get(path, **which)


def identity(user):
    name, role = PEOPLE[user]
    return {"id": user, "email": f"{name.split()[0].lower()}@example.org", "name": name, "role": role}


def headers(user, **more):
    return {
        "Authorization": projects.authorization(SECRET),
        "X-Headword-User": json.dumps(identity(user)),
        **more,
    }


class Home:
    """The backend's lanes do not run, so nothing changes unless a test or a view changes it."""

    def __init__(self, folder, patch):
        self.workspace, self.studio = Workspace(folder), Studio(patch)
        self.workspace.record.backend_stopped()  # which makes the store, as starting does
        self.runner = Runner(self.workspace, self.studio)
        self.runner.stop()
        self.app = create_app(self.runner, SECRET)
        self.http, self.site = self.app.test_client(), self.app.extensions[SITE]

    def book(self, name):
        return self.runner.worker(name).book

    def ask(self, method, path, user=ADMIN, *, more=None, **options):
        return self.http.open(path, method=method, headers=headers(user, **more or {}), **options)

    def see(self, path, user=ADMIN, status=200):
        """The view at which a browser ends, once redirects and background work are over."""
        return self._settled(self.ask("GET", path, user), path, user, status)

    def post(self, path, form=None, user=ADMIN, status=200):
        return self._settled(self.ask("POST", path, user, data=form or {}), path, user, status)

    def press(self, view, label, user=ADMIN, status=200, **typed):
        """Submits the first form that has this button."""
        button = view.xpath("//button[starts-with(normalize-space(), $label)]", label=label)[0]
        form = next(button.iterancestors("form"))
        values = {}
        for name, value in [*form.form_values(), *([(button.get("name"), button.get("value", ""))])]:
            values.setdefault(name, []).append(value)
        values = {name: value for name, value in (values | typed).items() if name}
        if form.method == "POST":
            return self.post(form.action, values, user, status)
        path = form.action or urlsplit(view.base_url).path
        return self._settled(self.ask("GET", path, user, query_string=values), path, user, status, values)

    def submit(self, name, page, lines=None, user=MERE, kind=Kind.TRANSCRIPT, **more):
        """Submits a page's newest task: its draft, with `lines` replaced in it."""
        task = self.studio.of_page(kind, page)[-1]
        result = (
            task["predictions"][0]["result"]
            if task["predictions"]
            else transcript.encode(Page(page, Transcript()))
        )
        text = json.dumps(result, ensure_ascii=False)
        for old, new in (lines or {}).items():
            assert old in text
            text = text.replace(old, new)
        self.studio.annotate(
            task, {"result": json.loads(text), "completed_by": user, "lead_time": 240, **more}
        )
        sync.sync(self.book(name))

    def _settled(self, reply, path, user, status, query=None):
        while reply.status_code == 303 or _is_waiting(reply):
            if reply.status_code == 303:
                path, query = reply.headers["Location"].partition("#")[0], None
            reply = self.ask("GET", path, user, query_string=query)
        assert reply.status_code == status, text_of(html.fromstring(reply.get_data(as_text=True)))
        return html.fromstring(reply.get_data(as_text=True), base_url=path)


def _is_waiting(reply):
    return any(b'"refresh" content="%d"' % seconds in reply.data for seconds in (1, 2))


def text_of(element):
    return " ".join(next(element.iter("main"), element).text_content().split())
