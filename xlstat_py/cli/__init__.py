"""The `xlstat` command. Each subcommand is a thin file here, imported only when it is run."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
import warnings
from contextlib import ExitStack
from importlib import import_module
from typing import Any

import click

from .. import __version__
from ..values.errors import InputError, NoSolution, Uncalculable
from .passwords import Asker, asking

_COMMANDS = ["recalc", "check", "report", "export", "eval", "explain", "functions", "sweep", "solve"]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with asking(Asker()):
                return super().invoke(ctx)
        except InputError as error:
            click.echo(f"xlstat: {error}", err=True)
            ctx.exit(2)
        except (Uncalculable, NoSolution) as error:
            click.echo(f"xlstat: {error}", err=True)
            ctx.exit(1)
        except MemoryError:
            click.echo("xlstat: there is not enough memory for this workbook", err=True)
            ctx.exit(2)
        except BrokenPipeError:
            raise  # click ends quietly.
        except OSError as error:
            click.echo(f"xlstat: {error.filename or 'the output'}: {(error.strerror or str(error)).lower()}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("xlstat: interrupted", err=True)
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="xlstat")
def commands() -> None:
    """Recalculate and check Excel workbooks without Excel.

    \b
    Example:
      xlstat recalc model.xlsx -o fresh.xlsx --set Inputs!B2=0.05

    Exit status 0 is done; 1 is done, but something differs or could not be calculated; 2 is bad input or usage.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Loading makes many objects and little garbage, so frequent collections would only cost time.
    gc.set_threshold(1_000_000, 50, 50)
    atexit.register(gc.freeze)
    # The BLAS's idle threads spin, on the cores that reading and writing need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    warnings.showwarning = lambda message, *_: click.echo(f"xlstat: {message}", err=True)
    with ExitStack() as stack:
        if sys.stderr and sys.stderr.isatty():
            from .progress import showing_progress

            stack.enter_context(showing_progress())
        # On Windows click would read $OS$1 and 5%% as variables. Patterns of files are expanded where files are found.
        commands(prog_name="xlstat", windows_expand_args=False)
