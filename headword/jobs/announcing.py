"""How the jobs on a workspace tell their caller what they are about to pay for."""

from collections.abc import Callable

from ml_backend.workflow.estimates import Estimate, OnEstimate

Announce = Callable[[str], None]


def quiet(message: str) -> None:
    """The default for `announce`."""


def announcing(announce: Announce, on_estimate: OnEstimate | None) -> OnEstimate:
    """A callback that has each estimate put into words, and then passes it on. No sentence is said twice."""
    said: set[str] = set()

    def tell(estimate: Estimate) -> None:
        for sentence in estimate.sentences():
            if sentence not in said:
                said.add(sentence)
                announce(sentence)
        if on_estimate:
            on_estimate(estimate)

    return tell
