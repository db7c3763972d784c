"""Needs the final layout. Puts a `bti` wherever an indirect branch may land, in a function that asks for it."""

from __future__ import annotations

from pyllc.mir.code import Block, Instr
from pyllc.mir.flags import FRAME
from pyllc.mir.function import Function
from pyllc.mir.operands import Symbol
from pyllc.targets.aarch64.protection import BTI_C, BTI_J, enforces_branch_targets


def mark_branch_targets(fn: Function) -> None:
    if not enforces_branch_targets(fn):
        return
    if not _signs_return_address(fn.entry.first):  # That instruction lets a call land as well.
        _insert_hint(fn, fn.entry, fn.entry.first, BTI_C)
    in_tables = {block for table in fn.tables for block in table.blocks}
    for block in fn.blocks:
        if block.address or block.clauses is not None or block in in_tables:
            _insert_hint(fn, block, block.first, BTI_J)
    if fn.calls_returning_twice:
        for inst in fn.instrs():
            if _returns_twice(inst):  # `longjmp` comes back by an indirect branch.
                _insert_hint(fn, inst.block, inst.next, BTI_J)


def _signs_return_address(inst: Instr | None) -> bool:
    return inst is not None and inst.op.name == "HINT" and inst.flags & FRAME != 0


def _returns_twice(inst: Instr) -> bool:
    if not inst.op.call or inst.terminator:
        return False
    callee = inst.args[0]
    return isinstance(callee, Symbol) and callee.target is not None and callee.target.attributes.has("returns_twice")


def _insert_hint(fn: Function, block: Block, before: Instr | None, number: int) -> None:
    block.insert(Instr(fn.machine.isa["HINT"], [], [number], block), before)
