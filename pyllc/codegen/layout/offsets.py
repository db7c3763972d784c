"""Where the code of a laid-out function is, in bytes from its start."""

from __future__ import annotations

from pyllc.mir.code import Block, Instr
from pyllc.mir.function import Function


class Offsets:
    """Sizes are upper bounds, so distances are too. `branches` has those whose opcode declares a `reach=`."""

    def __init__(self, fn: Function) -> None:
        self.blocks: dict[Block, int] = {}
        self.instrs: dict[Instr, int] = {}  # Of the instructions that have effects: terminators, calls and the like.
        self.branches: list[Instr] = []
        machine, at = fn.machine, 0
        for block in fn.blocks:
            at += max(block.align - 1, 0)
            self.blocks[block] = at
            inst = block.first
            while inst is not None:
                if inst.op.effects:
                    self.instrs[inst] = at
                    if inst.op.terminator and "reach" in inst.op.tags:
                        self.branches.append(inst)
                at += machine.size(inst)
                inst = inst.next

    def of(self, inst: Instr) -> int:
        return self.instrs[inst]

    def distance(self, branch: Instr) -> int:
        """From a branch to its target; negative if that is behind it."""
        target = branch.target
        assert target is not None
        return self.blocks[target] - self.instrs[branch]


def reach(branch: Instr) -> int:
    return int(branch.op.tags["reach"])
