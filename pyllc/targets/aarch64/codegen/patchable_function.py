"""Needs the final layout. Starts a function with the no-ops of `patchable-function-entry`, for a tracer to replace."""

from __future__ import annotations

from pyllc.mir.code import Block, Instr
from pyllc.mir.function import Function
from pyllc.targets.aarch64.protection import patchable_count


def add_patchable_entry(fn: Function) -> None:
    count = patchable_count(fn, "entry")
    if not count:
        return
    entry = _unshared_entry(fn)
    for _ in range(count):
        entry.insert(Instr(fn.machine.isa["NOP"], [], [], entry), entry.first)


def _unshared_entry(fn: Function) -> Block:
    """A first block that no branch leads back to."""
    if not any([fn.entry in block.targets() for block in fn.blocks]):
        return fn.entry
    entry = fn.new_block()
    entry.falls_through = True
    entry.succs = [fn.entry]
    fn.entry.preds.append(entry)
    fn.blocks.insert(0, fn.blocks.pop())
    return entry
