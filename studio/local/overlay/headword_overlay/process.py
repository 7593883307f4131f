"""The server's process: how it collects garbage, and when it ends."""

import gc
import os
import threading


def prepare() -> None:
    # A page's spans are thousands of small objects, which the collector would go through again and again.
    gc.set_threshold(100_000, 1, 1)
    if os.environ.get("HEADWORD_EXIT_WITH_PARENT"):
        # On Windows, loading a library such as numpy hangs while a thread waits on standard input itself.
        pipe = os.dup(0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        threading.Thread(target=_exit_when_closed, args=(pipe,), daemon=True).start()


def _exit_when_closed(pipe: int) -> None:
    """Standard input is a pipe from Headword. It closes when Headword ends, even by being killed."""
    os.read(pipe, 1)
    os._exit(0)
