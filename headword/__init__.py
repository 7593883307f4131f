"""Headword's Python API. Each name loads on first use, so that importing the package is instant."""

from importlib import import_module
from typing import Any

_HOME_OF = {
    "Settings": "dictionary.settings",
    "HeadwordError": "dictionary.errors",
    "up": "headword.jobs.servers",
    "serve": "headword.jobs.servers",
    "import_dictionary": "headword.jobs.import_",
    "estimate_import": "headword.jobs.import_",
    "page_states": "headword.jobs.status",
    "status": "headword.jobs.status",
    "export": "headword.jobs.export",
    "retry": "headword.jobs.retry",
    "request_second_reading": "headword.jobs.review",
    "disagreements": "headword.jobs.review",
    "two_readings": "headword.jobs.review",
    "accept": "headword.jobs.accept",
    "undo_acceptance": "headword.jobs.accept",
    "history": "headword.jobs.history",
    "restore_version": "headword.jobs.history",
    "questions": "headword.jobs.questions",
    "ask_question": "headword.jobs.questions",
    "answer_question": "headword.jobs.questions",
    "close_question": "headword.jobs.questions",
    "remove": "headword.jobs.remove",
    "backup": "headword.jobs.backup",
    "restore_backup": "headword.jobs.backup",
    "proofread": "headword.jobs.proofread",
    "team": "headword.jobs.team",
    "replace_text": "headword.jobs.replace",
    "undo_replacement": "headword.jobs.replace",
    "restore": "headword.jobs.restore",
    "lessons": "headword.jobs.lessons",
    "transcribe": "headword.jobs.transcribe",
    "label": "headword.jobs.label",
    "refine": "headword.jobs.refine",
    "convert": "headword.jobs.convert",
    "check": "headword.jobs.check",
    "score": "headword.jobs.score",
    "score_transcript": "headword.jobs.score",
    "score_mdf": "headword.jobs.score",
    "write_reports": "headword.jobs.score",
    "experiment": "headword.jobs.experiment",
    "probe": "headword.jobs.probe",
}

__all__ = list(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'headword' has no attribute {name!r}")
    return getattr(import_module(_HOME_OF[name]), name)
