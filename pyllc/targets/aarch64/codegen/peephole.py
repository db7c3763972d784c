"""Needs selected SSA form. Drops extensions that a 32-bit instruction has made, and compares whose flags come free.

Accesses to neighbouring addresses are brought together, so that they get registers with which they can be a pair.
"""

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
    instrs = fn.instrs()
    paired: set[Instr] = set()
    for inst in instrs:
        name = inst.op.name
        if name == "MOVzext" and _upper_half_is_zero(inst.reg(0), 3):
            inst.op = G.SUBREG_TO_REG
            inst.add_arg("sub_32")
        elif "compares" in inst.op.tags:
            _reuse_flags(fn, inst)
        elif "pair" in inst.op.tags and inst not in paired:
            _bring_together(inst, paired)


def _bring_together(first: Instr, paired: set[Instr]) -> None:
    """A load comes up past other loads; a store goes down, past no access."""
    inst, loads = first.next, first.op.loads
    for _ in range(FARTHEST if first.memory.simple else 0):
        if inst is None:
            return
        if inst.op is first.op and inst.args[-2] is first.args[-2] and inst.memory.simple and inst not in paired:
            offset, other = first.args[-1], inst.args[-1]
            if isinstance(offset, int) and isinstance(other, int) and abs(other - offset) == first.memory.size:
                paired.add(inst)
                if loads and inst is not first.next:
                    inst.move(first.block, first.next)
                elif not loads:
                    first.move(first.block, inst)
                return
        if not (inst.removable if loads else inst.op.pure) or (inst.defs and inst.dest.unit >= 0):
            return
        inst = inst.next


def _upper_half_is_zero(reg: Reg, depth: int) -> bool:
    """A copy of a phi is left out or is a 32-bit move, so it keeps that true."""
    source = reg.inst
    if source is None or reg.cls is not W or source.op.inline:
        return False
    if source.op is G.PHI and depth and len(source.args) <= 8:
        return all([_upper_half_is_zero(each, depth - 1) for each in source.regs()])
    return not source.op.generic and not source.op.call


def _may_touch_flags(inst: Instr) -> bool:
    """Calls, inline assembly and accesses to system registers do so without naming them."""
    op = inst.op
    return (
        op.call or op.inline or op.name in ("MRS", "MSR") or any([reg.cls is NZCV for reg in inst.defs + inst.regs()])
    )


def _between(first: Instr, last: Instr) -> bool:
    """Whether `last` follows `first` closely, with nothing between them that may read or write the flags."""
    inst = first.next
    for _ in range(FARTHEST):
        if inst is last:
            return True
        if inst is None or _may_touch_flags(inst):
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
