"""Turns a graph, and the code that was built to replace its root, into a claim."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Final

from pyllc.check.meaning.floats import is_zero
from pyllc.check.meaning.generic import bits_of
from pyllc.check.meaning.lanes import is_boolean
from pyllc.check.meaning.world import NoMeaning
from pyllc.check.prove.cases import Excluded
from pyllc.check.prove.graph import Graph, LazyInstr, LazyReg
from pyllc.check.prove.refinement import Claim, Pair, refute, shown
from pyllc.check.prove.solver import Undecided
from pyllc.check.prove.terms import Model, all_of, any_of, plain
from pyllc.check.prove.verdicts import Opaque
from pyllc.check.prove.worlds import Run, Start, compared
from pyllc.ir.floats import IEEE_FORMATS
from pyllc.mir import generic as G
from pyllc.mir.arithmetic import PLAIN_RESULTS
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.flags import FLAG_NAMES
from pyllc.mir.numbers import Number, split
from pyllc.mir.operands import Symbol
from pyllc.mir.text.operands import operand_text
from pyllc.mir.types import LLT, ones, scalar
from pyllc.support.errors import CompileError

NOTHING: Final = Claim(lambda model: [], given=[0])  # For a match that comes to no rewrite.


def _type_of(reg: Reg) -> LLT:
    return reg.ty if reg.ty.bits == bits_of(reg) else scalar(bits_of(reg))


def has_denormal(inst: Instr, read: Callable[[Reg], Number], results: list[tuple[Reg, Number]]) -> Number:
    """Whether arithmetic on floats takes or gives one. A half, which is only ever converted, is never flushed."""
    op = inst.op
    if op in PLAIN_RESULTS:
        return False
    floats = list(results) if op.results == "A" and op is not G.FP_TO_FP16 else []
    if op.arguments[-1:].isupper() and op is not G.FP16_TO_FP:
        floats += [(reg, read(reg)) for reg in inst.regs()]
    lanes = [(reg.ty.lane_bits, lane) for reg, value in floats for lane in split(value, reg.ty.lane_bits, reg.ty.lanes)]
    return any_of([(lane & IEEE_FORMATS[bits].infinity == 0) & (is_zero(bits, lane) ^ 1) for bits, lane in lanes])


class Comparison:
    """Making one finishes the graph. `names` are for a counterexample, by the numbers of registers.

    An instruction of the graph that the new code still reads is run once, for both, and so has the same open bits.
    """

    def __init__(self, graph: Graph, built: list[Instr], names: dict[int, str]) -> None:
        graph.finished = True
        self.graph = graph
        self.built = built
        self.names = names
        start = Start(graph.case, graph.machine, graph.subject.word)
        self.shared, self.before, self.after = Run(start, False), Run(start, True), Run(start, False)
        self.inputs: dict[int, tuple[Reg, Number]] = {}
        self._values: dict[Run, dict[object, Number]] = {self.shared: {}, self.before: {}, self.after: {}}

    def _run(self, run: Run, inst: Instr) -> list[tuple[Reg, Number]]:
        read = self.new_value if run is self.after else lambda reg: self._old_value(run, reg)
        try:
            results = self.graph.subject.meanings.run(run, inst, read)
        except NoMeaning as error:
            raise Opaque(f"{error} has no meaning") from None
        if run is not self.after and self.graph.subject.flushes_denormals:
            run.undefined_if(has_denormal(inst, read, results))
        if run is self.shared and inst.op is G.SELECT and (ty := inst.reg(0).ty).vector:  # As known bits take it to be.
            run.expect(all_of([is_boolean(run, ty, lane) for lane in split(read(inst.reg(0)), ty.lane_bits, ty.lanes)]))
        return results

    def _old_value(self, run: Run, reg: Reg) -> Number:
        """The value of a register of the graph, or of a physical one on entry."""
        inst = reg.inst
        if isinstance(reg, LazyReg) and reg.undefined:  # Each reader may see other bits.
            return run.anything(reg.ty.bits)
        key = -1 - reg.first_unit if reg.physical else reg.number
        if not isinstance(inst, LazyInstr) or not inst.is_read:
            if key not in self.inputs:
                self.inputs[key] = reg, self.graph.case.value("x", _type_of(reg))
            return self.inputs[key][1]
        if inst.op is G.PHI:  # It has one operand here.
            return self._old_value(run, inst.reg(0))
        if key in self._values[self.shared]:
            return self._values[self.shared][key]
        if key not in self._values[run]:
            self._values[run][key] = plain(self._run(run, inst)[0][1])
        return self._values[run][key]

    def new_value(self, reg: Reg) -> Number:
        """What a register holds for the new code."""
        key = reg if reg.physical else reg.number
        if key in self._values[self.after]:
            return self._values[self.after][key]
        return self._old_value(self.after if isinstance(reg, LazyReg) and reg.undefined else self.shared, reg)

    def run_new_code(self) -> list[Number]:
        """Gives the graph's facts, which may be about the new code's registers too."""
        for inst in self.built:
            for reg, value in self._run(self.after, inst):
                self._values[self.after][reg if reg.physical else reg.number] = plain(value)
        return [fact(self.new_value) for fact in self.graph.facts]

    def claim(self, result: Reg | None) -> Claim:
        """That the new code does as the root may, and leaves its value in `result`."""
        root = self.graph.root
        assert root is not None
        facts = self.run_new_code()
        pairs = []
        if result is None:
            self._run(self.before, root)
        else:
            bits = bits_of(root.dest)
            after = self.after.extended(self.new_value(result), bits_of(result), bits) & ones(bits)
            pairs.append(Pair("the result", _type_of(root.dest), plain(self._run(self.before, root)[0][1]), after))
        claim = compared(self.describe, self.shared, self.before, self.after)
        claim.given += facts
        if root.op.effects:  # An atomic access is aligned.
            claim.given += [each.address % each.size == 0 for each in self.before.loads + self.before.stores]
        claim.pairs += pairs
        return claim

    def failure(self, reason: str) -> Claim:
        """A claim that is false if this case can arise at all."""
        return Claim(self.describe, [fact(self.new_value) for fact in self.graph.facts], goals=[(reason, 0)])

    def describe(self, model: Model) -> list[str]:
        graph = self.graph
        deepest_first = sorted(graph.instrs, key=lambda inst: -inst.depth)
        lines = _listed("matched", [self._text(inst, model) for inst in deepest_first if inst.op is not G.CONSTANT])
        lines += _listed("output", [self._text(inst, model) for inst in self.built if inst.op is not G.CONSTANT])
        constants = {each.dest.number: each for each in graph.instrs if each.op is G.CONSTANT and each.defs}
        inputs = [(inst.dest, inst.imm(0)) for number, inst in constants.items() if number in self.names]
        inputs += self.inputs.values()
        given = [f"{self._name(reg)} = {shown(model[value], _type_of(reg))}" for reg, value in inputs]
        for load in self.shared.loads + self.before.loads:
            given.append(f"memory at {model[load.address]:#x} = {shown(model[load.value], scalar(8 * load.size))}")
        given += [f"the feature {name} is {'on' if on else 'off'}" for name, on in graph.machine.asked.items()]
        return lines + _listed("with", sorted(given))

    def _name(self, reg: Reg) -> str:
        return repr(reg) if reg.physical else self.names.get(reg.number, repr(reg))

    def _text(self, inst: Instr, model: Model) -> str:
        results = ", ".join([f"{self._name(reg)}({(reg.cls or reg.ty).name})" for reg in inst.defs])
        flags = "".join([f"{name} " for name, bit in FLAG_NAMES.items() if model[inst.flags] & bit])
        operands = ", ".join([self._operand_text(arg, model) for arg in inst.args])
        return f"{results}{' = ' if results else ''}{flags}{inst.op.name} {operands}".rstrip()

    def _operand_text(self, operand: Operand, model: Model) -> str:
        if isinstance(operand, Reg):
            source = operand.inst
            is_known = source is not None and (not isinstance(source, LazyInstr) or source.is_read)
            if source is not None and is_known and source.op is G.CONSTANT:
                return shown(model[source.imm(0)], operand.ty)
            return "undef" if operand.undefined else self._name(operand)
        if isinstance(operand, Symbol):
            return operand_text(Symbol(operand.name, model[operand.offset]))
        if isinstance(operand, tuple):
            return operand_text(tuple([model[lane] for lane in operand if isinstance(lane, int)]))
        return operand_text(model[operand] if isinstance(operand, int) else operand)


def sharpened(graph: Graph, claim: Callable[[], Claim]) -> Claim:
    """Code may rely on an opcode without reading its operands. Those are added only if the claim fails without them."""
    first, unread = claim(), graph.unread()
    if not unread:
        return first
    with suppress(Undecided):
        if refute(graph.case, first) is None:
            return first
    graph.finished = False
    for inst in unread:
        inst.regs()
    return claim()


def unless_it_raises(claim: Callable[[], Claim | None], compared: Callable[[], Comparison]) -> Claim | None:
    """An exception in the code under test is a fault, if the case can arise."""
    try:
        return claim()
    except (Excluded, Undecided, Opaque):
        raise
    except Exception as error:
        cause = error.__cause__ or error
        if isinstance(cause, CompileError):  # A helper refuses the program, which is no wrong result.
            return NOTHING
        return compared().failure(f"it raises {type(cause).__name__}{': ' if str(cause) else ''}{cause}")


def _listed(heading: str, lines: list[str]) -> list[str]:
    return [f"{heading + ':' if not at else '':9}{line}" for at, line in enumerate(lines)]
