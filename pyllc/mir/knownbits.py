"""What is known of a generic value's bits, in every lane. Each question looks a fixed depth into the definitions.

A fact holds of the bits that the register really has, also where the IR's value is poison. So no fact comes from an
instruction's flags, and none from a result that docs/mir.md leaves open.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg, StackObject
from pyllc.mir.machine import Machine
from pyllc.mir.types import ones, signed

DEPTH: Final = 5
WIDEST_PHI_WEB: Final = 12


def _phi_inputs(phi: Instr) -> list[Reg] | None:
    """The values that enter a small web of phis."""
    web = [phi]
    inputs: list[Reg] = []
    for member in web:
        if len(member.args) > 2 * WIDEST_PHI_WEB or len(web) + len(inputs) > WIDEST_PHI_WEB or not member.args:
            return None
        for reg in member.regs():
            inner = reg.made_by(G.PHI)
            if inner is None:
                inputs.append(reg)
            elif inner not in web:
                web.append(inner)
    return inputs


def _really_shifts(shift: Instr, machine: Machine, depth: int) -> bool:
    """Whether its result is its operand shifted by some amount. In a vector, too large an amount gives anything."""
    return not shift.ty.vector or possible_bits(shift.reg(1), machine, depth) < shift.ty.lane_bits


def possible_bits(reg: Reg, machine: Machine, depth: int = DEPTH) -> int:
    """The bits that may be set."""
    if reg.constant:
        return reg.value
    i, everything = reg.inst, reg.ty.mask
    if i is None or depth <= 0:
        return everything
    op = i.op
    depth -= 1
    if op is G.ICMP or op is G.FCMP:
        return 1 if machine.true_value == 1 and not reg.ty.vector else everything
    if op is G.ZEXTLOAD:
        return ones(8 * i.memory.size)
    if op is G.AND:
        return possible_bits(i.reg(0), machine, depth) & possible_bits(i.reg(1), machine, depth)
    if op is G.OR or op is G.XOR or op is G.SELECT:
        first = possible_bits(i.reg(-1), machine, depth)
        return first if first == everything else first | possible_bits(i.reg(-2), machine, depth)
    if op is G.ZEXT or op is G.TRUNC or op is G.EXTRACT_SUBVECTOR or op is G.FREEZE:
        return possible_bits(i.reg(0), machine, depth) & everything
    if op is G.ASSERT_ZEXT:
        return ones(i.imm(1))
    if op is G.SHL or op is G.LSHR:
        source, amount = possible_bits(i.reg(0), machine, depth), i.reg(1)
        if amount.constant and amount.value < reg.ty.lane_bits:
            return source << amount.value & everything if op is G.SHL else source >> amount.value
        return ones(source.bit_length()) if op is G.LSHR and _really_shifts(i, machine, depth) else everything
    if op is G.ADD or op is G.MUL:
        b = possible_bits(i.reg(1), machine, depth)
        a = everything if b == everything and op is G.ADD else possible_bits(i.reg(0), machine, depth)
        most, lowest = (a + b, (a | b) & -(a | b)) if op is G.ADD else (a * b, (a & -a) * (b & -b))
        return ones(most.bit_length()) & -lowest & everything
    if op is G.UMIN or op is G.UMAX:
        a, b = possible_bits(i.reg(0), machine, depth), possible_bits(i.reg(1), machine, depth)
        return ones((min(a, b) if op is G.UMIN else max(a, b)).bit_length())
    if op is G.UDIV or op is G.UREM:
        return ones(possible_bits(i.reg(0 if op is G.UDIV else 1), machine, depth).bit_length())
    if op is G.CTLZ or op is G.CTTZ or op is G.CTPOP:
        return ones(reg.ty.lane_bits.bit_length())
    if op is G.FRAME_INDEX:
        slot = i.args[0]
        return everything & -slot.align if isinstance(slot, StackObject) and slot.kind != "fixed" else everything
    if op is G.PHI and depth > 1:
        found = 0
        for incoming in _phi_inputs(i) or [reg]:
            found |= everything if incoming is reg else possible_bits(incoming, machine, min(depth, 2))
            if found == everything:
                break
        return found
    return everything


def sign_bits(reg: Reg, machine: Machine, depth: int = DEPTH) -> int:
    """How many of the top bits are equal, at least."""
    i, bits = reg.inst, reg.ty.lane_bits
    if reg.constant:
        value = signed(reg.value, bits)
        return bits - max(value, ~value).bit_length()
    if i is None or depth <= 0:
        return 1
    op = i.op
    depth -= 1
    if (op is G.ICMP or op is G.FCMP) and (reg.ty.vector or machine.true_value < 0):
        return bits
    if op is G.SEXT_INREG or op is G.ASSERT_SEXT:
        return bits - i.imm(1) + 1
    if op is G.SEXTLOAD:
        return bits - 8 * i.memory.size + 1
    if op is G.CONCAT_VECTORS:
        return min([sign_bits(part, machine, depth) for part in i.regs()])
    if op is G.SEXT or op is G.TRUNC or op is G.EXTRACT_SUBVECTOR or op is G.FREEZE:
        return max(1, sign_bits(i.reg(0), machine, depth) + bits - i.reg(0).ty.lane_bits)
    if op is G.ASHR and _really_shifts(i, machine, depth):
        amount = i.reg(1)
        least = amount.value if amount.constant and amount.value < bits else 0
        return min(bits, sign_bits(i.reg(0), machine, depth) + least)
    found = 1
    if op is G.AND or op is G.OR or op is G.XOR or op is G.SELECT or op is G.SMIN or op is G.SMAX:
        found = min(sign_bits(i.reg(-2), machine, depth), sign_bits(i.reg(-1), machine, depth))
    elif op is G.ADD or op is G.SUB:
        found = min(sign_bits(i.reg(0), machine, depth), sign_bits(i.reg(1), machine, depth)) - 1
    elif op is G.PHI and depth > 1:
        found = min([sign_bits(incoming, machine, 1) for incoming in _phi_inputs(i) or []] or [1])
    return max(1, found, bits - possible_bits(reg, machine, min(depth + 1, 3)).bit_length())
