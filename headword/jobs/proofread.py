"""Proofreading a whole book."""

from pathlib import Path

from ml_backend.workflow import proofreading
from ml_backend.workflow.sync import current_book


def proofread(workspace: str | Path, name: str, *, offline: bool = False) -> proofreading.Proof:
    """The corrected pages' `tables` of headwords, parts of speech, abbreviations and letters, each with its
    rarest row first, and the check's `findings`."""
    return proofreading.proofread(current_book(workspace, name, offline=offline))
