"""How the commands end when something goes wrong."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from pyllc.support.errors import CompileError, CompileWarning
from pyllc.support.output import hold_standard_streams
from pyllc.support.processes import see_children_end

LONGEST_LINE: Final = 200


def report(error: CompileError | CompileWarning) -> None:
    """`file:line:col: error: message` or the same with `warning`, then the source line and a caret."""
    import click  # A run that has nothing to say does not wait for it.

    column = error.column if error.line else 0
    where = ":".join([str(part) for part in (error.file, error.line, column) if part]) or "pyllc"
    severity, colour = ("error:", "red") if isinstance(error, CompileError) else ("warning:", "magenta")
    lines = [f"{click.style(where + ':', bold=True)} {click.style(severity, colour, bold=True)} {error.message}"]
    if error.source:
        start = max(0, error.column - LONGEST_LINE // 2) if len(error.source) > LONGEST_LINE else 0
        shown = error.source[start : start + LONGEST_LINE].replace("\t", " ")
        lines.append("".join([char if char.isprintable() else "?" for char in shown.rstrip()]))
        if error.column:
            lines.append(" " * (error.column - 1 - start) + click.style("^", "green", bold=True))
    click.echo("\n".join(lines), err=True, color=False if os.environ.get("NO_COLOR") else None)
    if isinstance(error, CompileError):
        for other in error.others:
            report(other)


def _end_by_signal(name: str) -> None:
    """That tells a shell why the command ended. Windows has no such signals."""
    if not hasattr(signal, "SIGPIPE"):
        os._exit(1)
    number = signal.Signals[name]
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


@contextmanager
def reporting(file: str = "") -> Iterator[None]:
    """Ends the process on an error, or by the signal that stands for an interrupt or a closed pipe."""
    try:
        hold_standard_streams()
        see_children_end()
        yield
    except CompileError as error:
        error.file = error.file or file
        report(error)
        sys.exit(1)
    except KeyboardInterrupt:
        _end_by_signal("SIGINT")
    except BrokenPipeError:
        _end_by_signal("SIGPIPE")
    except OSError as error:
        report(CompileError(error.strerror or str(error), str(error.filename or "")))
        sys.exit(1)
    except MemoryError:
        report(CompileError("out of memory", file))
        sys.exit(1)
