"""A later run, on the inputs of a first one. It raises `Wrong` as soon as an effect differs."""

from __future__ import annotations

from random import Random
from typing import Final

from pyllc.check.meaning.generic import bits_of
from pyllc.check.meaning.partial import agrees
from pyllc.check.validate.effects import Effect, Finished, Wrong
from pyllc.check.validate.interpreter import Interpreter
from pyllc.check.validate.program import Program
from pyllc.check.validate.reference import Reference
from pyllc.mir.code import Reg
from pyllc.mir.flags import FRAME
from pyllc.mir.numbers import Number, split
from pyllc.mir.text.printer import instruction_text
from pyllc.mir.types import ones

# A run that takes this many times the first one's steps, and then this many more, counts as endless. The most that one
# instruction grows to is the loop of a wide division.
GROWTH: Final = 200
SPARE_STEPS: Final = 400_000


def _shown(value: Number) -> str:
    return f"{value:#x}" if isinstance(value, int) else repr(value)


class Rerun(Interpreter):
    """Open bits hold noise, so code that relies on them shows."""

    def __init__(self, program: Program, reference: Reference) -> None:
        self.noise = Random(0)
        super().__init__(program, reference.setting, reference.inputs, GROWTH * reference.cost + SPARE_STEPS)
        self.expected = reference.effects
        fn, registers, backend = self.fn, self.registers, self.setting.backend
        for reg, value in self.inputs.registers.items():
            registers.write(reg, self.extended(value, bits_of(reg), 2 * bits_of(reg)))
        registers.write(self.setting.stack_pointer, self.addresses.stack_pointer)
        self._preserved: dict[Reg, int] = {}
        if fn.stage.expanded:
            self._preserved = {reg: registers.read(reg) for reg in backend.preserved(fn)}
        else:
            for dest, source in backend.prologue_moves(fn):
                registers.move(dest, source)

    def check(self) -> None:
        try:
            self.run()
        except Finished:
            return

    def store(self, address: Number, size: int, value: Number) -> None:
        """What a prologue stores outside the stack, as on a shadow call stack, is the function's own too."""
        start = self._location(address, size)
        if self.inst.flags & FRAME and start not in self.addresses.stack:
            self.memory.lasting.update(enumerate(split(value, 8, size), start))
        else:
            self.memory.store(start, size, value)

    def anything(self, bits: int, likely: Number | None = None) -> Number:
        return self.noise.getrandbits(bits)

    def fault(self, what: str) -> Exception:
        return Wrong(what)

    def too_long(self) -> Exception:
        return Wrong(f"goes on for ever, where it should come to {self._name(self.expected[self.memory.era])}")

    def undefined_if(self, condition: Number) -> None:
        if condition:
            raise Wrong(f"has undefined behaviour, in `{instruction_text(self.inst, self.fn)}`")

    def expect(self, condition: Number) -> None:
        if not condition:
            raise Wrong(f"claims what does not hold, in `{instruction_text(self.inst, self.fn)}`")

    def result(self, number: int, reg: Reg) -> Number:
        return self.inputs.results.get((self.memory.era, number), 0) & ones(bits_of(reg))

    def _name(self, effect: Effect) -> str:
        if "call" not in effect.kind:
            return effect.kind if effect.kind == "inline assembly" else f"a {effect.kind}"
        callee = self.addresses.describe(effect.callee) if isinstance(effect.callee, int) else "an unknown address"
        return f"a {effect.kind} to {callee}"

    def effect(self, effect: Effect) -> None:
        expected = self.expected[self.memory.era]
        if effect.kind != expected.kind or not agrees(expected.callee, effect.callee):
            raise Wrong(f"comes to {self._name(effect)}, where it should come to {self._name(expected)}")
        difference = self._operand_difference(expected, effect) or self._memory_difference(expected)
        if difference:
            raise Wrong(f"comes to {self._name(expected)} with {difference}")
        if effect.kind == "return" or effect.kind == "tail call":
            for reg, value in self._preserved.items():
                if self.registers.read(reg) != value:
                    raise Wrong(f"comes to {self._name(expected)} without restoring {reg!r}")
        if expected is self.expected[-1]:
            raise Finished

    def _operand_difference(self, expected: Effect, effect: Effect) -> str:
        if len(effect.operands) < len(expected.operands):
            return "too few operands"
        for (_, wanted), (name, value) in zip(expected.operands, effect.operands, strict=False):
            if not agrees(wanted, value):
                return f"{_shown(value)} in {name}, and not {_shown(wanted)}"
        has_frame = self.fn.stage.expanded
        start = self.registers.read(self.setting.stack_pointer) if has_frame else self.addresses.outgoing
        for offset, wanted in expected.stack_arguments.items():
            value = self.memory.load(start + offset, 1)
            if not agrees(wanted, value):
                return f"{_shown(value)} in byte {offset} of the stack arguments, and not {_shown(wanted)}"
        return ""

    def _memory_difference(self, expected: Effect) -> str:
        """What the first run stored must be there. Outside the stack, all other bytes must be as they were."""
        memory = self.memory
        wanted = {at: memory.original(at) for at in memory.stored if at not in self.addresses.stack}
        wanted.update(expected.stored)
        for address, byte in wanted.items():
            value = memory.load(address, 1)
            if not agrees(byte, value):
                return f"{_shown(value)} in the byte at {self.addresses.describe(address)}, and not {_shown(byte)}"
        return ""
