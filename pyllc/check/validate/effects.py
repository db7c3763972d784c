"""What can be seen of a run from outside, and the ways in which a run ends."""

from __future__ import annotations

from pyllc.mir.numbers import Number


class Effect:
    """A `call`, a `tail call`, `inline assembly`, a `trap` or a `return`, with all that was stored since the last."""

    def __init__(self, kind: str, callee: Number, operands: list[tuple[str, Number]]) -> None:
        self.kind = kind
        self.callee = callee
        self.operands = operands  # The name of each register, and its value.
        self.stored: dict[int, Number] = {}  # Bytes, by address.
        self.stack_arguments: dict[int, Number] = {}  # Bytes, by offset.

    @property
    def final(self) -> bool:
        return self.kind in ("tail call", "trap", "return")


class Stopped(Exception):
    """The run cannot go on, through no fault of the compiler's. The argument says why."""


class Finished(Exception):
    """The run has had its last effect."""


class Wrong(Exception):
    """The run has done what it must not. The argument says what, with the function as its subject."""
