"""The first run, of the function as it was translated. It chooses the inputs, and records what must happen.

Bits that machine IR leaves open stay unknown, and no later run is held to them. Undefined behaviour ends the run; the
effects before it still count.
"""

from __future__ import annotations

from operator import index
from typing import Final

from pyllc.check.meaning.generic import bits_of
from pyllc.check.meaning.partial import Undecided, partly
from pyllc.check.meaning.world import NoMeaning
from pyllc.check.validate.addresses import ARGUMENT_BYTES
from pyllc.check.validate.effects import Effect, Finished, Stopped, Wrong
from pyllc.check.validate.inputs import Chooser, Inputs
from pyllc.check.validate.interpreter import Interpreter, Setting
from pyllc.check.validate.program import Program
from pyllc.mir import generic as G
from pyllc.mir.analysis.aliasing import promised_apart
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.memory import AliasTags
from pyllc.mir.numbers import Number, is_plain
from pyllc.mir.text.printer import instruction_text
from pyllc.mir.types import ones

TOO_LONG: Final = "it runs too long"
MOST_EFFECTS: Final = 40


class Reference(Interpreter):
    """After `record`, `effects` has what a later run must do, and `ending` says why there is no more."""

    def __init__(self, program: Program, setting: Setting, chooser: Chooser, most_steps: int) -> None:
        super().__init__(program, setting, Inputs(), most_steps)
        self.chooser = chooser
        self.effects: list[Effect] = []
        self.ending = ""
        self.cost = 0  # The steps up to the last effect.
        self.covered: set[Block] = set()  # The blocks up to there.
        self._path: set[Block] = set()
        self._locals = [self.addresses.extent(slot) for slot in self.fn.stack if slot.kind != "fixed"]
        self._hidden = [self.addresses.extent(slot) for slot in self.fn.stack if slot.kind == "local"]
        self._withheld: dict[int, Number] = {}  # The bytes of those, which no callee can see until it has an address.
        self._tagged: dict[int, dict[AliasTags, bool]] = {}  # By byte: the accesses of this era, and which store.

    def record(self) -> None:
        """Raises `Wrong` if the translator has claimed what does not hold."""
        self._receive_arguments()
        try:
            self.run()
        except Finished:
            pass
        except Stopped as stop:
            self.ending = str(stop)
        except NoMeaning as opaque:
            self.ending = f"{opaque} has no meaning"
        except Undecided:
            self.ending = "a branch or an address depends on poison or on undefined bits"

    def _receive_arguments(self) -> None:
        """Any other register, such as the frame pointer, will hold something else once there is a frame."""
        taken = self.setting.reserved | {reg.first_unit for reg in self.setting.backend.preserved(self.fn)}
        for inst in self.fn.entry.instrs():
            if inst.op.effects:
                break
            source = inst.reg(0) if inst.op is G.COPY else None
            if source is None or not source.physical or not source.regclass.allocates(source.unit):
                continue
            if source.first_unit not in taken:
                taken.add(source.first_unit)
                self.inputs.registers[source] = self.chooser.value(inst.dest) & ones(bits_of(source))
                self.registers.write(source, self.inputs.registers[source])

    def anything(self, bits: int, likely: Number | None = None) -> Number:
        return partly(0, ones(bits))

    def fault(self, what: str) -> Exception:
        return Stopped(f"it {what}")

    def too_long(self) -> Exception:
        return Stopped(TOO_LONG)

    def undefined_if(self, condition: Number) -> None:
        if condition:
            raise Stopped("it has undefined behaviour")

    def expect(self, condition: Number) -> None:
        if is_plain(condition) and not condition:
            raise Wrong(f"claims what does not hold, in `{instruction_text(self.inst, self.fn)}`")

    def entered(self, block: Block) -> None:
        self._path.add(block)

    def effect(self, effect: Effect) -> None:
        outgoing = range(self.addresses.outgoing, self.addresses.outgoing + ARGUMENT_BYTES)
        for _, value in effect.operands:
            self._reveal(value)
        stored, effect.stored, self._withheld = self._withheld | effect.stored, {}, {}
        for address, byte in stored.items():
            if address in outgoing:
                effect.stack_arguments[address - outgoing.start] = byte
            elif any(address in extent for extent in self._hidden):
                self._withheld[address] = byte
            elif not effect.final or address not in self.addresses.private:
                effect.stored[address] = byte
        if effect.kind != "call":  # They were for a library function.
            effect.stack_arguments = {}
        self.effects.append(effect)
        self.cost = self.steps
        self.covered |= self._path
        self._tagged = {}
        if len(self.effects) == MOST_EFFECTS and not effect.final:
            raise self.too_long()

    def _reveal(self, value: Number) -> None:
        """A local is hidden until its address is stored or passed on. Till then, a pass may keep it in registers."""
        if is_plain(value):
            self._hidden = [extent for extent in self._hidden if not extent.start <= index(value) <= extent.stop]

    def result(self, number: int, reg: Reg) -> Number:
        value = self.chooser.value(_receiver(self.inst, reg)) & ones(bits_of(reg))
        self.inputs.results[self.memory.era, number] = value
        return value

    def load(self, address: Number, size: int) -> Number:
        start, memory = self._checked(address, size, stores=False), self.memory
        missing = memory.missing(start, size)
        if len(missing) == size and len(self.inst.defs) == 1 and self.inst.op.loads:
            value = self.chooser.value(self.inst.dest) & ones(8 * size)
            memory.given(start).update(enumerate(value.to_bytes(size, "little"), start))
            self.inputs.loads.append((memory.era_of(start), start, value))
        else:
            memory.given(start).update({at: memory.original(at) for at in missing})
        return memory.load(start, size)

    def store(self, address: Number, size: int, value: Number) -> None:
        self._reveal(value)
        self.memory.store(self._checked(address, size, stores=True), size, value)

    def _checked(self, address: Number, size: int, stores: bool) -> int:
        """The start of an access that keeps the IR's promises, on which passes rely."""
        start, mem, stack = self._location(address, size), self.inst.mem, self.addresses.stack
        if not size:
            return start
        last = start + size - 1
        self.undefined_if(last >> self.addresses.bits)
        if start < self.addresses.stack_pointer and last >= stack.start and start not in self.program.read_only:
            self.undefined_if(not any(start in extent and last in extent for extent in self._locals))
        self.undefined_if(start < stack.stop <= last)
        if mem is not None and mem.size:
            if mem.variable is not None:
                extent = self.addresses.extent(mem.variable)
                self.undefined_if(start not in extent or last not in extent)
            self.undefined_if(bool(mem.ordering) and start % mem.align != 0)
            if mem.tags is not None:
                self._check_tags(range(start, start + size), mem.tags, stores)
        return start

    def _check_tags(self, touched: range, tags: AliasTags, stores: bool) -> None:
        """Accesses that `!tbaa` or `!noalias` keeps apart may meet only if both read."""
        others = set()
        for at in touched:
            earlier = self._tagged.setdefault(at, {})
            others.update([other for other, stored in earlier.items() if stores or stored])
            earlier[tags] = stores or earlier.get(tags, False)
        self.undefined_if(any(promised_apart(self.fn.module.metadata, tags, other) for other in others))


def _receiver(call: Instr, result: Reg) -> Reg:
    """The virtual register that takes a result, if that follows at once."""
    inst = call.next
    while result.physical and inst is not None and inst.op is G.COPY:
        if inst.args[0] is result:
            return inst.dest
        inst = inst.next
    return result
