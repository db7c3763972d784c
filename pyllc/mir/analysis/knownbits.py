"""What is known of a generic value's bits, in every lane. Each question looks a fixed depth into the definitions.

A fact holds of the bits that the register really has, also where the IR's value is poison. So no fact comes from an
instruction's flags, and none from a result that docs/mir.md leaves open.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.machine import Machine
from pyllc.mir.operands import StackObject
from pyllc.mir.types import ones, signed

DEPTH: Final = 5  # Definitions looked through. Each question is asked anew, so its cost must be bounded.
PHI_DEPTH: Final = 2  # The same behind a phi, where the ways multiply.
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
    if op is G.FRAME_INDEX:
        slot = i.args[0]
        return everything & -slot.align if isinstance(slot, StackObject) and slot.kind != "fixed" else everything
    if op is G.PHI and depth > 1:
        return _bits_of_phi(i, machine, depth)
    return _bits_of_arithmetic(i, machine, depth) if op.lanewise else everything


def _bits_of_phi(phi: Instr, machine: Machine, depth: int) -> int:
    everything, inputs, found = phi.ty.mask, _phi_inputs(phi), 0
    if not inputs:
        return everything
    for incoming in inputs:
        found |= possible_bits(incoming, machine, min(depth, PHI_DEPTH))
        if found == everything:
            break
    return found


def _bits_of_arithmetic(i: Instr, machine: Machine, depth: int) -> int:
    """Mostly from bounds: an operand is at most its possible bits, read as a number."""
    op, everything = i.op, i.ty.mask
    if op is G.SHL or op is G.LSHR:
        source = possible_bits(i.reg(0), machine, depth)
        amount = i.reg(1)
        if amount.constant and amount.value < i.ty.lane_bits:
            return source << amount.value & everything if op is G.SHL else source >> amount.value
        return _up_to(source) if op is G.LSHR and _really_shifts(i, machine, depth) else everything
    if op is G.ADD:
        b = possible_bits(i.reg(1), machine, depth)
        a = everything if b == everything else possible_bits(i.reg(0), machine, depth)
        return _up_to(a + b) & -_lowest_bit(a | b) & everything
    if op is G.MUL:
        a = possible_bits(i.reg(0), machine, depth)
        b = possible_bits(i.reg(1), machine, depth)
        return _up_to(a * b) & -(_lowest_bit(a) * _lowest_bit(b)) & everything
    if op is G.UMIN or op is G.UMAX:
        a = possible_bits(i.reg(0), machine, depth)
        b = possible_bits(i.reg(1), machine, depth)
        return _up_to(min(a, b) if op is G.UMIN else max(a, b))
    if op is G.UDIV or op is G.UREM:
        return _up_to(possible_bits(i.reg(0 if op is G.UDIV else 1), machine, depth))
    if op is G.CTLZ or op is G.CTTZ or op is G.CTPOP:
        return _up_to(i.ty.lane_bits)
    return everything


def _up_to(largest: int) -> int:
    """The bits that may be set in a number from 0 to `largest`."""
    return ones(largest.bit_length())


def _lowest_bit(bits: int) -> int:
    return bits & -bits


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
    leading_zeros = bits - possible_bits(reg, machine, min(depth + 1, PHI_DEPTH + 1)).bit_length()
    return max(1, leading_zeros, _shared_sign_bits(i, machine, depth))


def _shared_sign_bits(i: Instr, machine: Machine, depth: int) -> int:
    """For an operation whose result has as many as the poorest of its operands, or one fewer after a carry."""
    op = i.op
    if op is G.AND or op is G.OR or op is G.XOR or op is G.SELECT or op is G.SMIN or op is G.SMAX:
        return min(sign_bits(i.reg(-2), machine, depth), sign_bits(i.reg(-1), machine, depth))
    if op is G.ADD or op is G.SUB:
        return min(sign_bits(i.reg(0), machine, depth), sign_bits(i.reg(1), machine, depth)) - 1
    inputs = _phi_inputs(i) if op is G.PHI and depth > 1 else None
    return min([sign_bits(incoming, machine, 1) for incoming in inputs]) if inputs else 1
