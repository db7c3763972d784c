"""What a compilation has to say besides its output: dumps, times, counts and warnings."""

from __future__ import annotations

from typing import Final

from pyllc.support.footprints import Footprint, Unit
from pyllc.support.options import Options

# Two of the counts.
FUNCTIONS: Final = "functions"
VALIDATED: Final = "functions validated"

Fields = tuple[list[str], dict[str, float], dict[str, int], list[tuple[str, str]], list[str], list[Footprint]]


class Report:
    """Each function has its own, which travels from a worker as `fields` and is added to the module's."""

    def __init__(self) -> None:
        self.dumps: list[str] = []
        self.times: dict[str, float] = {}
        self.counts: dict[str, int] = {}
        self.warnings: list[tuple[str, str]] = []  # The function's name, if it is about one, and the message.
        self.views: list[str] = []  # What each function's `Watcher` made of it.
        self.footprints: list[Footprint] = []
        self.unit: Unit | None = None  # For `-report`, once the whole module is compiled.

    def fields(self) -> Fields:
        return self.dumps, self.times, self.counts, self.warnings, self.views, self.footprints

    def add(self, fields: Fields) -> None:
        dumps, times, counts, warnings, views, footprints = fields
        self.dumps += dumps
        self.warnings += warnings
        self.views += views
        self.footprints += footprints
        for name, spent in times.items():
            self.times[name] = self.times.get(name, 0.0) + spent
        for name, count in counts.items():
            self.counts[name] = self.counts.get(name, 0) + count

    def text(self, options: Options) -> str:
        """For standard error."""
        lines = []
        if options.validate:
            ran, functions = self.counts.get(VALIDATED, 0), self.counts.get(FUNCTIONS, 0)
            lines.append(f"validate: ran {ran} of {functions} functions")
        if options.time_passes:
            total = sum(self.times.values())
            lines.append("Seconds, of all workers together:")
            for name, spent in [*self.times.items(), ("total", total)]:
                lines.append(f"{spent:9.3f} {spent / total:6.1%}  {name}")
        if options.stats:
            lines.append("Statistics:")
            lines += [f"{count:9} {name}" for name, count in self.counts.items() if count]
        return "".join(self.dumps) + "".join([line + "\n" for line in lines])
