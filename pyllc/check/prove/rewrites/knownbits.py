"""The obligations of known bits: one step of an induction on the depth, for each opcode that they look at.

The real function runs on one instruction. Each question that it asks in turn gets any answer that is true, and then
its own answer must keep its contract. `sign_bits` also asks `possible_bits`, which never asks back.

A phi only ever holds a value that has entered its web of phis. So its answer must be true of each of those values,
which is shown for every web of up to `PROVED_WEB` phis. A web that is larger is only sampled.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from operator import or_
from types import FunctionType
from typing import Final

from pyllc.check.meaning.lanes import is_boolean
from pyllc.check.prove.cases import TOO_MANY_CASES, Case, Excluded
from pyllc.check.prove.contracts import Contract
from pyllc.check.prove.refinement import Claim, shown
from pyllc.check.prove.rewrites.execution import Execution, headed
from pyllc.check.prove.rewrites.instances import SHIFTS
from pyllc.check.prove.rewrites.places import named_opcodes, obligation
from pyllc.check.prove.rewrites.specimens import Ingredient, Recipe, Specimen, any_constant, any_operands
from pyllc.check.prove.solver import WIDE, Undecided
from pyllc.check.prove.subject import Subject
from pyllc.check.prove.terms import Model, not_
from pyllc.check.prove.verdicts import Attempt, Obligation
from pyllc.check.prove.worlds import Start
from pyllc.mir import generic as G
from pyllc.mir.analysis import knownbits
from pyllc.mir.code import Reg
from pyllc.mir.machine import Machine
from pyllc.mir.numbers import Number, as_signed, maximum, split
from pyllc.mir.opcodes import Opcode
from pyllc.mir.operands import StackObject
from pyllc.mir.types import LLT, S16, S32, S64, scalar, vector

BY_INDUCTION: Final = ("possible_bits", "sign_bits")
NARROW_TYPES: Final = [scalar(1), scalar(5), vector(2, 1), vector(2, 5)]
LONG_VECTOR: Final = vector(4, 5)  # For the opcodes that change the number of lanes.
TYPES: Final = {"possible_bits": [*NARROW_TYPES, S32, S64], "sign_bits": [*NARROW_TYPES, S16]}
WIDEST_PRODUCT: Final = 5  # In bits, that the solver is given.
MULTIPLYING: Final = (G.MUL, G.UDIV, G.UREM)
PHI_TYPE: Final = scalar(5)
PROVED_WEB: Final = 2  # Phis.
SAMPLED_WEB: Final = knownbits.WIDEST_PHI_WEB + 2


def _lanes(value: Number, ty: LLT) -> list[Number]:
    return split(value, ty.lane_bits, ty.lanes)


def _equal_top_bits(value: Number, ty: LLT) -> Number:
    """In the lane that has fewest."""
    signed = [as_signed(lane, ty.lane_bits) for lane in _lanes(value, ty)]
    return ty.lane_bits - reduce(or_, [(lane ^ lane >> ty.lane_bits) & ty.mask for lane in signed]).bit_length()


def _contract(name: str) -> Contract:
    """`install_contracts` has put it in the function's place."""
    contract = getattr(knownbits, name)
    assert isinstance(contract, Contract)
    return contract


class Step:
    """The module's own functions, where a call of one of the two gives any answer that is true of `read`'s value."""

    def __init__(self, case: Case, read: Callable[[Reg], Number]) -> None:
        self.case = case
        self.read = read
        self.answers: list[tuple[str, Reg, Number]] = []
        self.names = vars(knownbits) | {"possible_bits": self._possible_bits, "sign_bits": self._sign_bits}
        for name, each in vars(knownbits).items():
            if isinstance(each, FunctionType) and each.__module__ == knownbits.__name__:
                self.names[name] = self._rebound(each)

    def _rebound(self, function: FunctionType) -> FunctionType:
        return FunctionType(function.__code__, self.names, argdefs=function.__defaults__)

    def _possible_bits(self, reg: Reg, machine: Machine, depth: int) -> Number:
        bits = reduce(or_, _lanes(self.read(reg), reg.ty), self.case.value("more", reg.ty.element))
        self.answers.append(("possible_bits", reg, bits))
        return bits

    def _sign_bits(self, reg: Reg, machine: Machine, depth: int) -> Number:
        fewer = self.case.number("fewer", 0, reg.ty.lane_bits - 1)
        count = maximum(_equal_top_bits(self.read(reg), reg.ty) - fewer, 1)
        self.answers.append(("sign_bits", reg, count))
        return count

    def claim(self, name: str, reg: Reg, machine: Machine, value: Number, shows: Callable[[Model], list[str]]) -> Claim:
        """That the answer for a register is true of a value that it may hold."""
        depth = self.case.pick((knownbits.DEPTH, 0)) if reg.made_by(G.COPY) else knownbits.DEPTH
        try:
            answer = self._rebound(_contract(name).real)(reg, machine, depth)
        except (Excluded, Undecided):
            raise
        except Exception as error:
            return Claim(shows, goals=[(f"it raises {error!r}", 0)])

        def describe(model: Model) -> list[str]:
            told = [f"{what}({of!r}) = {model[number]}" for what, of, number in self.answers]
            outcome = [f"{reg!r} may be {shown(model[value], reg.ty)}", f"{name}({reg!r}) is {model[answer]}"]
            return shows(model) + headed("given", told) + outcome

        holds = _contract(name).allows([reg, machine], answer, lambda reg: value)
        return Claim(describe, goals=[("it breaks its contract", holds)])


def _recipe(subject: Subject, op: Opcode, ty: LLT, case: Case) -> Recipe:
    shape = case.pick(subject.shapes(op, ty, legal=False))
    operands: list[Ingredient] = any_operands(case, ty, shape.form)
    last = operands[-1] if operands else None
    if isinstance(last, LLT) and op in SHIFTS and case.flip():
        operands[-1] = any_constant(case, last)
    return Recipe(op, ty, tuple(operands), (shape.size, 1, 0) if op.loads else None)


def _of_instruction(subject: Subject, name: str, op: Opcode, ty: LLT, case: Case) -> Claim:
    machine = subject.richest.machine
    specimen = Specimen(_recipe(subject, op, ty, case), machine, subject.layout)
    inputs = [case.value("x", reg.ty) for reg in specimen.inputs]
    run = Execution(Start(case, machine, subject.word), subject.meanings, specimen, inputs, chooses=False)

    def shows(model: Model) -> list[str]:
        return run.listing("in", model) + run.given(model)

    claim = Step(case, run.read).claim(name, specimen.root.dest, machine, run.result, shows)
    claim.given.append(not_(run.misbehaves))
    if op is G.SELECT:  # Nothing reads a lane whose condition is no boolean.
        condition = specimen.root.reg(0)
        claim.given += [is_boolean(run, condition.ty, lane) for lane in _lanes(run.read(condition), condition.ty)]
    return claim


def _bare(subject: Subject, ty: LLT) -> Specimen:
    return Specimen(Recipe(G.COPY, ty, (ty,)), subject.richest.machine, subject.layout)


def _of_constant(subject: Subject, name: str, ty: LLT, case: Case) -> Claim:
    specimen = _bare(subject, ty)
    bits: Number = case.number("k", 0, (1 << ty.bits) - 1)
    reg = specimen.builder.bits(ty, bits)
    return Step(case, lambda reg: bits).claim(name, reg, specimen.fn.machine, bits, lambda model: [])


def _of_stack_object(subject: Subject, name: str, case: Case) -> Claim:
    """One that the caller has placed may lie anywhere."""
    specimen = _bare(subject, subject.word)
    slot = StackObject(0, case.pick(("local", "fixed")), 1, case.pick((1, 2, 16, 4096)), 0)
    address = case.value("address", subject.word) & (-1 if slot.kind == "fixed" else -slot.align)
    reg = specimen.builder.frame_address(slot)
    lines = [f"a {slot.kind} stack object, aligned to {slot.align}"]
    return Step(case, lambda reg: address).claim(name, reg, specimen.fn.machine, address, lambda model: lines)


def _of_web(subject: Subject, name: str, most: int, case: Case) -> Claim:
    """Each phi has two operands: phis of the web, or inputs of their own. All are reached from the first."""
    specimen = _bare(subject, PHI_TYPE)
    b, values = specimen.builder, dict[Reg, Number]()
    web = [b.phi(PHI_TYPE, [])]
    for phi in web:
        for _ in range(2):
            kind = case.pick(("input", "earlier", "new")[: 3 if len(web) < most else 2])
            if kind == "new":
                web.append(b.phi(PHI_TYPE, []))
            if kind == "input":
                operand = specimen.new_input(PHI_TYPE)
                values[operand] = case.value("x", PHI_TYPE)
            else:
                operand = (web[-1] if kind == "new" else case.pick(web)).dest
            phi.add_arg(operand)
            phi.add_arg(b.block)
    if not values:
        raise Excluded
    held = case.pick(list(values.values()))
    lines = headed("in", [f"{phi.dest!r} = PHI {', '.join(map(repr, phi.regs()))}" for phi in web])
    step = Step(case, lambda reg: values.get(reg, held))
    return step.claim(name, web[0].dest, specimen.fn.machine, held, lambda model: lines)


def _obligations(subject: Subject, name: str) -> list[Obligation]:
    """A copy stands for the opcodes that the module does not name."""
    subject = subject.limited_to([*TYPES[name], LONG_VECTOR], [G.COPY, *named_opcodes(knownbits)])

    def named(op: Opcode, variant: str, attempt: Attempt) -> Obligation:
        return obligation(_contract(name).real, op, variant, attempt)

    found = [named(G.CONSTANT, ty.name, partial(_of_constant, subject, name, ty)) for ty in TYPES[name]]
    found.append(named(G.FRAME_INDEX, "", partial(_of_stack_object, subject, name)))
    found.append(named(G.PHI, f"a web of up to {PROVED_WEB}", partial(_of_web, subject, name, PROVED_WEB)))
    found.append(named(G.PHI, "a larger web", partial(_of_web, subject, name, SAMPLED_WEB)))
    found[-1].only_tested = TOO_MANY_CASES
    for op in [op for op in subject.opcodes if op not in (G.FRAME_INDEX, G.PHI)]:
        types = TYPES[name] if op.lanewise else subject.early_types
        for ty in [ty for ty in types if subject.shapes(op, ty, legal=False)]:
            found.append(named(op, ty.name, partial(_of_instruction, subject, name, op, ty)))
            if op in MULTIPLYING and ty.lane_bits > WIDEST_PRODUCT:
                found[-1].only_tested = WIDE
    return found


def known_bits_obligations(subject: Subject) -> list[Obligation]:
    return [each for name in BY_INDUCTION for each in _obligations(subject, name)]
