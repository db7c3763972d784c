"""Lanes: moving them, and integer arithmetic in them.

A style is an arrangement such as `4s`. Where only the size of a lane matters, `s` and `vs` will do.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial, reduce
from typing import Final

from pyllc.check.meaning.vocabulary import lanewise
from pyllc.check.meaning.world import World
from pyllc.mir.numbers import Number, choose, join, split
from pyllc.mir.types import LLT, ones
from pyllc.targets.aarch64.immediates import LANE_LETTERS
from pyllc.targets.aarch64.rules.meanings.integers import OPERATIONS, SHIFTS, low_bits, operate, with_field

LANE_BITS: Final = {letter: bits for bits, letter in LANE_LETTERS.items()}
LANE_BYTES: Final = {letter: bits // 8 for letter, bits in LANE_BITS.items()}
# By the mnemonic of an operation that gives wider lanes, without its sign: the one on those.
_LENGTHENED: Final = {"addl": "add", "subl": "sub", "mull": "mul", "abdl": "sabd"}
# Where a lane of the result comes from, among those of both operands. `half` is 0 for `zip1`, and 1 for `zip2`.
_PERMUTES: Final[dict[str, Callable[[int, int, int], int]]] = {
    "zip": lambda lane, count, half: half * count // 2 + lane // 2 + lane % 2 * count,
    "uzp": lambda lane, count, half: 2 * lane + half,
    "trn": lambda lane, count, half: lane - lane % 2 + half + lane % 2 * count,
}


@cache
def shape(style: str) -> tuple[int, int]:
    """The number of lanes, and the bits of each."""
    return int(style[:-1].removeprefix("v") or "1"), LANE_BITS[style[-1]]


def style_of(ty: LLT) -> str:
    return f"{ty.lanes}{LANE_LETTERS[ty.lane_bits]}"


def lanes_of(style: str, vector: Number) -> list[Number]:
    count, bits = shape(style)
    return split(vector, bits, count)


# Moving lanes.


def lane_at(style: str, vector: Number, number: Number) -> Number:
    _, bits = shape(style)
    return vector >> number * bits & ones(bits)


def with_lane(style: str, vector: Number, number: Number, value: Number) -> Number:
    _, bits = shape(style)
    return with_field(vector, number * bits, bits, value)


def below(w: World, number: Number, limit: int) -> Number:
    """The number of a lane or of a byte, which a generic pseudo is only ever given within its vector."""
    w.expect((number >= 0) & (number < limit))
    return number


def lane_of(w: World, ty: LLT, vector: Number, number: Number) -> Number:
    """For a generic pseudo."""
    return lane_at(style_of(ty), vector, below(w, number, ty.lanes))


def duplicate(style: str, value: Number) -> Number:
    count, bits = shape(style)
    return join([value] * count, bits)


def permute(name: str, style: str, a: Number, b: Number) -> Number:
    count, bits = shape(style)
    source, half, both = _PERMUTES[name[:-1]], int(name[-1]) - 1, lanes_of(style, a) + lanes_of(style, b)
    return join([both[source(lane, count, half)] for lane in range(count)], bits)


def reverse_lanes(group: int, style: str, vector: Number) -> Number:
    """Within each `group` bits."""
    count, bits = shape(style)
    lanes = lanes_of(style, vector)
    return join([lanes[lane ^ max(group // bits - 1, 0)] for lane in range(count)], bits)


def look_up(style: str, table: Number, registers: int, indexes: Number, otherwise: Number) -> Number:
    """The bytes of a table. An index beyond it gives that lane of `otherwise`."""

    def entry(index: Number, fallback: Number) -> Number:
        return choose(index < 16 * registers, table >> (index << 3) & 0xFF, fallback)

    count, bits = shape(style)
    return lanewise(entry, bits, count, indexes, otherwise)


# Arithmetic.


def each_lane(name: str, style: str, *vectors: Number) -> Number:
    count, bits = shape(style)
    return lanewise(partial(OPERATIONS[name], bits), bits, count, *vectors)


def shift_lanes(kind: str, style: str, vector: Number, amount: Number) -> Number:
    count, bits = shape(style)
    return lanewise(lambda lane: SHIFTS[kind](bits, lane, amount), bits, count, vector)


def widen(sign: str, style: str, vector: Number) -> Number:
    """A half, in lanes twice as wide. Of a whole register, it takes the upper half."""
    _, bits = shape(style)
    half = lanes_of(style, vector)[-64 // bits :]
    return join([low_bits(sign, lane, bits) for lane in half], 2 * bits)


def lengthened(sign: str, name: str, style: str, a: Number, b: Number) -> Number:
    """An operation such as `addl`, on halves that `widen` takes."""
    _, bits = shape(style)
    wide = f"{64 // bits}{LANE_LETTERS[2 * bits]}"
    return each_lane(_LENGTHENED[name], wide, widen(sign, style, a), widen(sign, style, b))


def narrow(style: str, vector: Number, amount: Number) -> Number:
    """The lower half of each lane, after a shift to the right."""
    _, bits = shape(style)
    return join([lane >> amount for lane in lanes_of(style, vector)], bits // 2)


def pair_sums(style: str, vector: Number) -> Number:
    """Of unsigned neighbours, in lanes twice as wide."""
    count, bits = shape(style)
    lanes = lanes_of(style, vector)
    return join([lanes[lane] + lanes[lane + 1] for lane in range(0, count, 2)], 2 * bits)


def across(name: str, style: str, vector: Number) -> Number:
    _, bits = shape(style)
    return reduce(partial(operate, name, bits), lanes_of(style, vector))
