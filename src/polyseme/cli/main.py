"""The entry point: find the command that is asked for, run it, and report how it ended."""

import atexit
import gc
import io
import pkgutil
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import Annotated

import typer

import polyseme
from polyseme.cli import commands
from polyseme.cli.messages import say
from polyseme.errors import PolysemeError

_INTERRUPTED = 128 + signal.SIGINT


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status. Without `arguments`, as the whole process."""
    if arguments is None:
        arguments = sys.argv[1:]
        _set_up_process()
    app = _group(commands, arguments)
    app.callback()(_options)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _WarningLines()
            warnings.simplefilter("default", UserWarning)
            status = app(list(arguments), prog_name="polyseme", standalone_mode=False)
        return status if isinstance(status, int) else 0
    except typer.TyperException as error:
        message, context = error.format_message(), getattr(error, "ctx", None)
        if message.startswith("Usage:"):  # a group without a command answers with its help
            print(message, file=sys.stderr)
        else:
            say(message + (f" (see {context.command_path} --help)" if context else ""))
        return error.exit_code
    except PolysemeError as error:
        say(str(error))
    except OSError as error:
        say(": ".join(str(part) for part in (error.filename, error.strerror or error) if part))
    except MemoryError:
        say("out of memory; split the input into smaller documents")
    except (KeyboardInterrupt, typer.Abort):
        return _INTERRUPTED
    return 1


def _group(package: ModuleType, arguments: Sequence[str]) -> typer.Typer:
    """A package's commands: only the one that `arguments` names, where they name one."""
    app = typer.Typer(
        help=package.__doc__,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    found = {m.name.replace("_", "-"): m for m in pkgutil.iter_modules(package.__path__)}
    for name in [name for name in arguments[:1] if name in found] or found:
        module = import_module(f"{package.__name__}.{found[name].name}")
        if found[name].ispkg:
            app.add_typer(_group(module, arguments[1:]), name=name)
        else:
            app.command(name)(module.command)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"polyseme {polyseme.__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Its signature declares the options that come before a command's name."""


def _set_up_process() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # Modules and results hold few cycles, and a last search for them would only delay the exit.
    gc.set_threshold(100_000, 20, 100)
    atexit.register(gc.freeze)
    # At Python's own 5 ms a turn, the model's threads wait for the lock while cores stand idle.
    sys.setswitchinterval(0.0002)
    # Ending by an exception lets an unfinished output file be removed.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))


class _WarningLines:
    """Shows each different warning once, as one line."""

    def __init__(self) -> None:
        self._shown: set[str] = set()

    def __call__(self, message: Warning | str, *place: object, **more: object) -> None:
        if str(message) not in self._shown:
            self._shown.add(str(message))
            say(f"warning: {message}")
