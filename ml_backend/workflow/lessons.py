"""The admin's view of, and say over, what a dictionary's drafts have learned."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from converters.text_files import read_text, write_file
from dictionary import yaml_text
from dictionary.errors import HeadwordError
from ml_backend.learning import Overrides, Rule
from ml_backend.workflow.replacement_rules import rule_for
from ml_backend.workflow.transcripts import Transcripts


@dataclass(frozen=True)
class Learned:
    rules: list[Rule]
    file: Path


def lessons(
    transcripts: Transcripts,
    *,
    off: Sequence[str] = (),
    on: Sequence[str] = (),
    add: Sequence[tuple[str, str]] = (),
) -> Learned:
    """The rules, after these changes. The backend then applies them to the untouched drafts."""
    name = transcripts.book.name
    if off or on or add:
        own = transcripts.overrides()
        known = {*own.off, *(rule.id for rule in transcripts.lessons()[1].rules)}
        if unknown := [rule for rule in (*off, *on) if rule not in known]:
            raise HeadwordError(
                f'{name} has no rule {unknown[0]!r}. `headword lessons "{name}"` lists the ids.'
            )
        changed = Overrides(
            off=tuple(rule for rule in dict.fromkeys([*own.off, *off]) if rule not in on),
            rules=tuple(dict.fromkeys([*own.rules, *(rule_for(*pair, whole_word=False) for pair in add)])),
        )
        path, before = transcripts.overrides_file, own.model_dump(mode="json")
        changes = {key: new for key, new in changed.model_dump(mode="json").items() if new != before[key]}
        write_file(path, yaml_text.edited(read_text(path) if path.exists() else "", changes, str(path)))
    return Learned(list(transcripts.lessons()[1].rules), transcripts.overrides_file)
