"""The legalizer's obligations: what it makes of one instruction refines that instruction."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from pyllc.check.prove.cases import Case
from pyllc.check.prove.refinement import Claim
from pyllc.check.prove.rewrites import instances
from pyllc.check.prove.rewrites.cpus import AnyCpu
from pyllc.check.prove.rewrites.expansions import Expansion
from pyllc.check.prove.rewrites.instances import DIVISIONS, FUNNELS, MULTIPLYING, TOO_SLOW, Instance
from pyllc.check.prove.rewrites.places import obligation
from pyllc.check.prove.rewrites.specimens import Recipe, any_operands
from pyllc.check.prove.solver import WIDE, Undecided
from pyllc.check.prove.subject import Subject
from pyllc.check.prove.verdicts import Obligation
from pyllc.isel.legalize.legalizer import legalize
from pyllc.mir import generic as G
from pyllc.mir.function import Function
from pyllc.mir.types import pointer


@dataclass(frozen=True)
class Setting:
    """The CPUs of a target that legalize differently, and its address spaces. With any, addresses are integers."""

    cpus: tuple[str, ...]
    widest_division: int  # In bits, that needs no loop.
    spaces: tuple[int, ...] = ()


def _setting(subject: Subject) -> Setting:
    """A target's `meanings` module names what differs from the defaults."""
    names = subject.meanings.namespace
    return Setting(
        names.get("DISTINCT_CPUS", tuple(subject.target.cpus)[:1]),
        names.get("WIDEST_DIVISION", 2 * subject.word.bits),
        names.get("ADDRESS_SPACES", ()),
    )


EFFORT: Final = 150_000  # Of the solver, for one question. There are some thousands, and nearly all are far easier.
MOST_MASKED_STORES: Final = 2
SAMPLES: Final = 100
FEWER_SAMPLES: Final = 40  # Of long code.
SAMPLES_OF_A_LOOP: Final = 10  # It has a round for each bit.


class Legalization:
    """The obligation of one instance, on all of a target's CPUs."""

    def __init__(self, subject: Subject, setting: Setting, instance: Instance) -> None:
        self.subject = subject
        self.setting = setting
        self.instance = instance
        self._last: tuple[object, Expansion] | None = None  # Samples often differ only in their inputs.

    def _recipe(self, case: Case) -> Recipe:
        op, (ty, form) = self.instance.op, case.pick(self.instance.shapes)
        operands = self.instance.manner.vary(case, self.subject.richest.lowering.plans, any_operands(case, ty, form))
        return Recipe(op, ty, tuple(operands), self.instance.access)

    def _expansion(self, cpu: AnyCpu, recipe: Recipe) -> Expansion:
        lowering = cpu.lowering
        return Expansion(self.subject, cpu.machine, lowering.plans, recipe, lambda it: legalize(it.fn, lowering))

    def attempt(self, case: Case) -> Claim | None:
        recipe = self._recipe(case)
        if case.concrete:
            name = case.pick(self.setting.cpus)
            if self._last is None or self._last[0] != (name, recipe):
                self._last = (name, recipe), self._expansion(AnyCpu(case, self.subject, [name]), recipe)
            return self._last[1].claim(case, f"on {name}")
        case.solver.most_effort = EFFORT
        cpu = AnyCpu(case, self.subject, self.setting.cpus)
        expansion = self._expansion(cpu, recipe)
        if not expansion.fault and expansion.after.root.attached:  # It is legal as it is.
            return None
        if not expansion.fault and _is_too_hard(expansion.after.fn, recipe):
            raise Undecided(WIDE)
        if not expansion.fault and expansion.masked_stores > MOST_MASKED_STORES:
            raise Undecided(TOO_SLOW)
        return expansion.claim(case, f"on {' and '.join(cpu.names)}")

    def obligation(self) -> Obligation:
        instance = self.instance
        found = obligation(legalize, instance.op, f"{instance.label} {instance.manner.words}".strip(), self.attempt)
        found.only_tested = instance.only_tested
        found.samples = self._samples()
        return found

    def _samples(self) -> int:
        instance = self.instance
        divides = instance.op in DIVISIONS + FUNNELS
        if len(instance.shapes) > 1:
            return FEWER_SAMPLES if divides else SAMPLES
        if divides and instance.lane_bits > self.setting.widest_division:
            return SAMPLES_OF_A_LOOP
        return FEWER_SAMPLES if divides or instance.access or instance.lane_bits > 64 else SAMPLES


def _is_too_hard(fn: Function, recipe: Recipe) -> bool:
    """Whether it multiplies or divides by way of a loop, of floats, or of several products."""
    if recipe.op not in MULTIPLYING + FUNNELS:
        return False
    ops = [inst.op for inst in fn.instrs()]
    most = recipe.ty.lanes * (2 if recipe.op in FUNNELS else 1)  # A remainder is a quotient and a product.
    return G.PHI in ops or G.UITOFP in ops or len([op for op in ops if op in MULTIPLYING or op.call]) > most


def legalizer_obligations(subject: Subject) -> list[Obligation]:
    setting = _setting(subject)
    address = subject.word if setting.spaces else pointer(0, subject.word.bits)
    every = [
        *instances.lanewise_instances(subject.richest.lowering.plans, subject.word),
        *instances.moving_instances(subject.word),
        *instances.float_instances(subject.word),
        *instances.access_instances(address, setting.spaces or (0,)),
    ]
    if not setting.spaces:  # A target with address spaces has no extending loads.
        every += instances.extending_instances(address)
    return [Legalization(subject, setting, instance).obligation() for instance in every]
