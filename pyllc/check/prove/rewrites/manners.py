"""The ways in which an instruction's operands can be more than inputs. The legalizer treats each of these apart."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

from pyllc.check.prove.cases import Case
from pyllc.check.prove.rewrites.specimens import Extended, Ingredient, Known, Twin, any_constant
from pyllc.isel.plans import NARROW, WIDEN, Plans
from pyllc.mir import generic as G
from pyllc.mir.fold import pack
from pyllc.mir.inserter import UNDEFINED
from pyllc.mir.types import LLT


@dataclass(frozen=True)
class Manner:
    """`vary` gets operands whose registers are all inputs."""

    words: str
    vary: Callable[[Case, Plans, list[Ingredient]], list[Ingredient]]


def _last_constant(case: Case, plans: Plans, operands: list[Ingredient]) -> list[Ingredient]:
    assert isinstance(operands[-1], LLT)
    return [*operands[:-1], any_constant(case, operands[-1])]


def _each_amount(case: Case, plans: Plans, operands: list[Ingredient]) -> list[Ingredient]:
    ty = operands[-1]
    assert isinstance(ty, LLT)
    return [*operands[:-1], Known(ty, pack([case.pick(range(ty.lane_bits + 2))] * ty.lanes, ty))]


def _telling_sizes(plans: Plans, ty: LLT) -> range:
    """The first is the most bits for which known bits let the legalizer leave anything out."""
    plan = plans.of(ty)
    if plan.kind == NARROW:
        return range(plan.part.bits - 1, plan.part.bits + 2)
    most = ty.lane_bits if plan.kind == WIDEN else max(ty.lane_bits // 2, 1)
    return range(most, most + 2)


def _extended(case: Case, plans: Plans, operands: list[Ingredient]) -> list[Ingredient]:
    """Either all are extended from one size, or just one is, from the smallest."""
    op, types = case.pick((G.ZEXT, G.SEXT)), {at: ty for at, ty in enumerate(operands) if isinstance(ty, LLT)}
    sizes = _telling_sizes(plans, types[len(operands) - 1])
    ways = [(size, list(types)) for size in sizes] + [(sizes[0], [at]) for at in types if len(types) > 1]
    size, positions = case.pick(ways)
    return [Extended(types[at], op, size) if at in positions else each for at, each in enumerate(operands)]


def _any_extension(case: Case, plans: Plans, ty: LLT) -> Ingredient:
    """A G_ANYEXT stands for a wide integer with undefined words, which a program can have.

    Only the legalizer makes any other, and for operations whose result does not depend on the bits above.
    """
    plan = plans.of(ty)
    op = case.pick((G.ZEXT, G.SEXT, G.ANYEXT) if plan.kind == NARROW else (G.ZEXT, G.SEXT))
    return Extended(ty, op, plan.part.bits if op is G.ANYEXT else case.pick(_telling_sizes(plans, ty)))


def _any_register(case: Case, plans: Plans, ty: LLT, twins: list[Twin]) -> Ingredient:
    ways: list[Callable[[], Ingredient]] = [
        lambda: ty,
        lambda: Known(ty, case.value("k", ty)),
        lambda: Known(ty, UNDEFINED) if case.flip() and case.flip() else any_constant(case, ty),
        lambda: _any_extension(case, plans, ty),
        lambda: case.pick(twins) if twins else ty,
    ]
    return case.pick(ways)()


def _mixed(case: Case, plans: Plans, operands: list[Ingredient]) -> list[Ingredient]:
    return [
        _any_register(case, plans, each, [Twin(n) for n in range(at) if operands[n] is each])
        if isinstance(each, LLT)
        else each
        for at, each in enumerate(operands)
    ]


INPUTS: Final = Manner("", lambda case, plans, operands: operands)
CONSTANT: Final = Manner("with any constant last", _last_constant)
AMOUNTS: Final = Manner("by each constant up to its width", _each_amount)
EXTENDED: Final = Manner("of extended operands", _extended)
MIXED: Final = Manner("with operands of all kinds", _mixed)  # It has too many cases for a proof.
