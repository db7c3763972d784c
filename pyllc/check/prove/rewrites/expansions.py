"""The claim that a specimen, once some code has rewritten it, still does what it did."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.check.prove.cases import Case, Excluded
from pyllc.check.prove.refinement import Claim, Pair
from pyllc.check.prove.rewrites.execution import Execution
from pyllc.check.prove.rewrites.instances import SHIFTS
from pyllc.check.prove.rewrites.specimens import Recipe, Specimen
from pyllc.check.prove.solver import Undecided
from pyllc.check.prove.subject import Subject
from pyllc.check.prove.terms import Model, bounds
from pyllc.check.prove.worlds import Run, Start, compared
from pyllc.ir.layout import power_of_two_above
from pyllc.isel.plans import Plans
from pyllc.mir.machine import Machine
from pyllc.mir.numbers import choose, minimum
from pyllc.mir.types import S8, UNTYPED
from pyllc.mir.verifier import type_fault
from pyllc.support.errors import CompileError

NARROWEST_REGISTER: Final = 32


class Expansion:
    """A recipe's specimen before and after `rewrite`. `fault` says what is wrong with that, whatever the values."""

    def __init__(
        self,
        subject: Subject,
        machine: Machine,
        plans: Plans,
        recipe: Recipe,
        rewrite: Callable[[Specimen], None],
    ) -> None:
        self.subject = subject
        self.before = Specimen(recipe, machine, subject.layout, plans)
        self.after = Specimen(recipe, machine, subject.layout, plans)
        try:
            rewrite(self.after)
        except (Excluded, Undecided):
            raise
        except CompileError:  # The program is refused, which is no wrong result.
            raise Excluded from None
        except Exception as error:
            self.fault = f"it raises {type(error).__name__}{': ' if str(error) else ''}{error}"
        else:
            self.fault = _malformed(self.after)

    @property
    def masked_stores(self) -> int:
        return len([inst for inst in self.after.fn.instrs() if inst.op.name == "MSKOR"])

    def claim(self, case: Case, heading: str) -> Claim:
        """`heading` is over the new code in a counterexample."""
        meanings, output = self.subject.meanings, self.before.output
        start = Start(case, self.before.fn.machine, self.subject.word)
        inputs = [case.value("x", reg.ty) for reg in self.before.inputs]
        before = Execution(start, meanings, self.before, inputs, chooses=True)
        if self.fault:
            return Claim(lambda model: [heading, *before.listing("from", model)], goals=[(self.fault, 0)])
        after = Execution(start, meanings, self.after, inputs, chooses=False)

        def describe(model: Model) -> list[str]:
            return [heading, *before.listing("from", model), *after.listing("to", model), *before.given(model)]

        masked = _masked_stores(before, after) if self.masked_stores else []
        claim = compared(describe, Run(start, chooses=False), before, after)
        claim.pairs += masked
        if output.ty is not UNTYPED:
            claim.pairs.append(Pair("the result", output.ty, before.result, after.result))
        if self.before.root.op in SHIFTS and not output.ty.vector:
            _guess_amount(claim, before, after)
        return claim


def _masked_stores(before: Execution, after: Execution) -> list[Pair]:
    """A target may store bytes under a mask, which its meaning gives as a load and a store of their word.

    So the accesses are taken out of the runs, and all of memory must be the same in the end.
    """
    start = before.start
    stored = [each.address + at & start.word.mask for each in before.stores + after.stores for at in range(each.size)]
    places = stored if start.case.concrete else [start.case.value("address", start.word)]
    pairs = [Pair("a stored byte", S8, start.byte(at, before.stores), start.byte(at, after.stores)) for at in places]
    before.stores, after.stores, after.loads = [], [], []
    return pairs


def _guess_amount(claim: Claim, before: Execution, after: Execution) -> None:
    """Says how far a scalar is likely to be shifted, where the amount is too large. That spares a search."""
    root = before.specimen.root
    bits = max(power_of_two_above(root.ty.bits), NARROWEST_REGISTER)
    copies = [each for each in after.open_bits if bounds(each)[1] == 2 * bits - 1]
    amount = before.values.get(root.reg(1), 0)
    likely = choose(amount < bits, amount, copies[0] if copies else amount % bits)
    for choice in claim.choices:
        if choice.likely is not None:
            choice.likely = minimum(likely, root.ty.bits)


def _malformed(specimen: Specimen) -> str:
    for inst in specimen.fn.instrs():
        if inst.op.name.startswith("G_") and (fault := type_fault(inst)):
            return f"its {inst.op.name} is malformed: {fault}"
        if specimen.output in inst.defs and inst.reg(0).ty is not specimen.output.ty:
            return f"its result has the type {inst.reg(0).ty.name}"
    return ""
