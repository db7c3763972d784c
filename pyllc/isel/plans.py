"""How each type is carried in registers.

A type that no register holds has one plan, which takes it a step nearer: a wider type, or several smaller ones. Once
legalized, a value of such a type is always defined by the plan's own artifact (`assemble`), so its users can take it
apart (`disassemble`) and the builder cancels the pair. That is what makes the legalizer total.
"""

from __future__ import annotations

from typing import Final

from pyllc.ir.layout import align_up, power_of_two_above
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT, is_power_of_two, scalar

# Where an instruction's types have several plans, the greatest goes first.
LEGAL: Final = 0
WIDEN: Final = 1  # Wider lanes: a G_TRUNC of them.
NARROW: Final = 2  # Words: a G_MERGE_VALUES of them.
SPLIT: Final = 3  # Halves: a G_CONCAT_VECTORS of them.
PAD: Final = 4  # More lanes: a G_EXTRACT_SUBVECTOR of them.
SCALARIZE: Final = 5  # Lanes: a G_BUILD_VECTOR of them.
ARTIFACTS: Final = [G.COPY, G.TRUNC, G.MERGE_VALUES, G.CONCAT_VECTORS, G.EXTRACT_SUBVECTOR, G.BUILD_VECTOR]


class Plan:
    """A value is carried as `count` values of the type `part`."""

    def __init__(self, kind: int, part: LLT, count: int = 1) -> None:
        self.kind = kind
        self.part = part
        self.count = count

    def made(self, inst: Instr) -> bool:
        """Whether this is the plan's artifact."""
        if inst.op is not ARTIFACTS[self.kind] or inst.reg(0).ty is not self.part:
            return False
        return self.kind != PAD or inst.imm(1) == 0


class Plans:
    """The plan of each type, for one target. `types` are those that its registers hold, besides pointers."""

    def __init__(self, types: list[LLT]) -> None:
        self.scalars = sorted([ty for ty in types if not ty.vector], key=lambda ty: ty.bits)
        self.vectors = sorted([ty for ty in types if ty.vector], key=lambda ty: ty.bits)
        self.word = self.scalars[-1]
        self._plans: list[Plan | None] = []

    def of(self, ty: LLT) -> Plan:
        while len(self._plans) <= ty.index:
            self._plans.append(None)
        plan = self._plans[ty.index]
        if plan is None:
            plan = self._plans[ty.index] = self._choose(ty)
        return plan

    def holds(self, ty: LLT) -> bool:
        """Whether one register holds the type as it is."""
        return self.of(ty).kind == LEGAL

    def _choose(self, ty: LLT) -> Plan:
        if ty.is_pointer or ty in self.scalars or ty in self.vectors:
            return Plan(LEGAL, ty)
        word = self.word
        if not ty.vector:
            if ty.bits % word.bits == 0:
                return Plan(NARROW, word, ty.bits // word.bits)
            wider = [each for each in self.scalars if each.bits > ty.bits]
            return Plan(WIDEN, wider[0] if wider else scalar(align_up(ty.bits, word.bits)))
        roomy = [each for each in self.vectors if each.lane_bits >= ty.lane_bits]
        if not roomy:
            return Plan(SCALARIZE, ty.element, ty.lanes)
        if not is_power_of_two(ty.lanes):
            return Plan(PAD, ty.with_lanes(power_of_two_above(ty.lanes)))
        for each in roomy:
            if each.lanes == ty.lanes:
                return Plan(WIDEN, each)
        return Plan(SPLIT, ty.with_lanes(ty.lanes // 2), 2) if ty.lanes > 2 else Plan(SCALARIZE, ty.element, 2)

    def leaf_types(self, ty: LLT) -> list[LLT]:
        """The types of the registers that carry a value."""
        plan = self.of(ty)
        return [ty] if plan.kind == LEGAL else self.leaf_types(plan.part) * plan.count

    def parts(self, b: Builder, x: Reg, extend: Opcode = G.ANYEXT) -> list[Reg]:
        """One step of `disassemble`."""
        plan, source = self.of(x.ty), x.inst
        if source is not None and plan.made(source) and (plan.kind != WIDEN or extend is G.ANYEXT):
            return source.regs()
        if plan.kind == WIDEN:
            return [b.make(extend, plan.part, [x])]
        if plan.kind == NARROW:
            return b.unmerge(x, plan.part)
        if plan.kind == PAD and (x.undefined or x.made_by(G.CONSTANT)):
            return [b.join(plan.part, b.lanes(x) + [b.undef(x.ty.element)] * (plan.part.lanes - x.ty.lanes))]
        if plan.kind == PAD:
            return [b.shuffle(x, b.undef(x.ty), [n if n < x.ty.lanes else -1 for n in range(plan.part.lanes)])]
        return [b.subvector(x, n * plan.part.lanes, plan.part.lanes) for n in range(plan.count)]

    def disassemble(self, b: Builder, x: Reg, extend: Opcode = G.ANYEXT) -> list[Reg]:
        """The registers that carry a value."""
        if self.holds(x.ty):
            return [x]
        return [leaf for part in self.parts(b, x, extend) for leaf in self.disassemble(b, part, extend)]

    def assemble(self, b: Builder, ty: LLT, leaves: list[Reg]) -> Reg:
        """A value from the registers that carry it."""
        plan = self.of(ty)
        if plan.kind == LEGAL:
            return leaves[0]
        each = len(leaves) // plan.count
        parts = [self.assemble(b, plan.part, leaves[n * each : (n + 1) * each]) for n in range(plan.count)]
        return b.subvector(parts[0], 0, ty.lanes) if plan.kind == PAD else b.join(ty, parts)
