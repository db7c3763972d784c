"""What debug information puts among a function's own fragments."""

from __future__ import annotations

from pyllc.mc.fragments import Fragment
from pyllc.mir.code import Instr


class Marks:
    def __init__(self) -> None:
        self.at_start: list[Fragment] = []
        self.before: dict[Instr, list[Fragment]] = {}
        self.labels_after: dict[Instr, str] = {}
        self.last: list[Fragment] = []  # After all else, so they may be for other sections.
