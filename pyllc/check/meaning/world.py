"""All that an instruction can do besides arithmetic. The interpreter and the prover each have a subclass."""

from __future__ import annotations

from pyllc.check.meaning import ieee
from pyllc.check.meaning.floats import is_nan
from pyllc.ir.floats import IEEE_FORMATS
from pyllc.mir.code import Operand
from pyllc.mir.machine import Machine
from pyllc.mir.numbers import Number, choose, is_plain


class NoMeaning(Exception):
    """An instruction is opaque. The argument says which."""


class World:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine

    def anything(self, bits: int, likely: Number | None = None) -> Number:
        """Bits that are left open. `likely` is a value that machines often give: the prover tries it first."""
        raise NotImplementedError

    def undefined_if(self, condition: Number) -> None:
        """The program has undefined behaviour."""
        raise NotImplementedError

    def expect(self, condition: Number) -> None:
        """The compiler has claimed that this holds, as by a `G_ASSERT_ZEXT`."""
        raise NotImplementedError

    def address(self, operand: Operand) -> Number:
        """Of a symbol, a stack object, a pool entry or a block; or of a jump table, an array of blocks' addresses."""
        raise NotImplementedError

    def load(self, address: Number, size: int) -> Number:
        """Some bytes, the lowest first. The address wraps around, as a pointer does."""
        raise NotImplementedError

    def store(self, address: Number, size: int, value: Number) -> None:
        """Stores the low bytes of a value."""
        raise NotImplementedError

    def jump(self, address: Number, when: Number = True) -> None:
        raise NotImplementedError

    def repeat(self, count: Number, end: Number) -> None:
        """Starts a hardware loop: the code from here to the block at `end` runs `count` times."""
        raise NotImplementedError

    def trap(self) -> None:
        raise NotImplementedError

    def function(self, name: str, bits: int, *args: Number) -> Number:
        """The result of a function of which nothing is known, but that it depends on its arguments alone."""
        raise NotImplementedError

    def thread_pointer(self) -> Number:
        """A thread-local variable's offset is its address less this."""
        return self.function("thread_pointer", 32)

    def unspecified_if(self, condition: Number, value: Number, bits: int) -> Number:
        """The value, or anything if the condition holds."""
        if is_plain(condition) and not condition:
            return value
        return choose(condition, self.anything(bits), value)

    def extended(self, value: Number, have: int, want: int) -> Number:
        """A value of `have` bits, with anything above it up to `want`."""
        return value if want <= have else value | self.anything(want - have) << have

    def nan_if(self, condition: Number, value: Number, bits: int) -> Number:
        """The float, or any quiet NaN if the condition holds."""
        if is_plain(condition) and not condition:
            return value
        form = IEEE_FORMATS[bits]
        return choose(condition, self.anything(bits) | form.infinity | form.quiet, value)

    def ieee(self, name: str, bits: int, *args: Number) -> Number:
        """An operation of `ieee.compute`, whose result is a float of `bits` bits."""
        if all(is_plain(arg) for arg in args):
            result = ieee.compute(name, bits, args)
        else:
            result = self.function(name, bits, *args)
        return self.nan_if(is_nan(bits, result), result, bits)
