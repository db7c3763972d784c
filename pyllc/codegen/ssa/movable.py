"""Which selected instructions may move, for the passes that hoist, share and sink them."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import StackObject

WORTH_MOVING: Final = 1.2  # How many times less often the new place must run.


def is_movable(inst: Instr) -> bool:
    """Whether its results depend on its virtual operands alone."""
    op = inst.op
    if not inst.defs or op is G.PHI or op is G.IMPLICIT_DEF:
        return False
    if not op.pure and not (inst.mem is not None and inst.mem.invariant and inst.removable):
        return False
    for reg in inst.defs:
        if reg.physical:
            return False
    for arg in inst.args:
        if isinstance(arg, Reg) and arg.physical and arg.name != arg.regclass.zero:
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
    return user.op is G.PHI or (user.op is G.COPY and user.dest.physical)
