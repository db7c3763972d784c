"""Shrink-wrapping: paths that need no frame do not make one.

Before allocation, `isolate_frame` cuts the part that needs a frame loose from the rest: it gets return blocks and
registers of its own. After allocation, `frame_entry` finds where the prologue can really go.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.codegen.target import Backend
from pyllc.mir import generic as G
from pyllc.mir.cfg import Analysis, common_dominator
from pyllc.mir.code import KEEP_APART, Block, Instr, Reg, StackObject
from pyllc.mir.function import Function

LONGEST_SHARED_RETURN: Final = 5
MOST_OF_ENTRIES: Final = 0.8


def _needs_frame(inst: Instr) -> bool:
    if inst.op.call or inst.op is G.DIRECTIVE or inst.op.inline:
        return True
    for arg in inst.args:
        if isinstance(arg, StackObject) or (isinstance(arg, Reg) and arg.unit >= 0 and _is_special(arg)):
            return True
    return False


def _is_special(reg: Reg) -> bool:
    """The stack pointer, the frame pointer or the return address."""
    return not reg.regclass.mask >> reg.unit & 1 and reg.name != reg.regclass.zero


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
        left = {
            succ: None for block in fn.blocks if top.dominates(block) for succ in block.succs if not top.dominates(succ)
        }
        cyclic = any([top.dominates(pred) for pred in top.preds])
        if not cyclic and top.pad is None and not top.address and all([sharable(block) for block in left]):
            return top, list(left)
        top = top.idom
        for block in left:
            top = top if sharable(block) else common_dominator(top, block)
    return fn.entry, []


def _may_wrap(fn: Function, backend: Backend) -> bool:
    plain = not fn.fact("dynamic") and not fn.fact("returns_twice")
    return fn.level > 0 and len(fn.blocks) > 1 and plain and backend.can_shrink_wrap(fn)


def _is_short_return(block: Block) -> bool:
    length = len(block.instrs()) - len(block.phis())
    return not block.succs and not block.address and block.pad is None and length <= LONGEST_SHARED_RETURN


def isolate_frame(fn: Function, backend: Backend) -> None:
    if not _may_wrap(fn, backend):
        return
    Analysis(fn)
    top, shared = _region(fn, _needs_frame, _is_short_return)
    if top.frequency > MOST_OF_ENTRIES * fn.entry.frequency:
        return
    inside = [block for block in fn.blocks if top.dominates(block)]
    inside += [_duplicate(fn, block, [pred for pred in block.preds if top.dominates(pred)]) for block in shared]
    fn.update_edges()
    members, place = set(inside), top.body()
    twins: dict[Reg, Reg] = {}
    for inst in [inst for block in inside for inst in block.instrs() if block is not top or inst.op is not G.PHI]:
        for index, arg in enumerate(inst.args):
            if not isinstance(arg, Reg) or arg.inst is None:
                continue
            if arg.inst.block not in members or (arg.inst.block is top and arg.inst.op is G.PHI):
                if arg not in twins:
                    twins[arg] = fn.new_like(arg)
                    copy = (
                        arg.inst.clone([twins[arg]]) if arg.inst.op.remat else Instr(G.COPY, [twins[arg]], [arg], top)
                    )
                    top.insert(copy, place).flags = KEEP_APART
                inst.set_arg(index, twins[arg])


def _duplicate(fn: Function, block: Block, preds: list[Block]) -> Block:
    """A copy, for some of its predecessors, of a block with no successor."""
    twin = fn.new_block()
    twin.cold = block.cold
    renamed: dict[object, Reg] = {}
    for inst in block.instrs():
        copy = inst.clone([reg if reg.unit >= 0 else fn.new_like(reg) for reg in inst.defs])
        copy.args = [renamed.get(arg, arg) if isinstance(arg, Reg) else arg for arg in inst.args]
        renamed.update(zip(inst.defs, copy.defs, strict=True))
        twin.insert(copy)
    for pred in preds:
        pred.retarget({block: twin})
    return twin


def frame_entry(fn: Function, backend: Backend, saved: list[Reg]) -> Block:
    """Every block that this one reaches is dominated by it."""
    if not _may_wrap(fn, backend):
        return fn.entry
    Analysis(fn)
    units = {reg.regclass.bank.first + reg.unit for reg in saved}

    def needs(inst: Instr) -> bool:
        for reg in inst.defs:
            first = reg.regclass.bank.first + reg.unit
            if not units.isdisjoint(range(first, first + reg.regclass.width)) or _is_special(reg):
                return True
        return _needs_frame(inst)

    return _region(fn, needs, lambda block: False)[0]
