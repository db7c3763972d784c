"""Which virtual registers are live at the end of each block. Needs SSA form, and the analysis of control flow.

It takes the two passes of Brandner et al., "Computing Liveness Sets for SSA-Form Programs": one that ignores back
edges, and one that keeps what is live at a loop's header live in all of the loop. The sets are bits. It only guides a
heuristic, so it ignores the cycles that are no natural loops.
"""

from __future__ import annotations

from pyllc.mir import generic as G
from pyllc.mir.analysis.cfg import ControlFlow
from pyllc.mir.code import Block, Loop, Reg
from pyllc.mir.opcodes import Bank


class LiveOut:
    def __init__(self, flow: ControlFlow) -> None:
        count = len(flow.order)
        self._bits: dict[Reg, int] = {}  # The place in the sets of each register that leaves its block.
        self._of_bank: dict[Bank, int] = {}
        self._defined = [0] * count  # These three are by the index of a block.
        self._read = [0] * count
        self._live_out = [0] * count
        self._read_in_loop: dict[Loop, int] = {}  # By its own blocks, not by those of inner loops.
        for block in flow.order:
            self._scan(block)
        self._propagate(flow)

    def has(self, block: Block, reg: Reg) -> bool:
        return reg in self._bits and self._live_out[block.index] >> self._bits[reg] & 1 == 1

    def count(self, block: Block, bank: Bank) -> int:
        """In a loop, only those that it uses count, since the others can wait in memory at little cost."""
        live = self._live_out[block.index] & self._of_bank.get(bank, 0)
        if block.loop is not None:
            live &= self._read_in_loop[block.loop] | self._defined[block.index]
        return live.bit_count()

    def _scan(self, block: Block) -> None:
        read = 0
        inst = block.first
        while inst is not None:
            for index, arg in enumerate(inst.args):
                if not isinstance(arg, Reg) or arg.inst is None:
                    continue
                if inst.op is G.PHI:
                    self._live_out[inst.label(index + 1).index] |= self._only(arg, arg.inst.block)
                elif arg.inst.block is not block:
                    read |= self._only(arg, arg.inst.block)
            inst = inst.next
        self._read[block.index] = read

    def _only(self, reg: Reg, home: Block) -> int:
        """The set of one register, which `home` defines."""
        if reg in self._bits:
            return 1 << self._bits[reg]
        only, bank = 1 << len(self._bits), reg.regclass.bank
        self._bits[reg] = len(self._bits)
        self._defined[home.index] |= only
        self._of_bank[bank] = self._of_bank.get(bank, 0) | only
        return only

    def _propagate(self, flow: ControlFlow) -> None:
        live_in = [0] * len(flow.order)
        for block in reversed(flow.order):
            index, loop = block.index, block.loop
            live = self._live_out[index]  # So far, what the phis of its successors read.
            if loop is not None:
                self._read_in_loop[loop] = self._read_in_loop.get(loop, 0) | self._read[index] | live
            for succ in block.succs:
                live |= live_in[succ.index]
            self._live_out[index] = live
            live_in[index] = (live | self._read[index]) & ~self._defined[index]
        throughout: dict[Loop | None, int] = {None: 0}
        for loop in reversed(flow.loops):
            throughout[loop] = throughout[loop.parent] | live_in[loop.header.index]
        for block in flow.order:
            self._live_out[block.index] |= throughout[block.loop]
