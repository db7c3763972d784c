"""Types, values and constants."""

import struct
from random import Random
from typing import NamedTuple

FLOAT_NAMES = {16: "half", 32: "float", 64: "double"}
FLOATS = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 3.0, 127.5, 256.0, -32769.0, 2.0**31, 2.0**32, -(2.0**63), 2.0**127]
FLOATS += [2.0**-140, float("inf"), float("-inf"), float("nan")]


class Type(NamedTuple):
    """An integer or a float, or a vector of them if it has lanes."""

    bits: int
    lanes: int = 0
    is_float: bool = False

    def __str__(self) -> str:
        element = FLOAT_NAMES[self.bits] if self.is_float else f"i{self.bits}"
        return f"<{self.lanes} x {element}>" if self.lanes else element

    @property
    def element(self) -> "Type":
        return self._replace(lanes=0)

    @property
    def size(self) -> int:
        """The bytes that the lanes take, when each is rounded up to whole bytes."""
        return (self.bits + 7) // 8 * (self.lanes or 1)

    def integer(self, bits: int) -> "Type":
        """The integer type with as many lanes."""
        return Type(bits, self.lanes)

    def constant(self, number: int) -> "Value":
        """An integer constant, with `number` wrapped to the width in each lane."""
        text = str(signed(number, self.bits))
        return Value(self, f"splat ({self.element} {text})" if self.lanes else text)


class Value(NamedTuple):
    """A register or a constant. It prints with its type, as a first operand does."""

    type: Type
    name: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


I1, I8, I16, I32, I64 = (Type(bits) for bits in (1, 8, 16, 32, 64))
HALF, FLOAT, DOUBLE = (Type(bits, is_float=True) for bits in FLOAT_NAMES)
VECTORS = [Type(*shape) for shape in [(8, 2), (8, 4), (8, 8), (16, 2), (16, 3), (16, 4), (16, 8), (32, 2), (32, 3)]]
VECTORS += [Type(*shape) for shape in [(32, 4), (64, 2), (8, 16), (1, 4), (5, 2), (12, 4), (33, 2)]]


def signed(number: int, bits: int) -> int:
    half = 1 << bits - 1
    return (number + half) % (2 * half) - half


def scalar_type(random: Random) -> Type:
    """An integer of 1 to 129 bits. The widest are rare, as they cost the most to compile."""
    kinds = [[8, 16, 32, 32, 64], range(1, 32), range(33, 64), [65, 128, 129, random.randint(66, 127)]]
    return Type(random.choice(random.choices(kinds, [12, 6, 2, 1])[0]))


def edge_number(random: Random, bits: int) -> int:
    """A number that is likely to be small, or at the edge of a range, or a mask."""
    power, top = 1 << random.randrange(bits), 1 << bits - 1
    small = random.randrange(9)
    edges = [0, 1, -1, top, top - 1, power, power - 1, -power, power + 1, (power - 1) << small]
    return random.choice([*edges, small, small, -small, random.randrange(70), random.getrandbits(bits)])


def random_constant(random: Random, ty: Type) -> Value:
    if ty.lanes and (ty.is_float or random.random() < 0.4):
        return Value(ty, f"<{', '.join(str(random_constant(random, ty.element)) for _ in range(ty.lanes))}>")
    if ty == HALF:
        return Value(ty, f"0xH{random.randrange(0x7C00):04X}")
    if ty.is_float:
        return Value(ty, "0x" + struct.pack(">d", random.choice(FLOATS)).hex())
    return ty.constant(edge_number(random, ty.bits))
