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
from ml_backend.workflow.submissions import annotated_tasks
from studio.store import Store
from studio.store.annotations import State
from studio.store.tasks import RULES_PAGE, DraftKind, Purpose, Task


@dataclass(frozen=True)
class CurrentRules:
    rules: ParseRules
    """With any proposals that are still open."""
    submitted: bool
    error: str = ""
    """Why the latest submission cannot be used."""
    text: str = ""
    """The latest submission."""


def current(store: Store) -> CurrentRules:
    """The last valid rules that a person submitted, or else the draft."""
    tasks = store.tasks.of(Kind.RULES, RULES_PAGE)
    live = [one.annotation for one in submissions(annotated_tasks(store, RULES_PAGE, Kind.RULES))]
    edited = [one.body for one in store.annotations.of_page(RULES_PAGE) if live and one.state is State.EDITED]
    texts = [text for one in edited + live if (text := codec.decode(one["result"])).strip()]
    error = ""
    for text in reversed(texts):
        try:
            return CurrentRules(ParseRules.parse(text, submitted=True), True, error, texts[-1])
        except HeadwordError as problem:
            error = error or str(problem)
    return CurrentRules(
        _offered(store, tasks[0]) if tasks else ParseRules(), False, error, texts[-1] if texts else ""
    )


def offer(
    store: Store,
    task: Task,
    text: str,
    kind: DraftKind,
    notes: Sequence[Outcome] = (),
    failure: Outcome | None = None,
) -> None:
    """Makes a text the draft of a rules task."""
    draft = json.dumps({"text": text, "notes": [note.to_data() for note in notes]})
    store.tasks.set_draft(task, draft, kind, failure=failure)


def update_task(store: Store) -> None:
    """Gives unreadable rules back as a new task, and withdraws a task that a submission has outdated."""
    with store.transaction():
        now, task = current(store), store.tasks.newest(Kind.RULES, RULES_PAGE)
        if task is None or store.record.handled_rules == now.text:
            return
        store.rules_handled(now.text)
        if now.error:
            note = NoteKind.RULES_UNREADABLE(detail=now.error)
            offer(store, _open_task(store, task), now.text, DraftKind.SUBMITTED, [note])
        elif task.open and task.round > 1:
            store.tasks.withdraw(task)


def show_proposals(store: Store, rules: ParseRules) -> None:
    """Shows the rules to a person if they hold a proposal that nobody has seen."""
    with store.transaction():
        now, tasks = current(store), store.tasks.of(Kind.RULES, RULES_PAGE)
        if now.error or now.rules.in_force() != rules.in_force() or not (now.submitted or tasks[-1].open):
            return
        shown = [now.rules, *(_offered(store, task) for task in tasks if task.work or task.open)]
        seen = {rule.model_copy(update={"why": ""}) for earlier in shown for rule in earlier.proposals}
        if any(rule.model_copy(update={"why": ""}) not in seen for rule in rules.proposals):
            offer(
                store,
                _open_task(store, tasks[-1]),
                rules.to_yaml(),
                DraftKind.MODEL,
                [NoteKind.RULES_PROPOSED()],
            )


def _open_task(store: Store, newest: Task) -> Task:
    return newest if newest.open else store.tasks.add(Kind.RULES, RULES_PAGE, Purpose.RECHECK)


def _offered(store: Store, task: Task) -> ParseRules:
    with suppress(HeadwordError):
        if draft := store.tasks.draft(task):
            return ParseRules.parse(json.loads(draft)["text"], submitted=True)
    return ParseRules()
