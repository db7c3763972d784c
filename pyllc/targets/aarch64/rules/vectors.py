"""Helpers for the operands of vector instructions: halves, single lanes, and lanes that were widened."""

from __future__ import annotations

from pyllc.mir import generic as G
from pyllc.mir.analysis.knownbits import possible_bits, sign_bits
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.machine import Machine
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import vector
from pyllc.targets.aarch64.registers import FPR


def upper_half(x: Reg) -> tuple[Reg] | None:
    """The vector whose upper half this is."""
    while (cast := x.made_by(G.BITCAST)) is not None:
        x = cast.reg(0)
    half = x.made_by(G.EXTRACT_SUBVECTOR)
    if half is None or half.imm(1) != x.ty.lanes:
        return None
    return (half.reg(0),)


def itself(x: Reg) -> tuple[Reg]:
    """Matches anything. A template has it in the place of `upper_half`, for the instruction that takes a half as is."""
    return (x,)


def repeated_lane(x: Reg) -> tuple[Reg, int] | None:
    """The vector register, of any size, and the lane of it that fills this vector."""
    inst = x.inst
    if inst is None:
        return None
    if inst.op.name == "G_DUPLANE":
        return inst.reg(0), inst.imm(1)
    if inst.op.name == "G_DUP" and inst.reg(0).bank is FPR:
        return inst.reg(0), 0
    return None


def as_whole(b: Builder, x: Reg) -> Reg:
    """A vector in 128 bits, with anything in the rest."""
    return x if x.ty.bits == 128 else b.join(x.ty.with_lanes(2 * x.ty.lanes), [x, b.undef(x.ty)])


def fits_half_lanes(x: Reg, extend: Opcode, machine: Machine) -> bool:
    """Whether each lane is known to be its own lower half, extended by G_ZEXT or G_SEXT."""
    half = x.ty.lane_bits // 2
    if extend is G.ZEXT:
        return possible_bits(x, machine) >> half == 0
    return sign_bits(x, machine) > half


def is_extended(x: Reg, extend: Opcode, machine: Machine) -> bool:
    """Whether each lane is its lower half, extended by G_ZEXT or G_SEXT, and `narrowed` costs nothing."""
    splat = _splat_of(x)
    if splat is not None:
        source, half = splat.reg(0), x.ty.lane_bits // 2
        if extend is G.ZEXT:
            return possible_bits(source, machine) & x.ty.mask < 1 << half
        return sign_bits(source, machine) > source.ty.lane_bits - half
    if x.made_by(extend) is not None:
        return True
    return (x.constant or x.made_by(G.ZEXT) is not None) and fits_half_lanes(x, extend, machine)


def _splat_of(x: Reg) -> Instr | None:
    """What fills it with a scalar, or with a lane of another vector."""
    inst = x.inst
    return inst if inst is not None and inst.op.name in ("G_DUP", "G_DUPLANE") else None


def narrowed(b: Builder, x: Reg) -> Reg:
    """The lower half of each lane."""
    half, splat = x.ty.lane_bits // 2, _splat_of(x)
    if splat is None:
        return b.trunc(x, x.ty.with_lane_bits(half))
    args = list(splat.args)
    if len(args) > 1:  # The lower half of a lane is a lane of its own, in a vector with twice as many.
        source = splat.reg(0)
        args = [b.bitcast(source, vector(2 * source.ty.lanes, half)), 2 * splat.imm(1)]
    return b.make(splat.op, x.ty.with_lane_bits(half), args)


def is_splat(x: Reg) -> bool:
    return x.constant or _splat_of(x) is not None


def doubled(b: Builder, x: Reg) -> Reg:
    """A splat, with twice as many lanes."""
    ty, splat = x.ty.with_lanes(2 * x.ty.lanes), _splat_of(x)
    return b.const(ty, x.value) if splat is None else b.make(splat.op, ty, list(splat.args))


def dies_at(x: Reg, user: Instr) -> bool:
    """Whether the user can overwrite it without a copy."""
    return x.uses == 1 and x.inst is not None and x.inst.block is user.block
