"""The registers of one run, virtual and physical."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.check.meaning.evaluate import reads_as_zero
from pyllc.check.meaning.generic import FLAG_BITS, bits_of
from pyllc.mir.code import Reg
from pyllc.mir.machine import Registers
from pyllc.mir.numbers import Number, join, split
from pyllc.mir.operands import Clobbers
from pyllc.mir.types import ones

UNIT_BITS: Final = 128  # No unit holds more.
MASKS: Final = [ones(8 * size or FLAG_BITS) for size in range(UNIT_BITS // 8 + 1)]  # By the size of a class.


class RegisterFile:
    """One that has not been written holds `anything`. Writing the low part of a unit clears the rest."""

    def __init__(self, registers: Registers, anything: Callable[[int], Number]) -> None:
        self.anything = anything
        self.virtual: dict[Reg, Number] = {}
        self.units: dict[int, Number] = {}
        self._flags: list[Reg] = []  # The virtual ones that have been written.
        self._flag_banks = [cls.bank for cls in registers.classes.values() if not cls.size]

    def _unit(self, number: int) -> Number:
        if number not in self.units:
            self.units[number] = self.anything(UNIT_BITS)
        return self.units[number]

    def read(self, reg: Reg) -> Number:
        if not reg.physical:
            value = self.virtual.get(reg)
            return self.anything(bits_of(reg)) if value is None else value
        cls = reg.regclass
        if cls.width == 1:
            return self._unit(cls.bank.first + reg.unit) & MASKS[cls.size]
        return join([self._unit(number) for number in reg.units], bits_of(reg) // cls.width)

    def write(self, reg: Reg, value: Number) -> None:
        cls = reg.cls
        if cls is None or not reg.physical:
            self.virtual[reg] = value
            if cls is not None and not cls.size:
                self._flags.append(reg)
        elif cls.width == 1:
            self.units[cls.bank.first + reg.unit] = value
        else:
            self.units.update(zip(reg.units, split(value, bits_of(reg) // cls.width, cls.width), strict=True))

    def move(self, dest: Reg, source: Reg) -> None:
        """A COPY between physical registers, as frame layout will expand it: to nothing, within one unit."""
        if dest.first_unit != source.first_unit:
            value = 0 if reads_as_zero(source) else self.read(source)
            self.write(dest, value & ones(bits_of(dest)))

    def clobber(self, clobbers: Clobbers, spared: set[int]) -> None:
        for number in sorted(self.units.keys() - spared):
            kept = 8 * clobbers.kept[number]
            if kept:
                self.units[number] = self.units[number] & ones(kept) | self.anything(UNIT_BITS) << kept & ones(
                    UNIT_BITS
                )
            else:
                del self.units[number]

    def lose_flags(self) -> None:
        """None lives across a call or inline assembly."""
        while self._flags:
            self.virtual.pop(self._flags.pop(), None)
        for bank in self._flag_banks:
            for number in range(bank.units):
                self.units.pop(bank.unit(number), None)
