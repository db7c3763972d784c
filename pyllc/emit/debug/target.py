"""What debug information needs of a target."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyllc.mir.code import Block, Instr
from pyllc.mir.function import Function

if TYPE_CHECKING:
    from pyllc.emit.debug.dwarf.buffer import Buffer


class DebugTarget:
    """A `unit` is one of the machine's, as in `Reg.first_unit`."""

    def __init__(self) -> None:
        self.sizes_are_exact = False  # Whether each instruction takes just `Machine.size`, whoever assembles it.
        self.label_stem = "tmp"  # Of the labels that it puts among the code.

    def register_number(self, unit: int) -> int:
        """DWARF's."""
        raise NotImplementedError

    def is_general(self, unit: int) -> bool:
        """Whether a debugger can compute with it, and not only show it."""
        raise NotImplementedError

    def renames_registers(self, fn: Function) -> bool:
        """Whether the function's first instruction gives its registers other names than its caller has for them."""
        return False

    def hidden_edges(self, fn: Function) -> dict[Block, Block]:
        """For each block from whose end control can go to another with no branch, that other."""
        return {}

    def thread_local_address(self, symbol: str) -> Buffer | None:
        """The expression for a thread's own copy of a variable, if a linker can fill one in."""
        return None


def is_tail_call(inst: Instr) -> bool:
    return inst.op.returns and bool(inst.op.uses)
