"""The parse rules of a dictionary: which are in force, and what their screen should show."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from converters.label_studio_export import submissions
from dictionary.errors import HeadwordError
from dictionary.outcomes import NoteKind, Outcome
from dictionary.rules import ParseRules
from label_configs.codec import rules as codec
from label_configs.kinds import Kind
from ml_backend.workflow.planning import annotated_tasks
from studio.store import Store
from studio.store.annotations import State
from studio.store.tasks import RULES_PAGE, Purpose, Task


@dataclass(frozen=True)
class Standing:
    rules: ParseRules
    """With any proposals that are still open."""
    submitted: bool
    error: str = ""
    """Why the latest submission cannot be used."""
    text: str = ""
    """The latest submission."""


def standing(store: Store) -> Standing:
    """The last valid rules that a person submitted, or else the draft."""
    tasks = store.tasks.of(Kind.RULES, RULES_PAGE)
    live = [one.annotation for one in submissions(annotated_tasks(store, RULES_PAGE, Kind.RULES))]
    edited = [one for task in tasks for one in store.annotations.of(task, State.EDITED)] if live else []
    texts = [text for one in edited + live if (text := codec.decode(one["result"])).strip()]
    error = ""
    for text in reversed(texts):
        try:
            return Standing(ParseRules.parse(text), True, error, texts[-1])
        except HeadwordError as problem:
            error = error or str(problem)
    return Standing(
        _offered(store, tasks[0]) if tasks else ParseRules(), False, error, texts[-1] if texts else ""
    )


def offer(
    store: Store, task: Task, text: str, notes: Sequence[Outcome] = (), failure: Outcome | None = None
) -> None:
    draft = json.dumps({"text": text, "notes": [note.to_data() for note in notes]})
    store.tasks.set_draft(task, draft, basis="", failure=failure)


def plan(store: Store) -> None:
    """Unreadable rules come back as a new task. A task that a submission has outdated is withdrawn."""
    with store.database.transaction():
        now, task = standing(store), store.tasks.newest(Kind.RULES, RULES_PAGE)
        if task is None or store.recall("rules") == now.text:
            return
        store.remember("rules", now.text)
        if now.error:
            note = NoteKind.RULES_UNREADABLE(detail=now.error)
            offer(store, _open_task(store, task), now.text, [note])
        elif task.open and task.round > 1:
            store.tasks.update(task, purpose=Purpose.REPLACED)


def propose(store: Store, rules: ParseRules) -> None:
    """Show the rules to a person if they hold a proposal that nobody has seen."""
    with store.database.transaction():
        now, tasks = standing(store), store.tasks.of(Kind.RULES, RULES_PAGE)
        if now.error or now.rules.in_force() != rules.in_force() or not (now.submitted or tasks[-1].open):
            return
        shown = [now.rules, *(_offered(store, task) for task in tasks if task.work or task.open)]
        seen = {rule.model_copy(update={"why": ""}) for earlier in shown for rule in earlier.proposals}
        if any(rule.model_copy(update={"why": ""}) not in seen for rule in rules.proposals):
            offer(store, _open_task(store, tasks[-1]), rules.to_yaml(), [NoteKind.RULES_PROPOSED()])


def _open_task(store: Store, newest: Task) -> Task:
    return newest if newest.open else store.tasks.add(Kind.RULES, RULES_PAGE, Purpose.RECHECK)


def _offered(store: Store, task: Task) -> ParseRules:
    with suppress(HeadwordError):
        if draft := store.tasks.draft(task):
            return ParseRules.parse(json.loads(draft)["text"])
    return ParseRules()
