"""What a function is given: its arguments, the contents of memory, and the results of its calls.

The first run chooses each value when it needs it, to suit its use. Later runs get the same ones.
"""

from __future__ import annotations

from random import Random
from typing import Final

from pyllc.check.meaning import ieee
from pyllc.check.meaning.generic import bits_of
from pyllc.check.validate.addresses import HEAP, Addresses
from pyllc.ir.floats import IEEE_FORMATS
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.numbers import as_signed, join
from pyllc.mir.types import ones

HEAP_OBJECT: Final = 0x10000  # The distance between pointers that do not alias.
NULL_ODDS: Final = 0.1
ALIAS_ODDS: Final = 0.1
STACK_ERA: Final = -1  # Calls leave the stack as it is.


class Inputs:
    """An era ends at each call, which may leave anything in memory. `memory` has each era's bytes, by address."""

    def __init__(self) -> None:
        self.registers: dict[Reg, int] = {}
        self.results: dict[tuple[int, int], int] = {}  # By the number of the call, and of its result.
        self.memory: dict[int, dict[int, int]] = {}
        self.loads: list[tuple[int, int, int]] = []  # The era, the address and the value of each one chosen.

    def describe(self, addresses: Addresses, last_era: int, most: int = 12) -> list[str]:
        lines = [f"{reg!r} = {value:#x}" for reg, value in self.registers.items()]
        rest = [
            f"result {number + 1} of call {call} = {value:#x}"
            for (call, number), value in self.results.items()
            if call <= last_era
        ]
        for era, address, value in self.loads:
            if era <= last_era:
                after = f" after call {era}" if era > 0 else ""
                rest.append(f"memory at {addresses.describe(address)}{after} = {value:#x}")
        return lines + rest[:most] + ([f"and {len(rest) - most} more"] if len(rest) > most else [])


class Chooser:
    """Seeded values for one function: mostly small ones, so that its loops end, and those that it compares with."""

    def __init__(self, fn: Function, addresses: Addresses) -> None:
        self.addresses = addresses
        self.random = Random(0)
        self.small_odds = 0.5
        self.pointers = 0
        self.compared = _compared_constants(fn)
        self.promises = _promises(fn)

    def restart(self, seed: int) -> None:
        self.random.seed(seed)
        self.small_odds = self.random.choice([0.2, 0.6, 0.9])
        self.pointers = 0

    def value(self, reg: Reg) -> int:
        """One for the register that takes it."""
        ty, users = reg.ty, [] if reg.physical else reg.users()
        if ty.is_pointer or any(user.op is G.INTTOPTR for user in users):
            return self._pointer() & ones(bits_of(reg))
        if ty.bits != bits_of(reg):
            return self._integer(bits_of(reg))
        if ty.lane_bits in IEEE_FORMATS and any(user.op.arguments[-1:].isupper() for user in users):
            return int(join([self._float(ty.lane_bits) for _ in range(ty.lanes)], ty.lane_bits))
        value: int = join([self._integer(ty.lane_bits) for _ in range(ty.lanes)], ty.lane_bits)
        for user in users:
            if user in self.promises:
                value = (
                    as_signed(value, user.imm(1)) & ty.mask if user.op is G.ASSERT_SEXT else value & ones(user.imm(1))
                )
        return value

    def _pointer(self) -> int:
        draw = self.random.random()
        if draw < NULL_ODDS:
            return 0
        self.pointers += 1
        number = self.random.randrange(self.pointers) if draw < NULL_ODDS + ALIAS_ODDS else self.pointers
        return self.addresses.base + HEAP + number * HEAP_OBJECT

    def _integer(self, bits: int) -> int:
        random = self.random
        if random.random() < self.small_odds:
            return random.choice([0, 0, 0, 1, 1, 2, 3, 4, 7]) & ones(bits)
        near = random.choice([-1, 0, 0, 1])
        kinds = [
            random.choice(self.compared) + near,
            random.choice(self.compared) + near,
            random.choice([0, 1 << (bits - 1), 1 << random.randrange(bits)]) + near,
            random.getrandbits(8),
            random.getrandbits(bits),
        ]
        return random.choice(kinds) & ones(bits)

    def _float(self, bits: int) -> int:
        form, random = IEEE_FORMATS[bits], self.random
        if random.random() < 0.1:
            return random.choice([0, form.sign, 1, form.infinity, form.infinity | form.quiet, random.getrandbits(bits)])
        above, below = [ieee.compute("from_int", bits, (n,)) for n in (random.randint(-999, 999), random.randint(1, 9))]
        return ieee.compute("div", bits, (above, below))


def _compared_constants(fn: Function) -> list[int]:
    found = {0}
    for inst in fn.instrs():
        if inst.op is G.ICMP and inst.reg(2).constant:
            found.add(as_signed(inst.reg(2).value, inst.reg(2).ty.lane_bits))
    return sorted(found)


def _promises(fn: Function) -> set[Instr]:
    """The assertions that stand for `zeroext` and `signext` parameters, which callers must keep."""
    signature = fn.source.signature
    promised = []
    for ty, attributes in zip(signature.types, signature.attributes, strict=True):
        for word, op in (("zeroext", G.ASSERT_ZEXT), ("signext", G.ASSERT_SEXT)):
            if attributes.has(word):
                promised.append((op, ty.bits))
    found = set()
    for inst in fn.entry.instrs():
        if inst.op in (G.ASSERT_ZEXT, G.ASSERT_SEXT) and (inst.op, inst.imm(1)) in promised:
            promised.remove((inst.op, inst.imm(1)))
            found.add(inst)
    return found
