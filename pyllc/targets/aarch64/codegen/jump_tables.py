"""Needs the final layout. Gives a large jump table entries of one or two bytes, counted from its first block."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.mir.code import Block, JumpTable
from pyllc.mir.function import Function
from pyllc.targets.aarch64.function_info import function_info

LEAST_SAVING: Final = 32  # In bytes, as the short form takes one more instruction.
REACH_OF_ADR: Final = 1 << 20


def compress_tables(fn: Function) -> None:
    if not fn.tables:
        return
    offsets: dict[Block, int] = {}
    at, branches = 0, []
    for block in fn.blocks:
        offsets[block] = at = at + block.align
        for inst in block.instrs():
            at += fn.machine.size(inst) + 4 * inst.op.terminator  # A branch may yet be relaxed.
            if inst.op.name == "BRtable":
                branches.append(inst)
    for inst in branches if at < REACH_OF_ADR else []:
        table = inst.args[2]
        assert isinstance(table, JumpTable)
        first = min(table.blocks, key=lambda block: offsets[block])
        size = max(1, (((max([offsets[block] for block in table.blocks]) - offsets[first]) // 4).bit_length() + 7) // 8)
        if size <= 2 and (4 - size) * len(table.blocks) > (4 if fn.for_size else LEAST_SAVING):
            inst.op = fn.machine.isa[f"BRtable{size}"]
            inst.args.append(first)
            function_info(fn).table_entry_sizes[table.number] = size


def table_lines(fn: Function, table: JumpTable, label: Callable[[Function, Block | JumpTable], str]) -> list[str]:
    size, start = function_info(fn).table_entry_sizes.get(table.number, 0), label(fn, table)
    if not size:
        return ["\t.p2align\t2", f"{start}:", *[f"\t.word\t{label(fn, block)}-{start}" for block in table.blocks]]
    members = set(table.blocks)
    first, directive = (
        label(fn, next(block for block in fn.blocks if block in members)),
        ".byte" if size == 1 else ".hword",
    )
    entries = [f"\t{directive}\t({label(fn, block)}-{first})>>2" for block in table.blocks]
    return [f"\t.p2align\t{size - 1}", f"{start}:", *entries]
