"""Label Studio's tasks, predictions and annotations in memory, behind the methods of `studio.client.Client`.

It is for tests that need thousands of requests. tests/end_to_end runs the same code on the real server.
"""

import json
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count

from label_configs.kinds import Kind
from studio import projects

PROJECTS = dict(zip(Kind, count(1)))


class MemoryStudio:
    local, url = True, "http://localhost:8080"

    def __init__(self, patch, step):
        """`step` is called before and after each change that the client asks for, and may raise."""
        self.by_id, self._step, self._ids = {}, step, count(1)
        for name in ("missing", "create", "update_screens", "serve_images", "set_views", "show_drafts"):
            patch.setattr(projects, name, lambda *_: [])

    @property
    def clock(self):
        return datetime.now(UTC)

    def of_page(self, kind, page):
        return [
            one
            for one in self.by_id.values()
            if (one["project"], one["data"]["page"]) == (PROJECTS[kind], page)
        ]

    def annotate(self, task, annotation):
        new = {"id": next(self._ids), "was_cancelled": False, "ground_truth": False, "completed_by": 1}
        task["annotations"].append(new)
        task["draft_exists"] = False
        return self.edit(task, new, annotation | {"id": new["id"], "created_at": self.clock.isoformat()})

    def edit(self, task, annotation, changes):
        task["updated_at"] = self.clock.isoformat()
        annotation |= changes | {"updated_at": task["updated_at"]}
        return annotation

    def name_of(self, user):
        return "annotator"

    def overview(self, project):
        tasks = list(self.tasks(project, ""))
        submitted = sum(len(task["annotations"]) - task["cancelled_annotations"] for task in tasks)
        latest = max((datetime.fromisoformat(task["updated_at"]) for task in tasks), default=None)
        return [len(tasks), submitted, sum(task["total_predictions"] for task in tasks)], latest

    def tasks(self, project, include, ids=None, since="", started=False, **_):
        for task in deepcopy([task for task in self.by_id.values() if task["project"] == project]):
            is_recent = not since or datetime.fromisoformat(task["updated_at"]) > datetime.fromisoformat(
                since
            )
            if (ids is None or task["id"] in ids) and is_recent and task["draft_exists"] >= started:
                yield task | {
                    "annotations_ids": ", ".join(str(one["id"]) for one in task["annotations"]),
                    "cancelled_annotations": sum(one["was_cancelled"] for one in task["annotations"]),
                    "total_predictions": len(task["predictions"]),
                }

    def get(self, path, task=None):
        return [one | {"id": task} for one in self.by_id[task]["predictions"]] if task else []

    def delete(self, path):
        self.send("DELETE", path)

    def request(self, method, path, content, **_):
        return self.send(method, path, json.loads(content))

    def send(self, method, path, body=None):
        self._step()
        reply = deepcopy(self._change(method, path, deepcopy(body)))
        self._step()
        return reply

    def _change(self, method, path, body):
        match method, *path.strip("/").split("/")[1:]:
            case "POST", "projects", project, "import":
                return {"task_ids": [self._add(int(project), task) for task in body]}
            case "PATCH", "tasks", task:
                self.by_id[int(task)] |= {"data": body["data"], "updated_at": self.clock.isoformat()}
            case "DELETE", "tasks", task:
                del self.by_id[int(task)]
            case "DELETE", "annotations", wanted:
                for task in self.by_id.values():
                    for one in [one for one in task["annotations"] if one["id"] == int(wanted)]:
                        task["annotations"].remove(one)
                        task["updated_at"] = self.clock.isoformat()
            case "POST", "tasks", task, "annotations":
                return self.annotate(self.by_id[int(task)], body)
            case "POST" | "PATCH", "predictions", *_:
                self.by_id[body["task"]]["predictions"] = [body]
            case "PATCH", "annotations", wanted:
                pairs = ((task, one) for task in self.by_id.values() for one in task["annotations"])
                return self.edit(*next(pair for pair in pairs if pair[1]["id"] == int(wanted)), body)
            case _:
                raise AssertionError(f"{method} {path} is not imitated")
        return None

    def _add(self, project, given):
        """As on SQLite, the id of a deleted task may be handed out again."""
        remote = max(self.by_id, default=0) + 1
        task = given | {"id": remote, "project": project, "annotations": [], "draft_exists": False}
        self.by_id[remote] = task | {"updated_at": self.clock.isoformat()}
        for annotation in given["annotations"]:
            self.annotate(self.by_id[remote], annotation)
        return remote
