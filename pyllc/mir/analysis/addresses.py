"""Takes generic addresses apart."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.flags import DISJOINT
from pyllc.mir.memory import Memory
from pyllc.mir.operands import StackObject
from pyllc.mir.types import signed

LONGEST_SUM: Final = 6  # Additions followed from an address back to its variable.
MOST_PHI_OPERANDS: Final = 8  # A wider phi is not searched.


def constant_step(address: Reg) -> tuple[Reg, int]:
    """The pointer that a constant was added to, and that constant; or the address itself, and 0."""
    step = address.made_by(G.PTR_ADD)
    if step is None or not step.reg(1).constant:
        return address, 0
    return step.reg(0), signed(step.reg(1).value, step.reg(1).ty.bits)


def steps_loop(address: Reg, pointer: Reg) -> bool:
    """Whether an address is the next value of a loop's pointer."""
    phi = pointer.made_by(G.PHI)
    return phi is not None and len(phi.args) <= MOST_PHI_OPERANDS and phi.reads(address)


def base_of(address: Reg) -> Reg | StackObject:
    """The stack object whose address this is, or else the register."""
    made = address.made_by(G.FRAME_INDEX)
    slot = None if made is None else made.args[0]
    return slot if isinstance(slot, StackObject) else address


def base_and_offset(address: Reg) -> tuple[Reg | StackObject, int]:
    base, offset = constant_step(address)
    return base_of(base), offset


def is_sum(inst: Instr) -> bool:
    """Whether it may be computed as an addition."""
    return inst.op is G.ADD or (inst.op is G.OR and inst.flags & DISJOINT != 0)


def locate(mem: Memory, address: Reg) -> None:
    """Tells an access which local or global variable its address lies in, where a few additions show that."""
    offset, exact = 0, True
    for _ in range(LONGEST_SUM):
        step = address.made_by(G.PTR_ADD)
        if step is None:
            break
        exact = exact and step.reg(1).constant
        offset += signed(step.reg(1).value, step.reg(1).ty.bits)
        address = step.reg(0)
    base, named = base_of(address), address.made_by(G.GLOBAL_VALUE)
    if isinstance(base, StackObject) and not base.is_argument:
        mem.variable = base
    elif named is not None:
        target = named.symbol(0).target
        mem.variable = target if target is not None and target.kind in ("global", "constant") else None
        offset += named.symbol(0).offset
    if mem.variable is not None and exact and offset >= 0:
        mem.offset = offset
