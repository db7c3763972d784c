"""Loop-invariant code motion. Needs selected SSA form; leaves loops with preheaders, and invariants hoisted there."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.ssa.edges import split_edges
from pyllc.codegen.ssa.movable import WORTH_MOVING, is_movable, is_only_moved, touches_flags
from pyllc.codegen.target import Backend
from pyllc.mir.analysis.cfg import ControlFlow
from pyllc.mir.code import Block, Instr, Loop
from pyllc.mir.function import Function
from pyllc.mir.opcodes import Bank

DEEPEST: Final = 4  # A loop looks this many levels down. What is further in has had its chances to come up.
MOST_HOISTS: Final = 6  # Of one instruction. Else all the constants of a deep nest would be live in all of its loops.
# A constant leaves a block that is thought to run this often for each entry of an outer loop. Loops that matter run
# for more rounds than is guessed, and the allocator puts a constant back if registers are short.
RAREST_CONSTANT: Final = 0.3


def hoist_invariants(fn: Function, backend: Backend) -> None:
    loops = ControlFlow(fn).loops
    if backend.splits_edges and split_edges(fn):
        loops = ControlFlow(fn).loops
    most_live = 3 * backend.spare_registers // 2  # A few spills cost less than the work they save.
    hoists: dict[Instr, int] = {}
    for loop in loops:
        if loop.header.idom is not None:
            _hoist(fn, loop, loop.header.idom, most_live, hoists)


def _hoist(fn: Function, loop: Loop, home: Block, most_live: int, hoists: dict[Instr, int]) -> None:
    """An instruction that takes no new register always goes. The others go while their bank has room.

    One that can be rematerialised counts as taking none, since the allocator can undo its move.
    """
    instrs = [inst for block in loop.blocks if block.depth <= loop.depth + DEEPEST for inst in block.instrs()]
    pressure, before = _live_throughout(loop, instrs), home.first_terminator()
    is_eager = loop.depth <= DEEPEST and not fn.for_size
    for inst in instrs:
        least = RAREST_CONSTANT if inst.op.remat and is_eager else WORTH_MOVING
        if inst.block.frequency < least * home.frequency or not _is_invariant(inst, loop):
            continue
        if is_only_moved(inst, fn) or hoists.get(inst, 0) == MOST_HOISTS:
            continue
        frees_an_operand = any([reg.uses == 1 for reg in inst.regs()])
        if not inst.op.remat and not frees_an_operand:
            if pressure.get(inst.dest.bank, 0) >= most_live:
                continue
            pressure[inst.dest.bank] = pressure.get(inst.dest.bank, 0) + 1
        inst.move_away(home, before)
        hoists[inst] = hoists.get(inst, 0) + 1


def _is_invariant(inst: Instr, loop: Loop) -> bool:
    """Whether it may run once ahead of the loop, even if the loop would not have reached it."""
    if not is_movable(inst) or inst.op.slow:
        return False
    for reg in inst.regs():
        if reg.inst is not None and loop.contains(reg.inst.block):
            return False
    return not touches_flags(inst)


def _live_throughout(loop: Loop, instrs: list[Instr]) -> dict[Bank | None, int]:
    """For each bank, how many values come into the loop or go round it."""
    used = {reg for inst in instrs for reg in inst.regs()}
    outside = [reg for reg in used if reg.inst is not None and not loop.contains(reg.inst.block)]
    pressure: dict[Bank | None, int] = {}
    for reg in outside + [phi.dest for phi in loop.header.phis()]:
        pressure[reg.bank] = pressure.get(reg.bank, 0) + 1
    return pressure
