"""Needs the final layout. Gives a large jump table entries of one or two bytes, in the place of four.

Such an entry counts the instructions from the first of the table's blocks.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir.code import Block, Instr, JumpTable
from pyllc.mir.function import Function
from pyllc.targets.aarch64.function_info import function_info

INSTRUCTION_SIZE: Final = 4
FULL_ENTRY_SIZE: Final = 4
REACH_OF_ADR: Final = 1 << 20
# The short form runs one more instruction, so a table must shrink by more than this many bytes.
LEAST_SAVING: Final = 32
LEAST_SAVING_FOR_SIZE: Final = INSTRUCTION_SIZE


def compress_jump_tables(fn: Function) -> None:
    if not fn.tables:
        return
    # Unlike `Offsets`, these allow for what branch relaxation may add: an instruction for each terminator.
    offsets: dict[Block, int] = {}
    branches: list[Instr] = []
    at = 0
    for block in fn.blocks:
        at += block.align
        offsets[block] = at
        for inst in block.instrs():
            at += fn.machine.size(inst)
            if inst.op.terminator:
                at += INSTRUCTION_SIZE
            if inst.op.name == "BRtable":
                branches.append(inst)
    if at < REACH_OF_ADR:
        for branch in branches:
            _compress(fn, branch, offsets)


def _compress(fn: Function, branch: Instr, offsets: dict[Block, int]) -> None:
    table = branch.args[2]
    assert isinstance(table, JumpTable)
    first = min(table.blocks, key=lambda block: offsets[block])
    last_offset = max([offsets[block] for block in table.blocks])
    largest_entry = (last_offset - offsets[first]) // INSTRUCTION_SIZE
    if largest_entry >= 1 << 16:
        return
    entry_size = 1 if largest_entry < 1 << 8 else 2
    saving = (FULL_ENTRY_SIZE - entry_size) * len(table.blocks)
    if saving > (LEAST_SAVING_FOR_SIZE if fn.for_size else LEAST_SAVING):
        branch.op = fn.machine.isa[f"BRtable{entry_size}"]
        branch.args.append(first)
        function_info(fn).table_entry_sizes[table.number] = entry_size
