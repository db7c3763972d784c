"""A target as the prover sees it: its rules and meanings, its types, and what is legal on any of its CPUs."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass
from typing import Final

from pyllc.check.meaning.evaluate import Meanings
from pyllc.check.prove.forms import Form, Universe, access_sizes, forms_of, is_usual
from pyllc.ir.layout import DataLayout
from pyllc.isel.legality import Action, Handler
from pyllc.mir import generic as G
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT, UNTYPED, scalar, vector
from pyllc.pipeline.features import switched
from pyllc.pipeline.subtarget import Subtarget
from pyllc.pipeline.target import Target
from pyllc.rules.book import RuleBook
from pyllc.support.options import Options
from pyllc.support.triple import Triple

# Before the legalizer any type can occur. These stand for them, with the target's own.
EARLY_SCALARS: Final = [scalar(bits) for bits in (1, 5, 8, 16, 32, 33, 64)]
EARLY_VECTORS: Final = [vector(*shape) for shape in ((2, 1), (2, 5), (2, 32), (3, 1), (3, 16), (4, 1), (4, 5), (4, 32))]


@dataclass(frozen=True)
class Shape:
    """A form with the size of its access. If it has a `handler`, it is legal only where that keeps it."""

    form: Form
    size: int
    handler: Handler | None = None


class Subject:
    """`book` is the target's own, or one with users' rules."""

    def __init__(self, name: str, target: Target, layout: str) -> None:
        self.name = name
        self.target = target
        self.layout = DataLayout(layout)
        self.word = scalar(self.layout.pointer_bits())
        self.features = target.features.union(*[features.split() for features in target.cpus.values()])
        self._subtargets: dict[frozenset[str], Subtarget] = {}
        self.richest = self.subtarget(self.features)
        self.plainest = self.subtarget(frozenset(next(iter(target.cpus.values())).split()))
        self.book: RuleBook = self.richest.lowering.book
        self.book.read_all()
        self.meanings = Meanings(self.book)
        # On such a target, nothing is claimed of arithmetic that takes or gives a denormal.
        self.flushes_denormals = bool(self.meanings.namespace.get("FLUSHES_DENORMALS"))
        plans = self.richest.lowering.plans
        self.legal_types = plans.scalars + plans.vectors
        self.early_types = sorted({*EARLY_SCALARS, *EARLY_VECTORS, *self.legal_types}, key=_by_size)
        own = [name for name in self.book.isa.declared if name.startswith("G_")]
        self.opcodes = [*G.BY_NAME.values(), *[self.book.isa[name] for name in own]]
        self._giving: dict[tuple[LLT, bool], dict[Opcode, None]] = {}
        self._shapes: dict[tuple[Opcode, LLT, bool], list[Shape]] = {}

    def subtarget(self, features: frozenset[str]) -> Subtarget:
        if features not in self._subtargets:
            self._subtargets[features] = self.target.subtarget(Triple(self.name), features, Options())
        return self._subtargets[features]

    def without(self, features: list[str]) -> Subtarget:
        """The subtarget with all other features that it can have."""
        left = set(self.features)
        for feature in features:
            switched(left, f"-{feature}", self.target.implied)
        return self.subtarget(frozenset(left))

    def limited_to(self, types: list[LLT], opcodes: list[Opcode]) -> Subject:
        """The same, but with only these types and opcodes before the legalizer. The first opcode is COPY."""
        other = copy(self)
        other.early_types, other.opcodes, other._shapes = types, opcodes, {}
        return other

    def types(self, legal: bool) -> list[LLT]:
        return self.legal_types if legal else self.early_types

    def shapes(self, op: Opcode, ty: LLT, legal: bool) -> list[Shape]:
        """All that an instruction can be, after the legalizer if `legal`, and else at any time."""
        key = op, ty, legal
        if key not in self._shapes:
            self._shapes[key] = self._find_shapes(op, ty, legal)
        return self._shapes[key]

    def giving(self, ty: LLT, legal: bool) -> dict[Opcode, None]:
        """The opcodes that can have one result of this type, as an ordered set."""
        if (ty, legal) not in self._giving:
            single = [op for op in self.opcodes if op.results not in ("", "?")]
            self._giving[ty, legal] = dict.fromkeys([op for op in single if self.shapes(op, ty, legal)])
        return self._giving[ty, legal]

    def own_forms(self, op: Opcode, ty: LLT) -> list[Form] | None:
        """Those that the target states for a generic opcode of its own."""
        stated = self.meanings.namespace.get("FORMS", {}).get(op.name)
        return None if stated is None else stated(ty)

    def _find_shapes(self, op: Opcode, ty: LLT, legal: bool) -> list[Shape]:
        own = self.own_forms(op, ty)
        if own is not None:
            return [Shape(form, 0) for form in own]
        found = []
        for form in forms_of(op, ty, Universe(self.types(legal), self.word)):
            for size in access_sizes(op, ty):
                actions = [self.action(each, op, ty, Shape(form, size)) for each in (self.richest, self.plainest)]
                if any([action.legal for action in actions]) or (not legal and is_usual(op, ty, form)):
                    found.append(Shape(form, size))
                elif legal and actions[0].handler is not None and tuple not in form:  # No handler keeps a shuffle.
                    found.append(Shape(form, size, actions[0].handler))
        return found

    def action(self, subtarget: Subtarget, op: Opcode, ty: LLT, shape: Shape) -> Action:
        first = self.word if ty is UNTYPED else ty
        second = shape.form[op.second] if op.second >= 0 else first
        legality = subtarget.lowering.legality
        if not all([legality.plans.holds(spec) for spec in (first, *shape.form) if isinstance(spec, LLT)]):
            return Action("plan")
        return legality.lookup(op, first, second if isinstance(second, LLT) else first, shape.size, shape.size)


def _by_size(ty: LLT) -> tuple[int, int]:
    return ty.lanes, ty.bits
