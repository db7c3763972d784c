"""What debug information needs of Xtensa. The numbers of the registers are those of GCC and gdb."""

from __future__ import annotations

from typing import Final

from pyllc.emit.debug.dwarf import codes as DW
from pyllc.emit.debug.dwarf.buffer import Buffer
from pyllc.emit.debug.target import DebugTarget
from pyllc.mc.expressions import Ref
from pyllc.mir.code import Block
from pyllc.mir.function import Function
from pyllc.targets.xtensa.registers import FR

LABEL_STEM: Final = "Mark"  # GNU as may align the code at any label whose name does not start with `.LM`.
FIRST_FLOAT_IN_DWARF: Final = 48
THREAD_POINTER_IN_DWARF: Final = 0x3E7


class XtensaDebug(DebugTarget):
    def __init__(self) -> None:
        super().__init__()
        self.label_stem = LABEL_STEM

    def register_number(self, unit: int) -> int:
        return unit if unit < FR.first else FIRST_FLOAT_IN_DWARF + unit - FR.first

    def is_general(self, unit: int) -> bool:
        return unit < FR.first

    def renames_registers(self, fn: Function) -> bool:
        return fn.machine.has("windowed")

    def hidden_edges(self, fn: Function) -> dict[Block, Block]:
        """A zero-overhead loop goes back from the block before its end to the block after its `loop`."""
        edges = {}
        starts: dict[Block, Block] = {}  # By the end of each loop.
        for block, following in zip(fn.blocks, fn.blocks[1:], strict=False):
            if block.last is not None and block.last.op.name == "LOOP":
                starts[block.last.label(1)] = following
            if following in starts:
                edges[block] = starts[following]
        return edges

    def thread_local_address(self, symbol: str) -> Buffer | None:
        """As the code finds it, so that a debugger needs no help from a library of threads."""
        code = Buffer.of(1, DW.OP_const4u)
        code.number(4, Ref(symbol, 0, "TPOFF"))
        code.byte(DW.OP_bregx)
        code.unsigned(THREAD_POINTER_IN_DWARF)
        code.signed(0)
        code.byte(DW.OP_plus)
        return code
