"""The progress bar."""

from __future__ import annotations

import time
from typing import Any, Final

QUIET_SECONDS: Final = 1.0  # Before a progress bar shows.
REDRAW_SECONDS: Final = 0.1


class Progress:
    """A bar on the terminal, once the work has taken a while."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.next_time = time.monotonic() + QUIET_SECONDS
        self.bar: Any = None

    def show(self, done: float) -> None:
        if time.monotonic() < self.next_time:
            return
        if self.bar is None:
            from rich import console, progress

            columns = (
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
            )
            self.bar = progress.Progress(
                *columns, console=console.Console(stderr=True), transient=True, auto_refresh=False
            )
            self.bar.add_task(self.name, total=1)
            self.bar.start()
        self.bar.update(0, completed=done, refresh=True)
        self.next_time = time.monotonic() + REDRAW_SECONDS

    def close(self) -> None:
        if self.bar is not None:
            self.bar.stop()
