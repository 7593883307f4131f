"""The `headword` command."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from dictionary.errors import HeadwordError
from headword import commands

if TYPE_CHECKING:
    import typer


def build(wanted: str = "") -> "typer.Typer":
    """Each module of `headword.commands` is a command. Only the wanted one is loaded, if there is one."""
    import typer

    app = typer.Typer(
        no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )

    @app.callback()
    def headword(
        _: bool = typer.Option(
            False, "--version", callback=_version, is_eager=True, help="Show the version."
        ),
    ) -> None:
        """Scanned dictionaries to MDF and LIFT: models draft, people correct in Label Studio.

        To try it, run `headword demo`. `headword COMMAND --help` has a command's options and an example.

        Exit status: 0 done, 1 done with failed pages or findings, 2 bad input.
        """

    modules = {found.name.rstrip("_"): found.name for found in iter_modules(commands.__path__)}
    for name in [wanted] if wanted in modules else modules:
        run = import_module(f"headword.commands.{modules[name]}").run
        # Left to itself, Typer cuts the summary off at the end of the line.
        app.command(name, short_help=(run.__doc__ or "").partition("\n")[0])(run)
    return app


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"headword {version('headword')}")
        sys.exit(0)


def main(arguments: Sequence[str] | None = None) -> None:
    # Pages are worked on side by side, and numpy's own threads only get in the way of that.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A page is thousands of short-lived objects, over which the collector would run again and again.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        build(*arguments[:1])(arguments, prog_name="headword")
    except HeadwordError as error:
        _refuse(str(error))
    except OSError as error:
        if error.filename is None:
            raise
        _refuse(f"Cannot use {error.filename}: {error.strerror}.")
    except KeyboardInterrupt:  # While commands load. Later, Typer gives the same status.
        sys.exit(130)


def _refuse(message: str) -> None:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(2)
