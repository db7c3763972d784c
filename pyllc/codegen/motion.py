"""Moves instructions to where they run least: out of loops, and down to their uses. Needs selected SSA form."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.edges import split_edges
from pyllc.codegen.target import Backend
from pyllc.mir import generic as G
from pyllc.mir.cfg import Analysis, common_dominator
from pyllc.mir.code import Block, Instr, Loop, Reg, StackObject
from pyllc.mir.function import Function
from pyllc.mir.opcodes import Bank

WORTH_MOVING: Final = 1.2  # How many times less often the new place must run.
MOST_USERS: Final = 16
FARTHEST: Final = 64  # Within a block.


def is_movable(inst: Instr) -> bool:
    """Whether its results depend on its virtual operands alone."""
    op = inst.op
    if not inst.defs or op is G.PHI or op is G.IMPLICIT_DEF:
        return False
    if not op.pure and not (inst.mem is not None and inst.mem.invariant and inst.removable):
        return False
    for reg in inst.defs:
        if reg.unit >= 0:
            return False
    for arg in inst.args:
        if isinstance(arg, Reg) and arg.unit >= 0 and arg.name != arg.regclass.zero:
            return False
        if isinstance(arg, StackObject) and arg.kind == "outgoing":  # It moves with the stack pointer.
            return False
    return True


def touches_flags(inst: Instr) -> bool:
    """Whether it reads or writes a register that cannot be copied, such as the flags or a shift amount."""
    for reg in inst.defs:
        if not reg.regclass.size:
            return True
    for arg in inst.args:
        if isinstance(arg, Reg) and not arg.regclass.size:
            return True
    return False


def is_only_moved(inst: Instr, fn: Function) -> bool:
    """Whether it is a one-instruction constant for a phi or an argument, where a copy would cost as much."""
    if not inst.op.remat or inst.op.size > fn.machine.instruction_size or inst.dest.uses != 1:
        return False
    user = inst.dest.users()[0]
    return user.op is G.PHI or (user.op is G.COPY and user.dest.unit >= 0)


def hoist_invariants(fn: Function, backend: Backend) -> None:
    loops = Analysis(fn).loops
    if backend.splits_edges and split_edges(fn):
        loops = Analysis(fn).loops
    for loop in loops:
        if loop.header.idom is not None:
            _hoist(fn, loop, loop.header.idom, backend.spare_registers)


def _hoist(fn: Function, loop: Loop, home: Block, spare: int) -> None:
    """What can be rematerialised always goes, as the allocator can undo that. The rest goes while there is room."""
    instrs = [inst for block in loop.blocks for inst in block.instrs()]
    outside = {
        reg for inst in instrs for reg in inst.regs() if reg.inst is not None and not loop.contains(reg.inst.block)
    }
    pressure: dict[Bank | None, int] = {}
    for reg in [*outside, *[phi.dest for phi in loop.header.phis()]]:
        pressure[reg.bank] = pressure.get(reg.bank, 0) + 1
    place = home.exit()
    for inst in instrs:
        if inst.block.frequency < WORTH_MOVING * home.frequency or not is_movable(inst) or inst.op.slow:
            continue
        operands = inst.regs()
        if any([reg.inst is not None and loop.contains(reg.inst.block) for reg in operands]) or touches_flags(inst):
            continue
        if is_only_moved(inst, fn):
            continue
        if not inst.op.remat and not any([reg.uses == 1 for reg in operands]):
            if pressure.get(inst.dest.bank, 0) >= spare + spare // 2:
                continue
            pressure[inst.dest.bank] = pressure.get(inst.dest.bank, 0) + 1
        inst.move(home, place)


def sink(fn: Function) -> None:
    for block in reversed(Analysis(fn).order):
        for inst in reversed(block.instrs()) if len(block.succs) > 1 else []:
            if (
                len(inst.defs) == 1
                and 0 < inst.dest.uses <= MOST_USERS
                and is_movable(inst)
                and not touches_flags(inst)
            ):
                home = _lowest_home(inst)
                if home is not block and (home.frequency * WORTH_MOVING < block.frequency or _is_update(inst)):
                    inst.move(home, home.body())
        for succ in block.succs:
            for phi in succ.phis() if succ.dominates(block) and len(succ.preds) <= MOST_USERS else []:
                _update_last(phi.dest, phi.reg(phi.args.index(block) - 1), block)


def _is_update(inst: Instr) -> bool:
    """Whether it computes a loop variable's next value from its present one."""
    for reg in inst.regs():
        phi = reg.made_by(G.PHI)
        if phi is not None and len(phi.args) <= 2 * MOST_USERS and phi.reads(inst.dest):
            return True
    return False


def _lowest_home(inst: Instr) -> Block:
    """The block that is nearest to the uses and dominates them."""
    home: Block | None = None
    for user in inst.dest.users():
        if user.op is not G.PHI:
            if user.block is inst.block:
                return inst.block
            home = user.block if home is None else common_dominator(home, user.block)
        elif len(user.args) > 2 * MOST_USERS:
            return inst.block
        for index in range(0, len(user.args), 2) if user.op is G.PHI else range(0):
            if user.args[index] is inst.dest:
                home = user.label(index + 1) if home is None else common_dominator(home, user.label(index + 1))
    while home is not None and home is not inst.block and not _may_receive(home, inst):
        home = home.idom
    return home or inst.block


def _may_receive(home: Block, inst: Instr) -> bool:
    """Out of a loop only with no operand, which would have to outlive its loop's next round."""
    outer = home.loop is None or home.loop.contains(inst.block)
    return home.pad is None and (home.loop is inst.block.loop or (outer and not inst.regs()))


def _update_last(old: Reg, new: Reg, block: Block) -> None:
    """Computes a loop variable's next value after the last use of its present one, so that both fit one register."""
    inst = new.inst
    if inst is None or inst.block is not block or not is_movable(inst) or touches_flags(inst) or len(inst.defs) > 1:
        return
    last, later = inst, inst.next
    for _ in range(FARTHEST):
        if later is None or later.terminator or later.reads(new) or later.op.call:
            break
        if later.reads(old):
            last = later
        later = later.next
    if last is not inst:
        inst.move(block, last.next)
