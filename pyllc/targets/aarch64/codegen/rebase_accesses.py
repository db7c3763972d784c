"""aarch64-rebase-accesses: after a pointer's step, accesses use its next value. Needs selected SSA form.

    %1 = ADDXri %0, 1               %1 = ADDXri %0, 1
    STRXi %1, %cursor, 0     =>     STRXi %1, %cursor, 0
    %2 = LDRBBi %0, 0               %2 = LDRBBi %1, -1

The two values can then share a register, and the phi that takes the next one needs no copy. It is for what
`machine-sink` leaves: a step that cannot move below the accesses.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.analysis.dominators import dominators
from pyllc.mir.code import Instr
from pyllc.mir.function import Function
from pyllc.targets.aarch64.immediates import fits_offset

DIRECTIONS: Final = {"ADDXri": 1, "SUBXri": -1}
# These bound each search, and so keep the pass linear.
MOST_USERS: Final = 16
WIDEST_PHI: Final = 64  # In operands.
FARTHEST: Final = 64


def rebase_accesses(fn: Function) -> None:
    if len(fn.blocks) == 1:
        return
    steps = [inst for inst in fn.instrs() if inst.op.name in DIRECTIONS and _is_step(inst)]
    if steps:
        dominators(fn.blocks)
    for step in steps:
        _rebase(step)


def _is_step(inst: Instr) -> bool:
    """Whether it takes a value that has other users from a phi, and gives one to a phi."""
    old, new = inst.reg(0), inst.dest
    if old.made_by(G.PHI) is None or not 1 < old.uses <= MOST_USERS or new.uses > MOST_USERS:
        return False
    if any([len(user.args) > WIDEST_PHI for user in old.use_list + new.use_list]):
        return False
    return isinstance(inst.args[1], int) and any([user.op is G.PHI for user in new.users()])


def _rebase(step: Instr) -> None:
    """It is all of the later uses, or none."""
    old, amount = step.reg(0), DIRECTIONS[step.op.name] * step.imm(1)
    followers = _followers(step)
    later = [user for user in old.users() if user in followers or _is_in_later_block(user, step)]
    if not all([_can_rebase(user, step, amount) for user in later]):
        return
    for access in later:
        base = len(access.args) - 2
        access.set_arg(base, step.dest)
        access.set_arg(base + 1, access.imm(-1) - amount)


def _followers(step: Instr) -> list[Instr]:
    found: list[Instr] = []
    inst = step.next
    while inst is not None and len(found) < FARTHEST:
        found.append(inst)
        inst = inst.next
    return found


def _is_in_later_block(user: Instr, step: Instr) -> bool:
    """A phi reads at the end of a predecessor."""
    if user.op is not G.PHI:
        return user.block is not step.block and step.block.dominates(user.block)
    indexes = [index for index, arg in enumerate(user.args) if arg is step.args[0]]
    return any([step.block.dominates(user.label(index + 1)) for index in indexes])


def _can_rebase(user: Instr, step: Instr, amount: int) -> bool:
    """Whether the old value is only its base. The last two operands of an access are that and an offset."""
    old, offset = step.reg(0), user.args[-1]
    if "access" not in user.op.tags or not isinstance(offset, int) or old.regclass is not step.dest.regclass:
        return False
    is_data = any([arg is old for arg in user.args[:-2]])
    return not is_data and fits_offset(offset - amount, int(user.op.tags["access"]))
