"""Moves instructions down to their uses, where that runs them less often. Needs selected SSA form.

It also moves the update of a loop variable below the uses of its old value, so that one register serves both. And
it makes constant arguments just ahead of their call, where they can go straight into their registers.
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.ssa.movable import WORTH_MOVING, is_movable, touches_flags
from pyllc.mir import generic as G
from pyllc.mir.analysis.cfg import ControlFlow
from pyllc.mir.analysis.dominators import common_dominator
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.function import Function

MOST_USERS: Final = 16  # A value with more, or a phi with more operands, is left alone, which keeps the pass linear.
FARTHEST: Final = 64  # In instructions, that an update moves within its block.


def sink(fn: Function) -> None:
    for block in reversed(ControlFlow(fn).order):
        if len(block.preds) > MOST_USERS:
            for phi in block.phis():
                _sink_operands(phi)
        for inst in reversed(block.instrs()):
            if inst.op.call or inst.op.returns:
                _make_constants_last(fn, inst)
            elif len(block.succs) > 1 and inst.attached:
                _sink(inst)
        for succ in block.succs:
            if succ.dominates(block) and len(succ.preds) <= MOST_USERS:
                for phi in succ.phis():
                    _update_last(phi.dest, phi.reg(phi.args.index(block) - 1), block)


def _sink(inst: Instr) -> None:
    if len(inst.defs) != 1 or not 0 < inst.dest.uses <= MOST_USERS or not is_movable(inst) or touches_flags(inst):
        return
    _move_to(inst, _lowest_home(inst))


def _sink_operands(phi: Instr) -> None:
    """For a wide phi, which `_sink` leaves alone: each constant that only it reads goes to its edge."""
    for index in range(0, len(phi.args), 2):
        reg, home = phi.reg(index), phi.label(index + 1)
        if reg.inst is not None and reg.inst.op.remat and reg.uses == 1 and _may_receive(home, reg.inst):
            _move_to(reg.inst, home)


def _move_to(inst: Instr, home: Block) -> None:
    block = inst.block
    if home is not block and (home.frequency * WORTH_MOVING < block.frequency or _is_update(inst)):
        inst.move_away(home, home.first_ordinary())


def _is_update(inst: Instr) -> bool:
    """Whether it computes a loop variable's next value from its present one."""
    for reg in inst.regs():
        phi = reg.made_by(G.PHI)
        if phi is not None and len(phi.args) <= 2 * MOST_USERS and phi.reads(inst.dest):
            return True
    return False


def _lowest_home(inst: Instr) -> Block:
    """The block that is nearest to the uses and dominates them. A phi uses its operand in the predecessor."""
    home: Block | None = None
    for user in inst.dest.users():
        if user.op is not G.PHI:
            blocks = [user.block]
        elif len(user.args) <= 2 * MOST_USERS:
            blocks = [user.label(n + 1) for n in range(0, len(user.args), 2) if user.args[n] is inst.dest]
        else:
            return inst.block
        for block in blocks:
            if block is inst.block:
                return block
            home = block if home is None else common_dominator(home, block)
    while home is not None and home is not inst.block and not _may_receive(home, inst):
        home = home.idom
    return home or inst.block


def _may_receive(home: Block, inst: Instr) -> bool:
    """Never into a loop. Out of one only if it reads no phi, whose value would have to outlive its successor."""
    if home.clauses is not None:
        return False
    if home.loop is inst.block.loop:
        return True
    is_outer = home.loop is None or home.loop.contains(inst.block)
    return is_outer and not any([reg.made_by(G.PHI) is not None for reg in inst.regs()])


def _make_constants_last(fn: Function, call: Instr) -> None:
    """For a call or a return. A constant of one instruction is made again, as that costs no more than a copy."""
    inst, copies = call.prev, []
    while inst is not None and (inst.op.remat or (inst.op is G.COPY and inst.dest.physical)):
        if inst.op is G.COPY and inst.dest.regclass.allocates(inst.dest.unit):
            copies.append(inst)
        inst = inst.prev
    for copy in reversed(copies):
        value = copy.reg(0)
        maker = value.inst
        if maker is None or not maker.op.remat or not is_movable(maker):
            continue
        if value.uses == 1 and maker.block is call.block:
            maker.move(call.block, call)
        elif maker.op.size <= fn.machine.instruction_size:
            twin = call.block.insert(maker.clone([fn.new_like(value)]), call)
            twin.debug_loc = copy.debug_loc
            copy.set_arg(0, twin.dest)
            if maker.dead:
                maker.erase()
        else:
            continue
        copy.move(call.block, call)


def _update_last(old: Reg, new: Reg, block: Block) -> None:
    """Computes a loop variable's next value after the last use of its present one, so that both fit one register."""
    inst = new.inst
    if inst is None or inst.block is not block or not is_movable(inst) or touches_flags(inst) or len(inst.defs) > 1:
        return
    last, later = inst, inst.next
    for _ in range(FARTHEST):
        if later is None or later.terminator or later.reads(new) or later.op.call:
            break
        if later.reads(old) or any([_is_part_of(reg, old) for reg in later.regs()]):
            last = later
        later = later.next
    if last is not inst:
        inst.move(block, last.next)


def _is_part_of(reg: Reg, whole: Reg) -> bool:
    cut = reg.made_by(G.EXTRACT_SUBREG)
    return cut is not None and cut.args[0] is whole
