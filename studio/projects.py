"""A dictionary's three projects. Every step can be repeated, so a crash leaves nothing half made."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Mapping, Sequence

from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from label_configs import screens
from label_configs.kinds import Json, Kind
from studio.addresses import with_dotted_host
from studio.client import Client, StudioError, task_filter
from studio.environment import variable
from studio.store import Store
from studio.store.projects import Project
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
_HIDDEN_DATA = (
    *("dictionary", "kind", "round", "state", "order", "first_readers", "banner"),
    *("transcript", "html", "link", "image", "pages"),
)
_HIDDEN_OWN = (
    *("id", "inner_id", "completed_at", "total_annotations", "cancelled_annotations", "annotations_results"),
    *("annotations_ids", "total_predictions", "predictions_score", "predictions_results", "file_upload"),
    *("predictions_model_versions", "storage_filename", "created_at", "updated_at", "updated_by"),
    *("avg_lead_time", "draft_exists"),
)
_HIDDEN = [*(f"tasks:data.{key}" for key in _HIDDEN_DATA), *(f"tasks:{key}" for key in _HIDDEN_OWN)]
"""A list then shows each task's page and status, and who has worked on it."""
_CURRENT = task_filter("data.state", "not_equal", "String", Purpose.REPLACED)
_UNFINISHED = task_filter("total_annotations", "equal", "Number", 0)
_VIEWS = [
    {
        "title": title,
        "ordering": [ordering],
        "filters": {"conjunction": "and", "items": filters},
        "hiddenColumns": {"explore": _HIDDEN, "labeling": [*_HIDDEN, "tasks:annotators"]},
    }
    for title, filters, ordering in (
        ("Pages", [_CURRENT], "tasks:data.order"),
        ("To do, worst first", [_CURRENT, _UNFINISHED], "tasks:predictions_score"),
    )
]


class ProjectGone(HeadwordError):
    """One of a dictionary's projects is not on the server that is in use."""

    def __init__(self, client: Client, store: Store, kind: Kind) -> None:
        elsewhere = (
            (store.record.server or "the workspace's own Label Studio")
            if store.record.server != server_of(client)
            else ""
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
    servers = store.workspace.servers
    return (
        links_given()
        or servers.studio_links
        or store.record.server
        or servers.public_url
        or servers.local_url
    )


def links_given() -> str:
    return variable("HEADWORD_STUDIO_LINKS").rstrip("/")


def missing(client: Client, store: Store) -> list[Kind]:
    """The projects that were made and are no longer there."""
    known = store.projects.items()
    there = _remote(client, "id,created_at", ids=",".join(str(ours.id) for _, ours in known)) if known else {}
    return [kind for kind, ours in known if there.get(ours.id, {}).get("created_at") != ours.created]


def create(client: Client, store: Store, settings: Settings) -> None:
    """Makes the projects that the store does not know yet."""
    for kind in [kind for kind in reversed(Kind) if kind not in store.projects]:  # the newest is listed first
        # Version 0.2.0 put the mark in the description.
        there = _remote(client, "id,created_at,description,label_config").values()
        marked = (one for one in there if _mark(store, kind) in f"{one['description']}{one['label_config']}")
        project = next(marked, None) or client.send(
            "POST",
            "/api/projects/",
            {
                "title": f"{store.name}: {_TITLES[kind]}",
                "label_config": _marked(screens.config(kind, settings), store, kind),
                "model_version": MODEL_VERSION,
                "show_collab_predictions": True,
                "enable_empty_annotation": False,
            },
        )
        store.projects.add(kind, project["id"], project["created_at"])


def delete(client: Client, store: Store) -> None:
    gone = missing(client, store)  # another project may have such a one's id
    for kind, project in store.projects.items():
        if kind not in gone:
            client.delete(f"/api/projects/{project.id}/")


def update_screens(
    client: Client, store: Store, settings: Settings, letters: Sequence[str], markers: Mapping[str, str]
) -> None:
    """Sends each project its labelling screen, its card's description and its lists, if they have changed."""
    for kind, project in store.projects.items():
        screen = {
            "label_config": _marked(screens.config(kind, settings, letters, markers), store, kind),
            "expert_instruction": screens.instructions(kind, settings, letters),
        }
        if project.screen_digest != _digest(screen):
            client.send("PATCH", f"/api/projects/{project.id}/", screen)
            store.projects.screen_sent(kind, _digest(screen))
        if project.lists_digest != (digest := _digest([_DESCRIPTIONS[kind], _VIEWS])):
            client.send("PATCH", f"/api/projects/{project.id}/", {"description": _DESCRIPTIONS[kind]})
            set_views(client, project.id)
            store.projects.lists_sent(kind, digest)


def show_drafts(client: Client, project: int) -> None:
    """Sets the version that Label All Tasks shows, which deleting predictions in the settings unsets."""
    path = f"/api/projects/{project}/"
    if client.get(path, include="model_version")["model_version"] is None:
        client.send("PATCH", path, {"model_version": MODEL_VERSION})


def serve_images(client: Client, store: Store) -> None:
    """Lets the workspace's own server read the scans in place, by giving each project a storage for them."""
    path = str(store.pages.images)
    for kind, project in store.projects.items():
        if project.images_folder != path:
            store.pages.images.mkdir(parents=True, exist_ok=True)
            if all(
                one["path"] != path for one in client.get("/api/storages/localfiles/", project=project.id)
            ):
                storage = {"project": project.id, "path": path, "title": "Page images (do not sync)"}
                client.send("POST", "/api/storages/localfiles/", storage | {"regex_filter": "^$"})
            store.projects.images_served(kind, path)


def connect_backend(client: Client, store: Store, url: str, secret: str) -> None:
    """Gives each project the backend and its webhook. Label Studio checks that the backend answers."""
    hook_url = with_dotted_host(f"{url}/webhook", client.url)
    digest = _digest([url, hook_url, secret])
    for kind, project in store.projects.items():
        if project.backend_digest != digest:
            earlier_urls = _set_backend(client, project.id, url, secret)
            _set_webhook(client, project.id, hook_url, secret, [url, *earlier_urls])
            store.projects.backend_connected(kind, digest)


def _set_backend(client: Client, project: int, url: str, secret: str) -> list[str]:
    """Returns the addresses that the project had for it."""
    old = [one for one in client.get("/api/ml/", project=project) if one["title"] == "Headword"]
    login = {"auth_method": "BASIC_AUTH", "basic_auth_user": BACKEND_USER, "basic_auth_pass": secret}
    backend = {"project": project, "title": "Headword", "url": url, **login}
    try:
        client.send("PATCH" if old else "POST", f"/api/ml/{old[0]['id'] if old else ''}", backend)
    except StudioError as error:
        if error.status not in (400, 403):
            raise
        raise StudioError(
            f"Label Studio cannot call the backend at {url}, so submissions are picked up by polling. "
            f"Check --public-url, and that the server has it in HEADWORD_ALLOWED_BACKENDS. ({error})"
        ) from error
    return [one["url"].rstrip("/") for one in old]


def _set_webhook(client: Client, project: int, url: str, secret: str, backend_urls: Sequence[str]) -> None:
    """Leaves the project one webhook of ours. Label Studio makes one itself when it gets a backend."""
    hook = {
        "project": project,
        "url": url,
        "headers": {"Authorization": authorization(secret)},  # the backend's login does not cover it
        "is_active": True,
        "send_payload": True,
        "send_for_all_actions": False,
        "actions": ["ANNOTATION_CREATED", "ANNOTATION_UPDATED", "ANNOTATIONS_DELETED"],
    }
    ours = {url, *(f"{backend}/webhook" for backend in backend_urls)}
    there = client.get("/api/webhooks/", project=project)
    hooks = [one["id"] for one in there if one["url"] in ours or one["headers"] == hook["headers"]]
    for extra in hooks[1:]:
        client.delete(f"/api/webhooks/{extra}/")
    client.send(
        "PATCH" if hooks else "POST", f"/api/webhooks/{hooks[0]}/" if hooks else "/api/webhooks/", hook
    )


def authorization(secret: str) -> str:
    return "Basic " + b64encode(f"{BACKEND_USER}:{secret}".encode()).decode()


def task_url(server_url: str, project: Project, remote: int) -> str:
    return f"{server_url}/projects/{project.id}/data?task={remote}"


def set_views(client: Client, project: int) -> None:
    """Gives a project our lists. Where it has none, a link to a task can open it without its draft."""
    there = {view["data"].get("title"): view["id"] for view in client.get("/api/dm/views/", project=project)}
    for view in _VIEWS:
        old = there.get(view["title"])
        method, path = ("PATCH", f"/api/dm/views/{old}/") if old else ("POST", "/api/dm/views/")
        client.send(method, path, {"project": project, "data": view})


def _mark(store: Store, kind: Kind) -> str:
    """The text by which a project is found again if the store lacks it, after a crash or a restore."""
    return f"[{store.record.key}-{kind}]"


def _marked(config: str, store: Store, kind: Kind) -> str:
    body, end, _ = config.rpartition("</View>")
    return f"{body}<!-- {_mark(store, kind)} -->\n{end}"


def _remote(client: Client, include: str, **which: str) -> dict[int, Json]:
    return {one["id"]: one for one in client.listing("/api/projects/", "results", include=include, **which)}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
