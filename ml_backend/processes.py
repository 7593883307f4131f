"""Runs long work in a process of its own, where it cannot hold up the backend's threads.

It is not one of `multiprocessing`, which would run a caller's script again.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from dictionary.errors import HeadwordError

T = TypeVar("T")

_NICENESS = 10
_ONE_CORE = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1", "NPROC": "1", "JAX_PLATFORMS": "cpu"}


def call_apart(
    what: str, function: Callable[..., T], *arguments: Any, stopping: threading.Event | None = None
) -> T:
    """Calls a module's function in a child that ends with this process. `what` names the work in errors.

    With `stopping` it is background work: it has a low priority, and is given up once that is set.
    """
    program = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as child; child.serve()"
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            [sys.executable, "-c", program, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=os.environ | _ONE_CORE,
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0) if stopping else 0,
        ) as child,
    ):
        assert child.stdin and child.stdout
        with suppress(OSError):  # A child that has died says why in `errors`.
            if stopping and sys.platform != "win32":
                os.setpriority(os.PRIO_PROCESS, child.pid, _NICENESS)
            child.stdin.write(pickle.dumps((function, arguments)))
            child.stdin.flush()
        if stopping:
            threading.Thread(target=_kill_when, args=(stopping, child), daemon=True).start()
        output = child.stdout.read()
        if child.wait():
            errors.seek(0)
            cause = errors.read().decode(errors="replace").strip().rpartition("\n")[2] or "it was stopped"
            raise HeadwordError(f"{what} failed: {cause}.")
    result: T = pickle.loads(output)
    return result


def _kill_when(stopping: threading.Event, child: "subprocess.Popen[bytes]") -> None:
    while child.poll() is None:
        if stopping.wait(1):
            return child.kill()
    return None


def serve() -> None:
    """The child's side."""
    function, arguments = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    pickle.dump(function(*arguments), results)
    results.flush()


def _end_with_parent() -> None:
    """However the parent ends, the pipe from it closes."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)
