"""Calling models: stored replies, the budget, retries and pacing."""

from ml_backend.calls.caller import Answer, Caller, check_model, failure_of
from ml_backend.calls.pool import run_all
from ml_backend.engines.faults import Denied, Halt
from ml_backend.loops import looping

__all__ = [
    "Answer",
    "Caller",
    "Denied",
    "Halt",
    "check_model",
    "failure_of",
    "looping",
    "run_all",
]
