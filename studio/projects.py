"""A dictionary's three projects. Every step can be repeated, so a crash leaves nothing half made."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Mapping, Sequence

from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from label_configs import screens
from label_configs.kinds import Json, Kind
from studio.client import Client, StudioError, task_filter
from studio.environment import variable
from studio.store import Project, Store
from studio.store.tasks import Purpose

MODEL_VERSION = "headword"
"""One version for every draft, so that stored drafts show even while the backend is down."""
BACKEND_USER = "headword"

_TITLES = {Kind.TRANSCRIPT: "1 Transcript", Kind.RULES: "2 Parse rules", Kind.FIELDS: "3 Fields"}
_DESCRIPTIONS = {
    Kind.TRANSCRIPT: "Correct each page's text against its scan.",
    Kind.RULES: "Correct the rules by which entries are cut into fields.",
    Kind.FIELDS: "Correct the fields of each page, once its text is right.",
}
_HIDDEN_COLUMNS = [
    *(f"tasks:data.{key}" for key in ("dictionary", "kind", "round", "banner", "transcript", "html", "link")),
    *(f"tasks:data.{key}" for key in ("image", "pages")),
    *(
        f"tasks:{key}"
        for key in ("inner_id", "annotations_results", "annotations_ids", "predictions_results")
    ),
    *(
        f"tasks:{key}"
        for key in ("predictions_model_versions", "total_predictions", "file_upload", "created_at")
    ),
    *(f"tasks:{key}" for key in ("storage_filename", "updated_at", "updated_by", "avg_lead_time")),
]
_HIDDEN_BESIDE_A_TASK = [
    f"tasks:{key}"
    for key in (
        "id",
        "completed_at",
        "total_annotations",
        "cancelled_annotations",
        "annotators",
        "draft_exists",
    )
] + ["tasks:predictions_score", "tasks:data.state"]


class ProjectGone(HeadwordError):
    def __init__(self, client: Client, store: Store, kind: Kind) -> None:
        elsewhere = (
            (store.server or "the workspace's own Label Studio") if store.server != server_of(client) else ""
        )
        super().__init__(
            f"The {kind} project of {store.name} is not on {client.url}. "
            + (f"The dictionary was imported to {elsewhere}: check LABEL_STUDIO_URL. " if elsewhere else "")
            + f'To rebuild it here with its annotations, run: headword restore "{store.name}"'
        )


def server_of(client: Client) -> str:
    """How the store names a server. The workspace's own has no name, since its port may change."""
    return "" if client.local else client.url


def public_url(store: Store) -> str:
    """Where people open the dictionary's Label Studio."""
    own = store.workspace.recall("public_url") or store.workspace.recall("local_url")
    return links_given() or store.workspace.recall("studio_links") or store.server or own


def links_given() -> str:
    """The backend notes this in the workspace, so that commands write the same links as it does."""
    return variable("HEADWORD_STUDIO_LINKS").rstrip("/")


def missing(client: Client, store: Store) -> list[Kind]:
    """The projects that were made and are no longer there."""
    known = store.projects.items()
    there = _remote(client, ids=",".join(str(ours.id) for _, ours in known)) if known else {}
    return [kind for kind, ours in known if there.get(ours.id, {}).get("created_at") != ours.created]


def create(client: Client, store: Store, settings: Settings) -> None:
    """Make the projects that the store does not know yet."""
    for kind in [kind for kind in reversed(Kind) if kind not in store.projects]:  # the newest is listed first
        mark = f"[{store.key}-{kind}]"
        project = next((one for one in _remote(client).values() if mark in (one["description"] or "")), None)
        project = project or client.send(
            "POST",
            "/api/projects/",
            {
                "title": f"{store.name}: {_TITLES[kind]}",
                "description": f"{_DESCRIPTIONS[kind]} {mark}",
                "label_config": screens.config(kind, settings),
                "model_version": MODEL_VERSION,
                "show_collab_predictions": True,
                "enable_empty_annotation": False,
            },
        )
        add_views(client, project["id"])
        for note in ("screen", "backend", "images", "pulled"):
            store.remember(f"{note}/{kind}", "")
        store.set_project(kind, Project(project["id"], project["created_at"]))


def update_screens(
    client: Client, store: Store, settings: Settings, letters: Sequence[str], markers: Mapping[str, str]
) -> None:
    for kind, project in store.projects.items():
        screen = {
            "label_config": screens.config(kind, settings, letters, markers),
            "expert_instruction": screens.instructions(kind, settings, letters),
        }
        if store.recall(f"screen/{kind}") != _digest(screen):
            client.send("PATCH", f"/api/projects/{project.id}/", screen)
            store.remember(f"screen/{kind}", _digest(screen))


def show_drafts(client: Client, project: int) -> None:
    """Deleting predictions in a project's settings also unsets the version that Label All Tasks shows."""
    path = f"/api/projects/{project}/"
    if client.get(path, include="model_version")["model_version"] is None:
        client.send("PATCH", path, {"model_version": MODEL_VERSION})


def serve_images(client: Client, store: Store) -> None:
    """The workspace's own server reads the images in place, once a storage of some project covers them."""
    path = str(store.pages.images)
    for kind, project in store.projects.items():
        if store.recall(f"images/{kind}") != path:
            store.pages.images.mkdir(parents=True, exist_ok=True)
            if all(
                one["path"] != path for one in client.get("/api/storages/localfiles/", project=project.id)
            ):
                storage = {"project": project.id, "path": path, "title": "Page images (do not sync)"}
                client.send("POST", "/api/storages/localfiles/", storage | {"regex_filter": "^$"})
            store.remember(f"images/{kind}", path)


def connect_backend(client: Client, store: Store, url: str, secret: str) -> None:
    """Label Studio checks that the backend answers, so it must be running."""
    login = {"auth_method": "BASIC_AUTH", "basic_auth_user": BACKEND_USER, "basic_auth_pass": secret}
    # Basic authentication does not cover the webhook, which gets the same header by hand.
    hook = {
        "url": f"{url}/webhook",
        "headers": {"Authorization": authorization(secret)},
        "is_active": True,
        "send_payload": True,
        "send_for_all_actions": False,
        "actions": ["ANNOTATION_CREATED", "ANNOTATION_UPDATED", "ANNOTATIONS_DELETED"],
    }
    for kind, project in store.projects.items():
        if store.recall(f"backend/{kind}") == _digest(hook):
            continue
        old = [one for one in client.get("/api/ml/", project=project.id) if one["title"] == "Headword"]
        backend = {"project": project.id, "title": "Headword", "url": url, **login}
        try:
            client.send("PATCH" if old else "POST", f"/api/ml/{old[0]['id'] if old else ''}", backend)
        except StudioError as error:
            if error.status not in (400, 403):
                raise
            raise StudioError(
                f"Label Studio cannot call the backend at {url}, so submissions are picked up by polling. "
                f"Check --public-url, ML_BLOCK_LOCAL_IP and SSRF_PROTECTION_ENABLED. ({error})"
            ) from error
        ours = {hook["url"], *(f"{one['url'].rstrip('/')}/webhook" for one in old)}
        hooks = [one["id"] for one in client.get("/api/webhooks/", project=project.id) if one["url"] in ours]
        for extra in hooks[1:]:
            client.delete(f"/api/webhooks/{extra}/")
        path = f"/api/webhooks/{hooks[0]}/" if hooks else "/api/webhooks/"
        client.send("PATCH" if hooks else "POST", path, hook | {"project": project.id})
        store.remember(f"backend/{kind}", _digest(hook))


def authorization(secret: str) -> str:
    return "Basic " + b64encode(f"{BACKEND_USER}:{secret}".encode()).decode()


def task_url(server_url: str, project: Project, remote: int) -> str:
    return f"{server_url}/projects/{project.id}/data?task={remote}"


def add_views(client: Client, project: int) -> None:
    """Without a view made beforehand, a link to a task can open it without its draft."""
    current = task_filter("data.state", "not_equal", "String", Purpose.REPLACED)
    unfinished = task_filter("total_annotations", "equal", "Number", 0)
    views: dict[str, tuple[list[Json], list[str]]] = {
        "Pages": ([current], []),
        "To do, worst first": ([current, unfinished], ["tasks:predictions_score"]),
    }
    there = {view["data"].get("title") for view in client.get("/api/dm/views/", project=project)}
    for title, (filters, ordering) in views.items():
        if title not in there:
            data = {
                "title": title,
                "ordering": ordering,
                "filters": {"conjunction": "and", "items": filters},
                "hiddenColumns": {
                    "explore": _HIDDEN_COLUMNS,
                    "labeling": _HIDDEN_COLUMNS + _HIDDEN_BESIDE_A_TASK,
                },
            }
            client.send("POST", "/api/dm/views/", {"project": project, "data": data})


def _remote(client: Client, **which: str) -> dict[int, Json]:
    found = client.listing("/api/projects/", "results", include="id,description,created_at", **which)
    return {one["id"]: one for one in found}


def _digest(value: Json) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
