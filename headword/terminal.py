"""What commands share in talking to the user. Results go to standard output, all else to standard error."""

import json
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from dictionary.progress import Progress

if TYPE_CHECKING:
    import rich.progress

_bars_shown: list["rich.progress.Progress"] = []
_T = TypeVar("_T")
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def is_interactive() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def open_in_browser(url: str) -> None:
    """Opens an address, for a person at a desktop. Over SSH it would be in a text browser or none."""
    has_display = sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if is_interactive() and has_display and "SSH_CONNECTION" not in os.environ:
        import webbrowser

        # Some browsers' commands return only when their window closes.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def confirm(question: str) -> None:
    """Asks, and ends the command unless the answer is yes. Progress bars stand still meanwhile."""
    for bars in _bars_shown:
        bars.stop()
    typer.confirm(question, abort=True, err=True)
    for bars in _bars_shown:
        bars.start()


def print_json(result: Any) -> None:
    """Prints a result as JSON. In a pipe on Windows it is escaped, or PowerShell would misread UTF-8."""
    escaped = sys.platform == "win32" and not sys.stdout.isatty()
    print(json.dumps(result, ensure_ascii=escaped, indent=2, default=str))


def print_table(headings: Sequence[str], rows: Iterable[Iterable[object]], title: str | None = None) -> None:
    """Prints a table, unless it has no rows. Cells are text, never console markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*map(str, row))
    if table.row_count:
        width = None if sys.stdout.isatty() else 200
        Console(markup=False, emoji=False, highlight=False, width=width).print(table)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A progress callback that draws one bar per step, on a terminal."""
    from rich import progress
    from rich.console import Console

    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
    with progress.Progress(
        *columns,
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        disable=not sys.stderr.isatty(),
        redirect_stdout=False,
    ) as bars:
        steps: dict[str, progress.TaskID] = {}

        def report(step: str, done: int, total: int) -> None:
            if step not in steps:
                steps[step] = bars.add_task(step, total=total)
            bars.update(steps[step], completed=done, total=total)

        _bars_shown.append(bars)
        try:
            yield report
        finally:
            _bars_shown.remove(bars)


@contextmanager
def waiting_for(slow: AbstractContextManager[_T]) -> Iterator[_T]:
    """Enters `slow` with a running clock on the terminal. What is said meanwhile stands above the clock."""
    from rich import progress
    from rich.console import Console

    clock = progress.Progress(
        progress.SpinnerColumn("line"),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        disable=not sys.stderr.isatty(),
        redirect_stdout=False,
        transient=True,
    )
    clock.add_task("")
    with ExitStack() as stack:
        with clock:
            entered = stack.enter_context(slow)
        yield entered


@contextmanager
def until_interrupted() -> Iterator[None]:
    """Runs a server's block, logging to standard error, until Ctrl-C or a request to terminate."""
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S", level=logging.WARNING)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    # A closed terminal, or Ctrl-Break on Windows. `nohup` keeps its say.
    hang_up = getattr(signal, "SIGBREAK" if os.name == "nt" else "SIGHUP")
    if signal.getsignal(hang_up) is not signal.SIG_IGN:
        signal.signal(hang_up, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield
    say("Stopped.")
