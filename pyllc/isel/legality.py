"""How a target declares what is legal, and what to do about the rest.

    rules.on(G.ADD, G.SUB).legal(S32, S64)
    rules.on(G.CTPOP).widen(S32, S64).custom(count_bits, S64)

The first clause that fits an instruction decides. A clause lists types, or pairs of its two types, or nothing for all
that registers hold. Where none fits, an instruction with a type that no register holds follows that type's plan, and
any other is lowered, scalarized or made a library call, in that order of preference.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from pyllc.isel.plans import Plans
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT, is_power_of_two

LEGAL: Final = "legal"
WIDEST_ALIGNMENT: Final = 16  # No target tells larger ones apart.
Shape = LLT | tuple[LLT, LLT]
Handler = Callable[[Any, Instr], Reg | None]


class Query:
    """All that legality may depend on. `first` and `second` are the types `a` and `b` of the opcode's signature."""

    def __init__(self, op: Opcode, first: LLT, second: LLT, size: int, align: int) -> None:
        self.op = op
        self.first = first
        self.second = second
        self.size = size  # Of a memory access, in bytes.
        self.align = align


class Action:
    """`kind` is legal, widen (to `ty`), lower, scalarize, libcall, custom (by `handler`), plan or default."""

    def __init__(self, kind: str, ty: LLT | None = None, handler: Handler | None = None) -> None:
        self.kind = kind
        self.legal = kind == LEGAL
        self.ty = ty
        self.handler = handler


class Clauses:
    """The clauses for some opcodes. Each method adds one, and gives the same object back."""

    def __init__(self, plans: Plans) -> None:
        self.plans = plans
        self.items: list[tuple[Callable[[Query], bool], Action]] = []

    def when(self, test: Callable[[Query], bool], action: Action) -> Clauses:
        self.items.append((test, action))
        return self

    def _listed(self, shapes: tuple[Shape, ...], action: Action) -> Clauses:
        holds = self.plans.holds

        def test(q: Query) -> bool:
            if (q.first.plain, q.second.plain) in shapes:
                return True
            listed = q.first.plain in shapes if shapes else holds(q.first)
            same_type = (
                q.second is q.first and not action.legal
            )  # Such a clause may list a type that no register holds.
            return listed and (holds(q.second) or same_type)

        return self.when(test, action)

    def legal(self, *shapes: Shape) -> Clauses:
        return self._listed(shapes, Action(LEGAL))

    def legal_if(self, test: Callable[[Query], bool]) -> Clauses:
        holds = self.plans.holds
        return self.when(lambda q: holds(q.first) and holds(q.second) and test(q), Action(LEGAL))

    def widen(self, shape: Shape, to: LLT) -> Clauses:
        """Does the operation on wider lanes, and truncates."""
        return self._listed((shape,), Action("widen", to))

    def lower(self, *shapes: Shape) -> Clauses:
        return self._listed(shapes, Action("lower"))

    def scalarize(self, *shapes: Shape) -> Clauses:
        return self._listed(shapes, Action("scalarize"))

    def libcall(self, *shapes: Shape) -> Clauses:
        return self._listed(shapes, Action("libcall"))

    def custom(self, handler: Handler, *shapes: Shape) -> Clauses:
        """`handler(legalizer, inst)` gives the new result, or `inst.dest` to say that the instruction is legal."""
        return self._listed(shapes, Action("custom", None, handler))

    def custom_if(self, handler: Handler, test: Callable[[Query], bool]) -> Clauses:
        return self.when(test, Action("custom", None, handler))


# Legal at any type, and at any type that a register holds.
ALWAYS: Final = (
    G.COPY, G.BR, G.DIRECTIVE, G.TRAP, G.DEBUGTRAP, G.CONSTANT, G.UNDEF, G.IMPLICIT_DEF, G.REG_SEQUENCE, G.REG_SPLIT,
)  # fmt: skip
FOR_REGISTERS: Final = (
    G.PHI, G.FREEZE, G.FRAME_INDEX, G.ASSERT_ZEXT, G.ASSERT_SEXT, G.PTR_ADD, G.PTRTOINT, G.INTTOPTR, G.BITCAST,
    G.BRCOND,
)  # fmt: skip


class Legality:
    def __init__(self, types: list[LLT]) -> None:
        self.plans = Plans(types)
        self._clauses: dict[Opcode, list[Clauses]] = {}
        self._memo: dict[int, Action] = {}

    def on(self, *ops: Opcode) -> Clauses:
        clauses = Clauses(self.plans)
        for op in ops:
            self._clauses.setdefault(op, []).append(clauses)
        return clauses

    def accesses(self, unaligned: bool) -> None:
        """Declares the usual loads and stores: whole registers, and narrow scalars."""

        def usual(q: Query) -> bool:
            whole = 8 * q.size == q.first.bits
            fits = whole or (not q.first.vector and is_power_of_two(q.size))
            return fits and (unaligned or q.align >= q.size)

        self.on(G.LOAD, G.ZEXTLOAD, G.SEXTLOAD, G.STORE).legal_if(usual)

    def action(self, inst: Instr) -> Action:
        op, subject = inst.op, inst.subject
        first = self.plans.word if subject is None else subject.ty
        second = first if op.second < 0 else inst.reg(op.second).ty
        mem = inst.mem
        if mem is None:
            return self.lookup(op, first, second, 0, 0)
        return self.lookup(op, first, second, mem.size, mem.align)

    def lookup(self, op: Opcode, first: LLT, second: LLT, size: int = 0, align: int = 0) -> Action:
        """The action for a query. Its parts are packed into one number, which is quick to look up."""
        align = min(align, WIDEST_ALIGNMENT)
        key = (((op.index << 16 | first.index) << 16 | second.index) << 8 | min(size, 255)) << 5 | align
        action = self._memo.get(key)
        if action is None:
            action = self._memo[key] = self._decide(Query(op, first, second, size, align))
        return action

    def supports(self, op: Opcode, ty: LLT) -> bool:
        """Whether the target has its own way to do an operation of one type."""
        return self.lookup(op, ty, ty).kind in (LEGAL, "custom", "widen")

    def _decide(self, q: Query) -> Action:
        for clauses in self._clauses.get(q.op, []):
            for test, action in clauses.items:
                if test(q):
                    return action
        if q.op in ALWAYS or not q.op.generic:
            return Action(LEGAL)
        if not (self.plans.holds(q.first) and self.plans.holds(q.second)):
            return Action("plan")
        is_pseudo = q.op.name not in G.BY_NAME and q.op not in self._clauses  # A generic opcode of the target's own.
        return Action(LEGAL if is_pseudo or q.op in FOR_REGISTERS else "default")
