"""What is legal, by the features."""

from __future__ import annotations

from typing import Final

from pyllc.ir import types
from pyllc.isel.legality import Legality
from pyllc.isel.legalize import atomics, libcalls
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.mir import generic as G
from pyllc.mir.analysis.knownbits import possible_bits, sign_bits
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import S32, S64, ones
from pyllc.targets.xtensa.isel import halves, unaligned

OPTIONAL: Final = {
    "mul32": [G.MUL],
    "mul32high": [G.UMULH, G.SMULH],
    "div32": [G.UDIV, G.SDIV, G.UREM, G.SREM],
    "minmax": [G.SMIN, G.SMAX, G.UMIN, G.UMAX],
    "nsa": [G.CTLZ],
    "threadptr": [G.TLS_ADDRESS],
    "fp": [G.FADD, G.FSUB, G.FMUL, G.FMA, G.FNEG, G.FABS, G.FCMP, G.FPTOSI, G.FPTOUI, G.SITOFP, G.UITOFP],
}
MOST_TERMS: Final = 4  # Shifts and adds for a product; more are longer than the call.


def _multiply(b: Legalizer, i: Instr) -> Reg | None:
    """A 32-bit product on a core without `mull`."""
    x, y, machine = i.reg(0), i.reg(1), b.machine
    if machine.has("mul16") and (possible_bits(x, machine) | possible_bits(y, machine)) < 1 << 16:
        return b.make(machine.isa["G_MUL16U"], S32, [x, y])
    if machine.has("mul16") and min(sign_bits(x, machine), sign_bits(y, machine)) > 16:
        return b.make(machine.isa["G_MUL16S"], S32, [x, y])
    if y.constant and y.value.bit_count() <= MOST_TERMS:
        return b.tree(G.ADD, [b.shl(x, n) for n in range(32) if y.value >> n & 1] or [y])
    return libcalls.call(b, i)


def _wide_multiply(b: Legalizer, i: Instr) -> Reg | None:
    """A 64-bit product on a core without `muluh`. By halves it is faster than the call, and much longer."""
    if b.fn.level and not b.fn.for_size and b.machine.has("mul32"):
        return b.default(i)
    return libcalls.call(b, i)


def _wide_shift(b: Legalizer, i: Instr) -> Reg | None:
    if b.fn.source.attributes.has("minsize") and not i.reg(1).constant:
        return libcalls.call(b, i)
    return b.default(i)


def _sync_call(b: Legalizer, i: Instr) -> Reg | None:
    """With `forced-atomics`, the program supplies `__sync` routines that take no lock."""
    if i.op is G.ATOMIC_CMPXCHG:
        name = "val_compare_and_swap"
    elif i.word(0) == "xchg":
        name = "lock_test_and_set"
    elif i.word(0) in atomics.FETCHES:
        name = f"fetch_and_{i.word(0)}"
    else:
        return atomics.swap_loop(b, i)
    size, (address, *values) = i.memory.size, i.regs()
    arguments = [address, *[b.and_(value, ones(8 * size)) for value in values]]
    parameters = [types.PTR] + [types.I32] * len(values)
    return b.calls.library(f"__sync_{name}_{size}", types.I32, parameters, arguments)[0]


def declare(features: frozenset[str]) -> Legality:
    rules = Legality([S32])
    rules.accesses(unaligned=False)
    rules.on(G.LOAD).custom_if(unaligned.load, lambda q: q.align == 1 and (q.first, q.size) in ((S32, 4), (S64, 8)))
    rules.on(G.ADD, G.SUB, G.AND, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR, G.FSHL, G.FSHR, G.ROTL, G.ROTR).legal(S32)
    rules.on(G.ABS, G.BSWAP, G.SEXT_INREG, G.ICMP, G.SELECT, G.GLOBAL_VALUE, G.BRJT, G.BRINDIRECT, G.FENCE).legal(S32)
    for feature, ops in OPTIONAL.items():
        if feature in features:
            rules.on(*ops).legal(S32)
    rules.on(G.MUL).custom(_multiply, S32)
    if "mul32high" not in features:
        rules.on(G.MUL).custom(_wide_multiply, S64)
    rules.on(G.SHL, G.LSHR, G.ASHR).custom(_wide_shift, S64)
    rules.on(G.ATOMIC_LOAD, G.ATOMIC_STORE).legal_if(lambda q: q.align >= q.size)
    if "s32c1i" in features:
        rules.on(G.ATOMIC_CMPXCHG).legal_if(lambda q: q.size == 4 <= q.align)
        rules.on(G.ATOMIC_CMPXCHG).custom_if(atomics.swap_in_word, lambda q: q.first is S32 and q.align >= q.size)
        rules.on(G.ATOMICRMW).custom_if(atomics.swap_loop, lambda q: q.size <= min(q.align, 4))
    elif "forced-atomics" in features:
        rules.on(G.ATOMIC_CMPXCHG, G.ATOMICRMW).custom_if(_sync_call, lambda q: q.first is S32 and q.align >= q.size)
    rules.on(G.FP16_TO_FP).custom_if(halves.widen, lambda q: True)
    rules.on(G.FP_TO_FP16).custom_if(halves.narrow, lambda q: True)
    return rules
