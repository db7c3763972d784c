"""What the `means` lines of R600's instructions share.

An access is in the address space of its instruction's `mem`. Reciprocals and square roots are taken to be exact, as
the simulator has them; a GPU's may be off in the last bit.
"""

from __future__ import annotations

from typing import Final

from pyllc.check.meaning.floats import compare_floats, is_nan, rank, to_integer
from pyllc.check.meaning.generic import UPDATES
from pyllc.check.meaning.world import World
from pyllc.ir.floats import SINGLE
from pyllc.mir.arithmetic import compare
from pyllc.mir.code import Instr
from pyllc.mir.numbers import Number, as_signed, choose
from pyllc.mir.predicates import INVERSE
from pyllc.targets.r600.memories import ARRAYS, CODE_BUFFER, CODE_OR_GLOBAL, CODE_TAG, LDS, STRIPES

# For the prover. `check/prove/rewrites/legalizer.py` explains the last three.
FLUSHES_DENORMALS: Final = True
DISTINCT_CPUS: Final = ("redwood", "cayman")
WIDEST_DIVISION: Final = 32
ADDRESS_SPACES: Final = (1, 3)
SIGN: Final = SINGLE.sign
ONE: Final = SINGLE.power_of_two(0)


def bit_field(word: Number, offset: Number, width: Number) -> Number:
    """Of a signed word, the bits above the top are copies of the sign."""
    return word >> (offset & 31) & (1 << (width & 31)) - 1


def signed_bit_field(word: Number, offset: Number, width: Number) -> Number:
    field, sign = bit_field(as_signed(word, 32), offset, width), 1 << (width & 31) >> 1
    return (field ^ sign) - sign


def constant(w: World, value: Number) -> Number:
    """A word such as `KC0[2].Y` names a part of the kernel's arguments."""
    return w.function(value, 32) if isinstance(value, str) else value


def source(i: Instr, index: int, value: Number) -> Number:
    """A source after its modifiers, which are words among the operands."""
    modifiers = i.args[len(i.op.uses) :]
    if f"abs{index}" in modifiers:
        value = value & ~SIGN
    return value ^ SIGN if f"neg{index}" in modifiers else value


def flushed(x: Number) -> Number:
    """A denormal becomes the zero of its sign."""
    return choose(x & SINGLE.infinity, x, x & SIGN)


def float_sources(i: Instr, *values: Number) -> list[Number]:
    return [flushed(source(i, index, value)) for index, value in enumerate(values)]


def rounded(w: World, name: str, *args: Number) -> Number:
    """An operation of IEEE 754, with its result flushed."""
    return flushed(w.ieee(name, 32, *args))


def multiply_add(w: World, a: Number, b: Number, c: Number) -> Number:
    """It rounds twice."""
    return rounded(w, "add", rounded(w, "mul", a, b), c)


def fraction(w: World, a: Number) -> Number:
    return rounded(w, "sub", a, rounded(w, "floor", a))


def first_if(predicate: str, a: Number, b: Number) -> Number:
    """The first of two floats if the predicate holds, or if the second is a NaN."""
    return choose(compare_floats(predicate, 32, a, b) | is_nan(32, b), a, b)


def whole_number(w: World, a: Number) -> Number:
    """A float as an integer, yet to be clamped. The GPU's rounding is in doubt, so a fraction goes either way."""
    fraction_bits = SINGLE.bias + SINGLE.fraction_bits - ((a & ~SIGN) >> SINGLE.fraction_bits)
    below_one = fraction_bits > SINGLE.fraction_bits
    cut = choose(below_one, 31, choose(fraction_bits < 0, 0, fraction_bits)) & 31
    away = w.unspecified_if(a & (1 << cut) - 1 != 0, 0, 1)
    return to_integer(32, a, 32) + choose(rank(32, a) < 0, -away, away)


def holds(predicate: str, a: Number, b: Number) -> Number:
    """A branch's predicate: one on integers, or else `oeq` or `une`."""
    if predicate in INVERSE:
        return compare(predicate, 32, a, b)
    return compare_floats(predicate, 32, flushed(a), flushed(b))


def fetch(w: World, i: Instr, address: Number, buffer: int, size: int) -> Number:
    """Where an address may be in either of two buffers, that in the code has lost its tag."""
    if i.memory.space == CODE_OR_GLOBAL and buffer == CODE_BUFFER:
        address = address | CODE_TAG
    return w.load(address, size)


def element(i: Instr, array: int, index: Number) -> Number:
    """The address of a word of a private array, or of one of the stripes that follow a long array."""
    whole = i.memory.space - ARRAYS
    if array != whole:
        index = index * STRIPES + array - (whole + 1)
    return index << 2


def in_lds(w: World, i: Instr, address: Number) -> Number:
    """The address of an access that only LDS has."""
    w.expect(i.memory.space == LDS)
    return address


def in_global(w: World, i: Instr, index: Number) -> Number:
    """The address of the word that an atomic of global memory updates."""
    w.expect(i.memory.space != LDS)
    return index << 2


def update(w: World, name: str, address: Number, operand: Number) -> Number:
    """Does what the `atomicrmw` of this name does, and gives the old word."""
    old = w.load(address, 4)
    w.store(address, 4, UPDATES[name](32, old, operand))
    return old
