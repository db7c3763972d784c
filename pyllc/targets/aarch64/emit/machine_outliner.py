"""machine-outliner: chooses the instructions of a `minsize` function that may move into a shared one. It runs last.

A call overwrites x30, and a linker's veneer x16 and x17. So an instruction may move only where the frame holds the
return address, and none of the three has a value. `emit/outlining.py` does the rest, for the whole module.
"""

from __future__ import annotations

from typing import Final

from pyllc.emit.debug.edges import Edges
from pyllc.mir.code import Block, Instr, JumpTable, Operand, Reg
from pyllc.mir.flags import FRAME
from pyllc.mir.function import Function
from pyllc.mir.operands import PoolEntry, Symbol
from pyllc.targets.aarch64.emit.extensions import NAMED_OPERANDS, extension_directives
from pyllc.targets.aarch64.protection import enforces_branch_targets, signs_return
from pyllc.targets.aarch64.registers import FP, LR, REGISTERS, SCRATCH

OVERWRITTEN: Final = frozenset([LR.first_unit, SCRATCH.first_unit, REGISTERS["x16"].first_unit])
STACK_REGISTERS: Final = frozenset([FP.first_unit, REGISTERS["sp"].first_unit])
KEEP_WHOLE: Final = ("nooutline", '"nooutline"', "section", '"implicit-section-name"', "naked")


def choose_movable(fn: Function) -> None:
    if not _may_outline(fn):
        return
    order = Edges(fn, {}).order
    live_out = _live_out(order)
    is_saved = {fn.entry: False}  # On entry to each block.
    for block in order:
        if block not in is_saved:
            continue
        saved, (_, busy) = is_saved[block], _live_above(block, live_out[block])
        for inst in block.instrs():
            if inst.flags & FRAME and (inst.op.loads or inst.op.stores) and LR in inst.defs + inst.regs():
                saved = inst.op.stores
            elif saved and inst not in busy and _is_portable(inst):
                fn.movable.add(inst)
        for succ in block.succs:
            is_saved.setdefault(succ, saved)


def _may_outline(fn: Function) -> bool:
    attributes = fn.source.attributes
    if not attributes.has("minsize") or any([attributes.has(word) for word in KEEP_WHOLE]):
        return False
    if fn.has_inline_asm or fn.calls_returning_twice or fn.keeps_calls_apart:
        return False
    if signs_return(fn, True) or enforces_branch_targets(fn) or attributes.has("shadowcallstack"):
        return False
    return not any([inst.op.name.startswith(("LDX", "LDAX")) for inst in fn.instrs()])  # A call may break such a loop.


def _overwritten(regs: list[Reg]) -> set[int]:
    return {unit for reg in regs for unit in reg.units if unit in OVERWRITTEN}


def _live_out(order: list[Block]) -> dict[Block, set[int]]:
    """Those of the three that have a value where control leaves each block."""
    live_out: dict[Block, set[int]] = {block: set() for block in order}
    work = list(order)
    while work:
        block = work.pop()
        live, _ = _live_above(block, live_out[block])
        for pred in block.preds:
            if not live <= live_out[pred]:
                live_out[pred] |= live
                work.append(pred)
    return live_out


def _live_above(block: Block, at_end: set[int]) -> tuple[set[int], set[Instr]]:
    """Those of the three that have a value on entry to the block; and the instructions where one has a value.

    Those of `at_end` are wanted wherever control may leave the block. The frame's own use of x30 is left out.
    """
    live, busy = set(at_end), set()
    for inst in reversed(block.instrs()):
        written, read = _overwritten(inst.defs), _overwritten(inst.regs())
        if inst.op.terminator:
            live |= at_end
        if inst.op.call:
            live.discard(LR.first_unit)
        elif "x30" in inst.op.reads and not inst.op.returns:
            read.add(LR.first_unit)
        if inst.flags & FRAME:
            read.discard(LR.first_unit)
        if live or written or read:
            busy.add(inst)
        live = (live - written) | read
    return live, busy


def _is_portable(inst: Instr) -> bool:
    """Whether it does the same in another function."""
    op, form = inst.op, inst.op.form
    if form is None or op.marker or inst.flags & FRAME or op.name in NAMED_OPERANDS:
        return False
    if (op.effects and op.name != "BL") or (form.needs and extension_directives(frozenset(form.needs))):
        return False
    if any([reg.first_unit in STACK_REGISTERS for reg in inst.defs]):
        return False
    return all([_is_shared(arg, op.call) for arg in inst.args])


def _is_shared(operand: Operand, is_called: bool) -> bool:
    """A linker rewrites the sequences for thread-local variables, and turns a call to nothing into a no-op."""
    if not isinstance(operand, Symbol):
        return not isinstance(operand, Block | JumpTable | PoolEntry)
    target = operand.target
    if target is None:
        return is_called
    words = target.attributes
    may_be_discarded = words.has("comdat") and (target.internal or target.aliased)
    is_special = words.has("thread_local") or (is_called and words.has("extern_weak"))
    return not (operand.block or may_be_discarded or is_special)
