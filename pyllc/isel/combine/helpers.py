"""The helpers of the shared combines, which `helpers.rules` declares. Targets' rules can use them too."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.analysis.addresses import is_sum
from pyllc.mir.analysis.knownbits import possible_bits, sign_bits
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import Symbol
from pyllc.mir.types import LLT, signed

LARGEST_SYMBOL_OFFSET: Final = 1 << 20  # That every object format's relocations hold.
SMALL_OFFSET: Final = 255  # That every target's loads and stores hold.
MOST_ADDRESSES: Final = 4  # Each gets an addition of its own, so a sum with more users is left alone.


def splat(b: Builder, ty: LLT, lane: Reg) -> Reg:
    return b.join(ty, [lane] * ty.lanes)


def offset_stays_inside(symbol: Symbol, offset: int, fn: Function) -> bool:
    """Whether an address stays within its own local variable, so that the linker can reach it as well."""
    target = symbol.target
    total = symbol.offset + signed(offset, fn.word.bits)
    if target is None or target.kind not in ("global", "constant") or not target.defined:
        return False
    if fn.machine.pic and not target.local:
        return False
    return 0 <= total <= min(fn.module.layout.size(target.type), LARGEST_SYMBOL_OFFSET)


def is_boolean(x: Reg, fn: Function) -> bool:
    """Whether it is 0 or the machine's true value."""
    if x.ty.vector or fn.machine.true_value < 0:
        return sign_bits(x, fn.machine) == x.ty.lane_bits
    return possible_bits(x, fn.machine) <= 1


def true_in(ty: LLT, fn: Function) -> int:
    """The value of true in a lane of this type."""
    return ty.mask if ty.vector else fn.machine.true_value & ty.mask


def reload(b: Builder, load: Reg, name: str, ty: LLT) -> Reg:
    """Repeats a load by another opcode and in another type, in the first one's place."""
    inst = load.inst
    assert inst is not None
    b.at(inst)
    return b.make(G.BY_NAME[name], ty, [inst.args[0]], inst.mem)


def narrow_load(x: Reg) -> tuple[int] | None:
    """The bits of an extending load that nothing else reads."""
    load = x.made_by(G.ZEXTLOAD) or x.made_by(G.SEXTLOAD)
    if load is None or x.uses != 1 or not load.memory.simple:
        return None
    return (8 * load.memory.size,)


def plus_constant(x: Reg) -> tuple[Reg, int] | None:
    """A sum with a small constant, which only addresses use."""
    inst = x.inst
    if inst is None or not is_sum(inst) or x.uses > MOST_ADDRESSES:
        return None
    if not inst.reg(1).constant or inst.reg(1).value > SMALL_OFFSET:
        return None
    addresses = all([user.op is G.PTR_ADD or user.op is G.SHL for user in x.users()])
    return (inst.reg(0), inst.reg(1).value) if addresses else None
