"""Shrink-wrapping: paths that need no frame do not make one.

Before allocation, `isolate_frame` cuts the part that needs a frame loose from the rest: it gets return blocks and
registers of its own. After allocation, `frame_entry` finds where the prologue can really go.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.codegen.target import Backend
from pyllc.mir import generic as G
from pyllc.mir.analysis.cfg import ControlFlow
from pyllc.mir.analysis.dominators import common_dominator
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.flags import KEEP_APART
from pyllc.mir.function import Function
from pyllc.mir.operands import StackObject

LONGEST_SHARED_RETURN: Final = 5  # In instructions, for a return block that is copied into the framed part.
MOST_OF_ENTRIES: Final = 0.8  # Where more of the calls than this need the frame, the copies cost more than they save.


def _needs_frame(inst: Instr) -> bool:
    if inst.op.call or inst.op is G.DIRECTIVE or inst.op.inline:
        return True
    for arg in inst.args:
        if isinstance(arg, StackObject) or (isinstance(arg, Reg) and arg.physical and _is_special(arg)):
            return True
    return False


def _is_special(reg: Reg) -> bool:
    """Whether it is the stack pointer, the frame pointer or the return address."""
    return not reg.regclass.allocates(reg.unit) and reg.name != reg.regclass.zero


def _region(
    fn: Function, needs: Callable[[Instr], bool], sharable: Callable[[Block], bool]
) -> tuple[Block, list[Block]]:
    """The lowest block outside any cycle that dominates all needs and all that it reaches, but for `sharable` blocks.

    It comes with those that it does share.
    """
    top: Block | None = None
    for block in fn.blocks:
        if top is not fn.entry and any([needs(inst) for inst in block.instrs()]):
            top = block if top is None else common_dominator(top, block)
    while top is not None and top.idom is not None:
        inside = [block for block in fn.blocks if top.dominates(block)]
        left = {succ: None for block in inside for succ in block.succs if not top.dominates(succ)}
        cyclic = any([top.dominates(pred) for pred in top.preds])
        if not cyclic and top.clauses is None and not top.address and all([sharable(block) for block in left]):
            return top, list(left)
        top = top.idom
        for block in left:
            if not sharable(block):
                top = common_dominator(top, block)
    return fn.entry, []


def _may_wrap(fn: Function, backend: Backend) -> bool:
    plain = not fn.frame.dynamic and not fn.calls_returning_twice
    return fn.level > 0 and len(fn.blocks) > 1 and plain and backend.can_shrink_wrap(fn)


def _is_short_return(block: Block) -> bool:
    length = len(block.instrs()) - len(block.phis())
    return not block.succs and not block.address and block.clauses is None and length <= LONGEST_SHARED_RETURN


def isolate_frame(fn: Function, backend: Backend) -> None:
    """The `shrink-wrap` pass, before allocation."""
    if not _may_wrap(fn, backend):
        return
    ControlFlow(fn)
    top, shared = _region(fn, _needs_frame, _is_short_return)
    if top.frequency > MOST_OF_ENTRIES * fn.entry.frequency:
        return
    inside = [block for block in fn.blocks if top.dominates(block)]
    inside += [_duplicate(fn, block, [pred for pred in block.preds if top.dominates(pred)]) for block in shared]
    fn.update_edges()
    _copy_live_ins(fn, top, inside)


def _copy_live_ins(fn: Function, top: Block, inside: list[Block]) -> None:
    """Gives the framed part its own copy of each value that enters it, so only that copy needs a saved register."""
    members, before = set(inside), top.first_ordinary()
    entering = set(top.phis())
    twins: dict[Reg, Reg] = {}
    for inst in [inst for block in inside for inst in block.instrs() if inst not in entering]:
        for index, arg in enumerate(inst.args):
            if not isinstance(arg, Reg) or arg.inst is None:
                continue
            source = arg.inst
            if source.block in members and source not in entering:
                continue
            if arg not in twins:
                twin = twins[arg] = fn.new_like(arg)
                copy = source.clone([twin]) if source.op.remat else Instr(G.COPY, [twin], [arg], top)
                copy.flags, copy.debug_loc = KEEP_APART, None
                top.insert(copy, before)
            inst.set_arg(index, twins[arg])


def _duplicate(fn: Function, block: Block, preds: list[Block]) -> Block:
    """Gives some of the predecessors of a block that has no successor a copy of it."""
    twin = fn.new_block()
    twin.cold = block.cold
    renamed: dict[Reg, Reg] = {}
    for inst in block.instrs():
        copy = inst.clone([reg if reg.physical else fn.new_like(reg) for reg in inst.defs])
        copy.args = [renamed.get(arg, arg) if isinstance(arg, Reg) else arg for arg in inst.args]
        renamed.update(zip(inst.defs, copy.defs, strict=True))
        twin.insert(copy)
    for pred in preds:
        pred.retarget({block: twin})
    return twin


def frame_entry(fn: Function, backend: Backend, saved: list[Reg]) -> Block:
    """The block for the prologue. Every block that it reaches is dominated by it."""
    if not _may_wrap(fn, backend):
        return fn.entry
    ControlFlow(fn)
    units = {reg.first_unit for reg in saved}

    def needs(inst: Instr) -> bool:
        for reg in inst.defs:
            if not units.isdisjoint(reg.units) or _is_special(reg):
                return True
        return _needs_frame(inst)

    return _region(fn, needs, lambda block: False)[0]
