"""Atomic operations that a target lacks: loops around compare-and-swap, and the `__atomic` library."""

from __future__ import annotations

from typing import Final

from pyllc.ir import types
from pyllc.isel.legalize.expander import Expander
from pyllc.isel.plans import WIDEN
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.memory import Memory
from pyllc.mir.types import S32, ones, scalar
from pyllc.support.errors import unsupported

C_ORDERINGS: Final = {"unordered": 0, "monotonic": 0, "acquire": 2, "release": 3, "acq_rel": 4, "seq_cst": 5}
ON_FAILURE: Final = {"release": "monotonic", "acq_rel": "acquire"}
FETCHES: Final = ("add", "sub", "and", "or", "xor", "nand")
UPDATES: Final = {
    "add": G.ADD, "sub": G.SUB, "and": G.AND, "or": G.OR, "xor": G.XOR, "max": G.SMAX, "min": G.SMIN, "umax": G.UMAX,
    "umin": G.UMIN, "usub_sat": G.USUBSAT, "fadd": G.FADD, "fsub": G.FSUB, "fmax": G.FMAXNUM, "fmin": G.FMINNUM,
    "fmaximum": G.FMAXIMUM, "fminimum": G.FMINIMUM,
}  # fmt: skip


def updated(b: Expander, operation: str, old: Reg, operand: Reg) -> Reg:
    """The value that an atomicrmw stores."""
    if operation in UPDATES:
        return b.binary(UPDATES[operation], old, operand)
    if operation == "nand":
        return b.not_(b.and_(old, operand))
    if operation == "uinc_wrap":
        return b.select(b.icmp("ult", old, operand), b.add(old, 1), 0)
    if operation == "udec_wrap":
        return b.select(b.icmp("uge", b.sub(old, 1), operand), operand, b.sub(old, 1))
    if operation == "usub_cond":
        return b.select(b.icmp("uge", old, operand), b.sub(old, operand), old)
    if operation != "xchg":
        raise unsupported(f"atomicrmw {operation}")
    return operand


def swap_loop(b: Expander, i: Instr) -> Reg:
    """Does a G_ATOMICRMW by a loop: compute from the value last seen, and swap until that was still the value."""
    address, mem = i.reg(1), i.memory
    ty = scalar(8 * mem.size)
    operand = b.trunc(i.reg(2), ty)
    guess = b.load(ty, address, Memory(mem.size, mem.align, mem.space, True))
    start, after, loop = b.block, b.split(), b.fn.new_block()
    b.jump(loop)
    b.at_end(loop)
    phi = b.phi(ty, [guess, start])
    expected = phi.dest.current()
    old = b.make(G.ATOMIC_CMPXCHG, ty, [address, expected, updated(b, i.word(0), expected, operand)], mem)
    phi.add_arg(old)
    phi.add_arg(b.block)
    b.branch(b.icmp("ne", old, expected), loop, after)
    b.resume(after)
    return b.anyext(old, i.ty)


def swap_in_word(b: Expander, i: Instr) -> Reg:
    """Does a narrow G_ATOMIC_CMPXCHG on the word around it. It tries again while only the neighbours differ."""
    mem = i.memory
    ty = i.ty
    whole = i.ty.bits // 8
    at = b.to_int(i.reg(0))
    address = b.zext(b.and_(at, -whole), i.reg(0).ty)
    shift = b.shl(b.and_(b.zext(at, ty), whole - 1), 3)
    expected, new = [b.shl(b.and_(i.reg(n), ones(8 * mem.size)), shift) for n in (1, 2)]
    others = b.not_(b.shl(b.const(ty, ones(8 * mem.size)), shift))
    guess = b.and_(b.load(ty, address, Memory(whole, whole, mem.space, True)), others)
    start, after, loop = b.block, b.split(), b.fn.new_block()
    b.jump(loop)
    b.at_end(loop)
    phi = b.phi(ty, [guess, start])
    around, wide = phi.dest.current(), Memory(whole, whole, mem.space, mem.volatile, mem.ordering)
    old = b.make(G.ATOMIC_CMPXCHG, ty, [address, b.or_(around, expected), b.or_(around, new)], wide)
    seen = b.and_(old, others)
    phi.add_arg(seen)
    phi.add_arg(b.block)
    b.branch(b.icmp("ne", seen, around), loop, after)
    b.resume(after)
    return b.lshr(old, shift)


def expand(b: Expander, i: Instr) -> Reg | None:
    """Widens a narrow access, or else calls the library.

    A narrow operand is extended as the operation reads it; the upper bits of a narrow result are undefined.
    """
    ty = i.ty if i.defs else i.reg(0).ty
    plan = b.plans.of(ty)
    if ty.vector:
        raise unsupported("an atomic access to a vector")
    if plan.kind != WIDEN:
        return library(b, i)
    extend = G.SEXT if i.args[0] in ("min", "max") else G.ZEXT
    args = [b.widened(arg, extend, plan.part) if isinstance(arg, Reg) and arg.ty is ty else arg for arg in i.args]
    if i.defs:
        return b.trunc(b.again(i, plan.part, args), ty)
    b.emit(i.op, [], args, i.mem)
    return None


def library(b: Expander, i: Instr) -> Reg | None:
    """Calls `__atomic_load_4` or one of its kin."""
    mem = i.memory
    if mem.align < mem.size or mem.size > 16:
        raise unsupported(f"an atomic access of {mem.size} bytes with an alignment of {mem.align}")
    ty = scalar(8 * mem.size)
    integer = types.integer(8 * mem.size)
    order = b.const(S32, C_ORDERINGS[mem.ordering])
    if i.op is G.ATOMIC_LOAD:
        loaded = b.calls.library(f"__atomic_load_{mem.size}", integer, [types.PTR, types.I32], [i.reg(0), order])
        return b.anyext(loaded[0], i.ty)
    parameters = [types.PTR, integer, types.I32]
    if i.op is G.ATOMIC_STORE:
        b.calls.library(f"__atomic_store_{mem.size}", types.VOID, parameters, [i.reg(1), b.trunc(i.reg(0), ty), order])
        return None
    if i.op is G.ATOMIC_CMPXCHG:
        seen = b.frame_address(b.fn.new_stack_object("local", mem.size, mem.size))
        plain = Memory(mem.size, mem.size)
        b.store(b.trunc(i.reg(1), ty), seen, plain)
        failure = b.const(S32, C_ORDERINGS[ON_FAILURE.get(mem.ordering, mem.ordering)])
        arguments = [i.reg(0), seen, b.trunc(i.reg(2), ty), order, failure]
        b.calls.library(
            f"__atomic_compare_exchange_{mem.size}", types.VOID, [types.PTR, *parameters, types.I32], arguments
        )
        return b.anyext(b.load(ty, seen, plain), i.ty)
    if i.word(0) != "xchg" and i.word(0) not in FETCHES:
        return swap_loop(b, i)
    name = "exchange" if i.word(0) == "xchg" else f"fetch_{i.word(0)}"
    arguments = [i.reg(1), b.trunc(i.reg(2), ty), order]
    return b.anyext(b.calls.library(f"__atomic_{name}_{mem.size}", integer, parameters, arguments)[0], i.ty)
