"""What comes of one input. It is plain data, which can travel from a server."""

from __future__ import annotations

from pyllc.support.errors import CompileWarning
from pyllc.support.footprints import Unit


class Result:
    """`log` is for standard error. `page` is that of `-html`, and `unit` is for `-report`."""

    def __init__(self, output: bytes, log: str, warnings: list[CompileWarning]) -> None:
        self.output = output
        self.log = log
        self.warnings = warnings
        self.page = b""
        self.unit: Unit | None = None
