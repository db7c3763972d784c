"""Needs selected SSA form. Drops extensions that a 32-bit instruction has made, and compares whose flags come free."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.targets.aarch64.registers import NZCV, W

# After a compare with zero: the code that says the same of the flags that the arithmetic itself sets.
FROM_RESULT: Final = {"eq": "eq", "ne": "ne", "lt": "mi", "ge": "pl"}
FARTHEST: Final = 16


def peephole(fn: Function) -> None:
    for inst in fn.instrs():
        name = inst.op.name
        if name == "MOVzext" and _upper_half_is_zero(inst.reg(0), 3):
            inst.op = G.SUBREG_TO_REG
            inst.add_arg("sub_32")
        elif "compares" in inst.op.tags:
            _reuse_flags(fn, inst)


def _upper_half_is_zero(reg: Reg, depth: int) -> bool:
    """A copy of a phi is left out or is a 32-bit move, so it keeps that true."""
    source = reg.inst
    if source is None or reg.cls is not W or source.op.inline:
        return False
    if source.op is G.PHI and depth and len(source.args) <= 8:
        return all([_upper_half_is_zero(each, depth - 1) for each in source.regs()])
    return not source.op.generic and not source.op.call


def _between(first: Instr, last: Instr) -> bool:
    """Whether `last` follows `first` closely, with flags neither read nor written between them."""
    inst = first.next
    for _ in range(FARTHEST):
        if inst is last:
            return True
        if inst is None or inst.op.call or any([reg.cls is NZCV for reg in inst.defs + inst.regs()]):
            return False
        inst = inst.next
    return False


def _reuse_flags(fn: Function, compare: Instr) -> None:
    value, flags = compare.args[0], compare.dest
    if not isinstance(value, Reg) or value.inst is None:
        return
    if value.uses <= FARTHEST:
        for twin in value.users():
            if (
                twin.op.name == compare.op.tags["compares"]
                and twin.args == compare.args
                and twin.block is compare.block
            ):
                if _between(compare, twin):
                    twin.move(compare.block, compare)
                if _between(twin, compare):
                    _set_flags(fn, twin, compare)
                    return
    source = value.inst
    if compare.op.name.startswith("CMP") and compare.args[1:] == [0] and "flags" in source.op.tags:
        users = flags.users()
        codes = [(user, [role.name for role in user.op.uses].index("cc")) for user in users]
        if source.block is compare.block and all([user.args[at] in FROM_RESULT for user, at in codes]):
            if _between(source, compare):
                for user, at in codes:
                    user.args[at] = FROM_RESULT[user.word(at)]
                _set_flags(fn, source, compare)


def _set_flags(fn: Function, inst: Instr, compare: Instr) -> None:
    compare.erase()
    inst.op = fn.machine.isa[inst.op.tags["flags"]]
    inst.defs.append(compare.dest)
    compare.dest.inst = inst
