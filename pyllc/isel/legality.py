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
    """`kind` is legal, widen (to `ty`), lower, scalarize, libcall, custom (by `handler`), or plan."""

    def __init__(self, kind: str, ty: LLT | None = None, handler: Handler | None = None) -> None:
        self.kind = kind
        self.legal = kind == LEGAL
        self.ty = ty
        self.handler = handler


class Clauses:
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
            return listed and (holds(q.second) or (q.second is q.first and not action.legal))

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
        op, args = inst.op, inst.args
        subject = inst.defs[0] if inst.defs else args[0] if args else None
        first = subject.ty if isinstance(subject, Reg) else self.plans.word
        second = first if op.second < 0 else inst.reg(op.second).ty
        mem = inst.mem
        return self.lookup(op, first, second, 0 if mem is None else mem.size, 0 if mem is None else mem.align)

    def lookup(self, op: Opcode, first: LLT, second: LLT, size: int = 0, align: int = 0) -> Action:
        align = min(align, 16)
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
        own = q.op.name not in G.BY_NAME and q.op not in self._clauses
        return Action(LEGAL if own or q.op in FOR_REGISTERS else "default")
