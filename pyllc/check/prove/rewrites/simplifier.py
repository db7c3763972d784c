"""The simplifier's obligations: what the builder gives for an operation refines that operation.

The operands come from a lazy graph, so each may be any constant, undefined, an earlier operand, or the result of any
opcode that the simplifier names. A copy stands for all other opcodes.
"""

from __future__ import annotations

from functools import partial
from typing import Final

from pyllc.check.meaning.lanes import IEEE_NAMES
from pyllc.check.prove.cases import Case, Excluded
from pyllc.check.prove.comparison import Comparison
from pyllc.check.prove.graph import Graph, LazyInstr, Recorder
from pyllc.check.prove.refinement import Claim
from pyllc.check.prove.rewrites.places import named_opcodes, obligation
from pyllc.check.prove.solver import Undecided
from pyllc.check.prove.subject import Subject
from pyllc.check.prove.verdicts import Obligation
from pyllc.check.prove.worlds import Run
from pyllc.mir import generic as G
from pyllc.mir import simplifier
from pyllc.mir.arithmetic import PLAIN_RESULTS
from pyllc.mir.code import Operand, Reg
from pyllc.mir.numbers import Number
from pyllc.mir.opcodes import Opcode
from pyllc.mir.simplifier import Simplifier
from pyllc.mir.types import LLT, scalar, vector
from pyllc.mir.verifier import type_fault

TYPES: Final = [
    *[scalar(bits) for bits in (1, 5, 16, 32, 64)],
    *[vector(*shape) for shape in ((2, 1), (2, 5), (3, 5), (2, 16), (4, 16), (2, 32))],
]
# Lane-wise operations, but for casts, have these types. Only at one do their operands come from every named opcode.
ARITHMETIC_TYPES: Final = [scalar(1), scalar(5), scalar(64), vector(2, 1), vector(2, 16)]
RICH_TYPE: Final = scalar(5)


class _Simplifying(Recorder):
    def simplify(self, op: Opcode, ty: LLT, args: list[Operand]) -> Reg | None:
        return Simplifier.simplify(self, op, ty, args)


class _Zeroing(Comparison):
    """Takes an undefined operand to have been zero. No search finds that for a float, nor can a divisor be searched."""

    def _old_value(self, run: Run, reg: Reg) -> Number:
        return 0 if run is self.before and reg.undefined else super()._old_value(run, reg)


def _with_twins(case: Case, root: LazyInstr) -> None:
    """The last operand may be the same register as an earlier one."""
    last = root.args[-1]
    if isinstance(last, Reg):
        root.args[-1] = case.pick([last, *[reg for reg in root.regs()[:-1] if reg.ty is last.ty]])


def _fault(root: LazyInstr, builder: Recorder, result: Reg) -> str:
    if result.ty is not root.ty:
        return f"its result has the type {result.ty.name}"
    if root.op is G.FREEZE and result.undefined:
        return "two uses of its result may see different bits"
    return next((f"its {inst.op.name} is malformed" for inst in builder.built if type_fault(inst)), "")


def _attempt(subject: Subject, op: Opcode, ty: LLT, case: Case) -> Claim | None:
    graph = Graph(case, subject, legal=False)
    root = graph.new_root(op, ty)
    root.flags = 0  # A flag would only allow more.
    _with_twins(case, root)
    builder, args = _Simplifying(graph), list(root.args)
    try:
        result = builder.simplify(op, ty, args)
        if result is None and all([new is old for new, old in zip(args, root.args, strict=True)]):
            return None
        result = result or builder.emit(op, [graph.fn.new_reg(ty)], args).dest
    except (Excluded, Undecided):
        raise
    except Exception as error:
        return Comparison(graph, builder.built, {}).failure(f"it raises {error!r}")
    fault = _fault(root, builder, result)
    kind = _Zeroing if op.slow or op.results == "A" else Comparison
    comparison = kind(graph, builder.built, {})
    return comparison.failure(fault) if fault else comparison.claim(result)


def _is_handled(op: Opcode, named: list[Opcode]) -> bool:
    """It is named, or it is folded, or its undefined operands become zeros."""
    return bool(op.arguments.strip("i")) and (op in named or op in PLAIN_RESULTS or (op.lanewise and op.second != 0))


def simplifier_obligations(subject: Subject) -> list[Obligation]:
    named = named_opcodes(simplifier)
    rich = subject.limited_to(TYPES, [G.COPY, *named])
    plain = subject.limited_to(ARITHMETIC_TYPES, [G.COPY, G.CONSTANT, G.UNDEF])
    found = []
    for op in [op for op in G.BY_NAME.values() if _is_handled(op, named)]:
        is_arithmetic = op.lanewise and op.second != 0
        for ty in ARITHMETIC_TYPES if is_arithmetic else rich.early_types:
            graphs = plain if is_arithmetic and ty is not RICH_TYPE else rich
            if rich.shapes(op, ty, legal=False) and not (ty.vector and op in IEEE_NAMES):
                found.append(obligation(Simplifier.simplify, op, ty.name, partial(_attempt, graphs, op, ty)))
    return found
