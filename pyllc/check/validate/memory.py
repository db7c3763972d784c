"""The bytes of one run."""

from __future__ import annotations

from pyllc.check.validate.inputs import STACK_ERA, Inputs
from pyllc.check.validate.program import Program
from pyllc.mir.numbers import Number


class RunMemory:
    """A byte is what the run last stored there, or else what the inputs have. A call forgets all but the stack."""

    def __init__(self, program: Program, inputs: Inputs) -> None:
        self.stack = program.addresses.stack
        self.read_only = program.read_only
        self.inputs = inputs
        self.era = 0
        self.stored: dict[int, Number] = {}  # In this era.
        self.lasting: dict[int, Number] = {}  # The stack as earlier eras left it.

    def next_era(self) -> None:
        self.lasting.update({address: byte for address, byte in self.stored.items() if address in self.stack})
        self.stored = {}
        self.era += 1

    def era_of(self, address: int) -> int:
        return STACK_ERA if address in self.stack else self.era

    def given(self, address: int) -> dict[int, int]:
        """The bytes of the inputs that hold around this address now."""
        return self.inputs.memory.setdefault(self.era_of(address), {})

    def missing(self, start: int, size: int) -> list[int]:
        """The addresses of the bytes that have no value yet."""
        known = [self.stored, self.lasting, self.given(start), self.read_only]
        found = list(range(start, start + size))
        for bytes_at in known:
            found = [at for at in found if at not in bytes_at]
        return found

    def original(self, address: int) -> int:
        """A byte that the first run never read is noise, the same for all runs."""
        byte = self.given(address).get(address, self.read_only.get(address))
        return hash((address, self.era_of(address))) >> 20 & 0xFF if byte is None else byte

    def load(self, address: int, size: int) -> Number:
        value: Number = 0
        stored, given = self.stored, self.given(address)
        for at in range(address + size - 1, address - 1, -1):
            byte = stored.get(at)
            if byte is None:
                byte = self.lasting.get(at, given.get(at))
            value = value << 8 | (self.original(at) if byte is None else byte)
        return value

    def store(self, address: int, size: int, value: Number) -> None:
        for at in range(address, address + size):
            self.stored[at] = value & 0xFF
            value >>= 8
