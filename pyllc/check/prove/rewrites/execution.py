"""Runs a specimen on terms. A loop is unrolled, so its count must be known."""

from __future__ import annotations

from typing import Final

from pyllc.check.meaning.evaluate import Meanings
from pyllc.check.meaning.floats import is_signalling
from pyllc.check.meaning.generic import bits_of
from pyllc.check.meaning.world import NoMeaning
from pyllc.check.prove.comparison import has_denormal
from pyllc.check.prove.refinement import shown
from pyllc.check.prove.rewrites.specimens import Specimen
from pyllc.check.prove.solver import Undecided
from pyllc.check.prove.terms import Model, Term, plain
from pyllc.check.prove.verdicts import Opaque
from pyllc.check.prove.worlds import Run, Start
from pyllc.check.validate.library import routines_for
from pyllc.mir import generic as G
from pyllc.mir.analysis.addresses import base_of
from pyllc.mir.code import Block, Instr, Operand, Reg
from pyllc.mir.numbers import Number, choose, join
from pyllc.mir.operands import Clobbers, StackObject, Symbol
from pyllc.mir.text.operands import operand_text
from pyllc.mir.types import ones

MOST_BLOCKS: Final = 1_000  # That one run may enter.
LONGEST_LISTING: Final = 40
ACCESSES: Final = (G.LOAD, G.ZEXTLOAD, G.SEXTLOAD, G.STORE)


class Execution(Run):
    """Making one runs the specimen. Each of its stack objects is a memory of its own, which starts at 0."""

    def __init__(self, start: Start, meanings: Meanings, specimen: Specimen, inputs: list[Number], chooses: bool):
        super().__init__(start, chooses)
        self.meanings = meanings
        self.specimen = specimen
        self.values: dict[Reg, Number] = dict(zip(specimen.inputs, inputs, strict=True))
        self._frame: dict[StackObject, Number] = {}
        self._slot: StackObject | None = None  # That the running instruction accesses.
        self._following: Block | None = None
        try:
            self._run()
        except NoMeaning as error:
            raise Opaque(f"{error} has no meaning") from None

    @property
    def result(self) -> Number:
        return self.values[self.specimen.output]

    def read(self, reg: Reg) -> Number:
        """Each reader of an undefined value, or of the upper bits of a G_ANYEXT, may see other bits."""
        inst = reg.inst
        if inst is not None and (inst.op is G.UNDEF or inst.op is G.ANYEXT):
            return plain(self.meanings.run(self, inst, self.read)[0][1])
        return self.values[reg]

    def _run(self) -> None:
        block = previous = self.specimen.fn.entry
        for _ in range(MOST_BLOCKS):
            self._following = None
            self.values |= {phi.dest: self.read(phi.reg(phi.args.index(previous) - 1)) for phi in block.phis()}
            for inst in block.instrs():
                if self._following is None and inst.op not in (G.PHI, G.UNDEF, G.ANYEXT):
                    self._step(inst)
            if self._following is None:
                return
            previous, block = block, self._following
        self.undefined_if(True)

    def _step(self, inst: Instr) -> None:
        if inst.op.call:
            self._call(inst)
            return
        if inst.op in ACCESSES:
            self._slot = _slot_under(inst.reg(-1))
            self.expect(self.read(inst.reg(-1)) % inst.memory.align == 0)
        results = self.meanings.run(self, inst, self.read)
        if self.chooses and inst.op.generic and self.meanings.namespace.get("FLUSHES_DENORMALS"):
            self.undefined_if(has_denormal(inst, self.read, results))
        for reg, value in results:
            self.values[reg] = plain(value)
        self._slot = None

    def _call(self, inst: Instr) -> None:
        """Of a library function, whose arguments and result lie in registers, the lowest part first."""
        callee = inst.args[0]
        address = callee.made_by(G.GLOBAL_VALUE) if isinstance(callee, Reg) else None
        name = (address or inst).symbol(0).name
        routine = routines_for(self.specimen.fn).get(name)
        if routine is None:
            raise NoMeaning(name)
        waiting, args = [reg for reg in inst.regs() if reg.physical], []
        for bits in routine.parameters:
            size = bits_of(waiting[0])
            args.append(join([self.read(waiting.pop(0)) for _ in range(max(bits // size, 1))], size) & ones(bits))
        value = routine.run(self, *args) & ones(routine.result)
        value = self.extended(value, routine.result, sum(map(bits_of, inst.defs)))
        for reg in inst.defs:
            self.values[reg], value = plain(value & ones(bits_of(reg))), value >> bits_of(reg)

    def address(self, operand: Operand) -> Number:
        if isinstance(operand, Block):
            return operand.number
        return 0 if isinstance(operand, StackObject) else super().address(operand)

    def jump(self, address: Number, when: Number = True) -> None:
        if isinstance(when, Term):
            raise Undecided("it branches on its operands")
        if when:
            self._following = next(block for block in self.specimen.fn.blocks if block.number == address)

    def ieee(self, name: str, bits: int, *args: Number) -> Number:
        """As in LLVM IR, an FMA may pass a signalling addend on unchanged, and a target's expansion does."""
        result = super().ieee(name, bits, *args)
        if name != "fma" or not self.chooses:
            return result
        return choose(self.unspecified_if(is_signalling(bits, args[2]), 0, 1), args[2], result)

    def _within(self, slot: StackObject, address: Number, size: int) -> Number:
        """The first bit of an access to a stack object."""
        if slot not in self._frame:
            self._frame[slot] = self.anything(8 * slot.size)
        self.undefined_if(address + size > slot.size)
        return 8 * (address & ones(slot.size.bit_length()))

    def load(self, address: Number, size: int) -> Number:
        if self._slot is None:
            return super().load(address, size)
        low = self._within(self._slot, address, size)
        return self._frame[self._slot] >> low & ones(8 * size)

    def store(self, address: Number, size: int, value: Number) -> None:
        if self._slot is None:
            super().store(address, size, value)
            return
        low, mask = self._within(self._slot, address, size), ones(8 * size)
        self._frame[self._slot] = self._frame[self._slot] & ~(mask << low) | (value & mask) << low

    def listing(self, heading: str, model: Model) -> list[str]:
        """The specimen, as a counterexample shows it."""
        lines = [_text(inst, model) for inst in self.specimen.fn.instrs() if inst.op not in (G.CONSTANT, G.UNDEF)]
        if len(lines) > LONGEST_LISTING:
            lines[LONGEST_LISTING:] = [f"and {len(lines) - LONGEST_LISTING} more"]
        return headed(heading, lines)

    def given(self, model: Model) -> list[str]:
        lines = [f"{reg!r} = {shown(model[self.values[reg]], reg.ty)}" for reg in self.specimen.inputs]
        lines += [f"memory at {model[load.address]:#x} = {model[load.value]:#x}" for load in self.loads]
        return headed("with", lines)


def headed(heading: str, lines: list[str]) -> list[str]:
    return [f"{heading + ':' if not at else '':9}{line}" for at, line in enumerate(lines)]


def _slot_under(address: Reg) -> StackObject | None:
    step = address.made_by(G.PTR_ADD)
    base = base_of(address) if step is None else _slot_under(step.reg(0))
    return base if isinstance(base, StackObject) else None


def _text(inst: Instr, model: Model) -> str:
    results = ", ".join([repr(reg) if reg.physical else f"{reg!r}({reg.ty.name})" for reg in inst.defs])
    operands = ", ".join([_operand_text(arg, model) for arg in inst.args if not isinstance(arg, Clobbers)])
    access = "" if inst.mem is None else f" :: ({inst.mem.size}, align {inst.mem.align})"
    return f"{results}{' = ' if results else ''}{inst.op.name} {operands}{access}"


def _operand_text(operand: Operand, model: Model) -> str:
    if isinstance(operand, Reg):
        constant = operand.made_by(G.CONSTANT)
        if constant is not None:
            return shown(model[constant.imm(0)], operand.ty)
        return "undef" if operand.undefined else repr(operand)
    if isinstance(operand, tuple):
        return operand_text(tuple([lane if isinstance(lane, Symbol) else model[lane] for lane in operand]))
    return operand_text(model[operand] if isinstance(operand, int) else operand)
