"""xtensa-islands: gives a very large function room for literals among its code, where `l32r` can reach them.

Needs the final layout. An island is a POOL after a jump, whose operand is the most bytes that it can take. Calls in
such a function go through a literal.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir.code import Block, Instr
from pyllc.mir.function import Function
from pyllc.targets.xtensa.machine import info

# In bytes, with room for relaxed branches, and for what the assembler may add.
LONGEST_FUNCTION: Final = 60_000  # Without islands.
LONGEST_STRETCH: Final = 30_000  # Between islands.
MOST_PADDING: Final = 3


def add_islands(fn: Function) -> None:
    if sum([fn.machine.size(inst) for inst in fn.instrs()]) <= LONGEST_FUNCTION:
        return
    info(fn).has_islands = True
    order: list[Block] = []
    stretch = 0
    for block in list(fn.blocks):
        cuts: list[Instr] = []
        for inst in block.instrs():
            if stretch > LONGEST_STRETCH and (inst.prev is None or not inst.prev.terminator):
                cuts.append(inst)
                stretch = 0
            stretch += fn.machine.size(inst)
        order += [block, *_cut(fn, block, cuts)]
    fn.blocks = order
    _fill(fn)


def _cut(fn: Function, block: Block, cuts: list[Instr]) -> list[Block]:
    """Puts an island, and a jump over it, ahead of each of these instructions. Gives the new blocks in order."""
    added: list[Block] = []
    for inst in reversed(cuts):
        island, tail = fn.new_block(), fn.split_block(block, inst)
        block.insert(fn.machine.jump(block, tail))
        island.insert(Instr(fn.machine.isa["POOL"], [], [MOST_PADDING], island))
        added = [island, tail, *added]
    return added


def _fill(fn: Function) -> None:
    """Gives each island room for the literals of the code that follows it."""
    pool: Instr | None = None
    for inst in fn.instrs():
        if "far" in inst.op.tags:
            inst.op = fn.machine.isa[inst.op.tags["far"]]
        if inst.op.name == "POOL":
            pool = inst
        elif pool is not None and "literal" in inst.op.tags:
            pool.args[0] = pool.imm(0) + 4
