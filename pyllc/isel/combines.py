"""What the guards and outputs of the generic combines call. Targets' rules can use these names too."""

from __future__ import annotations

import os
import sys
from types import ModuleType

import pyllc
from pyllc.isel.target import Lowering
from pyllc.mir import code, knownbits
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg, Symbol
from pyllc.mir.function import Function
from pyllc.mir.machine import Registers
from pyllc.mir.types import LLT, is_power_of_two, log2, ones, signed, trailing_zeros
from pyllc.rules.book import Book


def rule_book(
    registers: Registers, folder: str, files: list[str], helpers: list[ModuleType], later: dict[str, str] | None = None
) -> Book:
    """The files of the target in `folder`, then the generic combines. `later` is as in `Book`."""
    package = pyllc.__path__[0]
    paths = [os.path.join(package, "targets", folder, name) for name in files]
    paths.append(os.path.join(package, "isel", "combines.rules"))
    book = Book(registers, paths, [code, knownbits, sys.modules["pyllc.isel.combines"], *helpers])
    book.later = {root: os.path.join(package, "targets", folder, name) for root, name in (later or {}).items()}
    return book


def high_multiply_is_fast(target: Lowering, ty: LLT) -> bool:
    double = target.plans.leaf_types(ty.with_lane_bits(2 * ty.lane_bits))
    if target.is_fast(G.UMULH, target.plans.leaf_types(ty)[0]) and ty.lane_bits <= target.plans.word.bits:
        return True
    return len(double) == 1 and target.is_fast(G.MUL, double[0])


def divides_by_multiplying(target: Lowering, fn: Function, inst: Instr) -> bool:
    """Before the legalizer, only for the divisions that would not outlive it."""
    if fn.source.attributes.has("minsize") and target.is_fast(G.UDIV, inst.ty):
        return False
    return high_multiply_is_fast(target, inst.ty) and (fn.stage > 0 or not target.is_fast(inst.op, inst.ty))


def unsigned_quotient(b: Builder, x: Reg, divisor: int) -> Reg:
    """After Granlund and Montgomery: the least multiplier that is exact for every value that `x` can have."""
    bits = x.ty.lane_bits
    if divisor >> (bits - 1):
        return b.zext(b.icmp("uge", x, divisor), x.ty)
    largest = ones(knownbits.possible_bits(x, b.machine).bit_length())
    for shift in range(log2(divisor) + 2):
        factor = (1 << (bits + shift)) // divisor + 1
        if (factor * divisor - (1 << (bits + shift))) * largest < 1 << (bits + shift):
            break
    if not factor >> bits:
        return b.lshr(b.binary(G.UMULH, x, factor), shift)
    if divisor % 2 == 0:
        return unsigned_quotient(b, b.lshr(x, trailing_zeros(divisor)), divisor >> trailing_zeros(divisor))
    high = b.binary(G.UMULH, x, factor)
    return b.lshr(b.add(b.lshr(b.sub(x, high), 1), high), shift - 1)


def signed_quotient(b: Builder, x: Reg, divisor: int) -> Reg:
    bits, size = x.ty.lane_bits, abs(divisor)
    if is_power_of_two(size):
        bias = b.lshr(x, bits - 1) if size == 2 else b.lshr(b.sign_mask(x), bits - log2(size))
        quotient = b.ashr(b.add(x, bias), log2(size))
    else:
        for shift in range(log2(size) + 1):
            factor = (1 << (bits + shift)) // size + 1
            if factor * size - (1 << (bits + shift)) <= 2 << shift:
                break
        high = b.binary(G.SMULH, x, factor)
        quotient = b.add(b.ashr(b.add(high, x) if factor >> (bits - 1) else high, shift), b.lshr(x, bits - 1))
    return b.neg(quotient) if divisor < 0 else quotient


def exact_quotient(b: Builder, x: Reg, divisor: int) -> Reg:
    shift = trailing_zeros(divisor)
    return b.mul(b.ashr(x, shift), pow(divisor >> shift, -1, 1 << x.ty.lane_bits))


def splat(b: Builder, ty: LLT, lane: Reg) -> Reg:
    return b.join(ty, [lane] * ty.lanes)


def offset_stays_inside(symbol: Symbol, offset: int, fn: Function) -> bool:
    """Whether an address stays within its own local variable, so that the linker can reach it as well."""
    target, total = symbol.target, symbol.offset + signed(offset, fn.word.bits)
    if target is None or target.kind not in ("global", "constant") or not target.defined:
        return False
    return (target.local or not fn.machine.pic) and 0 <= total <= min(fn.module.layout.size(target.type), 1 << 20)


def is_boolean(x: Reg, fn: Function) -> bool:
    """Whether it is 0 or the machine's true value."""
    if x.ty.vector or fn.machine.true_value < 0:
        return knownbits.sign_bits(x, fn.machine) == x.ty.lane_bits
    return knownbits.possible_bits(x, fn.machine) <= 1


def true_in(ty: LLT, fn: Function) -> int:
    return ty.mask if ty.vector else fn.machine.true_value & ty.mask


def reload(b: Builder, load: Reg, name: str, ty: LLT) -> Reg:
    """The same access by another opcode and in another type, in the first one's place."""
    inst = load.inst
    assert inst is not None
    b.at(inst)
    return b.make(G.BY_NAME[name], ty, [inst.args[0]], inst.mem)


def narrow_load(x: Reg) -> tuple[int] | None:
    """The bits of an extending load that nothing else reads."""
    inst = x.inst
    if (
        inst is None
        or x.uses != 1
        or (inst.op is not G.ZEXTLOAD and inst.op is not G.SEXTLOAD)
        or not inst.memory.simple
    ):
        return None
    return (8 * inst.memory.size,)


def plus_constant(x: Reg) -> tuple[Reg, int] | None:
    """A sum with a small constant that only addresses use, or an `or` that is such a sum."""
    inst = x.inst
    if inst is None or not (inst.op is G.ADD or (inst.op is G.OR and inst.flags & code.DISJOINT)) or x.uses > 4:
        return None
    if not inst.reg(1).constant or inst.reg(1).value > 255:
        return None
    addresses = all([user.op is G.PTR_ADD or user.op is G.SHL for user in x.users()])
    return (inst.reg(0), inst.reg(1).value) if addresses else None
