"""The bytes of one run."""

from __future__ import annotations

from pyllc.check.validate.addresses import Addresses
from pyllc.check.validate.inputs import STACK_ERA, Inputs
from pyllc.mir.numbers import Number


class RunMemory:
    """A byte is what the run last stored there, or else what the inputs have. A call forgets all but the stack."""

    def __init__(self, addresses: Addresses, inputs: Inputs) -> None:
        self.stack = addresses.stack
        self.inputs = inputs
        self.era = 0
        self.stored: dict[int, Number] = {}  # In this era.
        self.lasting: dict[int, Number] = {}  # The stack as earlier eras left it, and read-only data.

    def next_era(self) -> None:
        self.lasting.update({address: byte for address, byte in self.stored.items() if address in self.stack})
        self.stored = {}
        self.era += 1

    def era_of(self, address: int) -> int:
        return STACK_ERA if address in self.stack else self.era

    def given(self, address: int) -> dict[int, int]:
        """The bytes of the inputs that hold around this address now."""
        return self.inputs.memory.setdefault(self.era_of(address), {})

    def has(self, address: int) -> bool:
        return address in self.stored or address in self.lasting or address in self.given(address)

    def original(self, address: int) -> int:
        """A byte that the first run never read is noise, the same for all runs."""
        byte = self.given(address).get(address)
        return hash((address, self.era_of(address))) >> 20 & 0xFF if byte is None else byte

    def load(self, address: int, size: int) -> Number:
        value: Number = 0
        for at in range(address + size - 1, address - 1, -1):
            byte = self.stored.get(at)
            if byte is None:
                byte = self.lasting.get(at)
            value = value << 8 | (self.original(at) if byte is None else byte)
        return value

    def store(self, address: int, size: int, value: Number) -> None:
        for at in range(address, address + size):
            self.stored[at] = value & 0xFF
            value >>= 8
