"""Register allocation. Needs selected machine IR in SSA form; leaves physical registers, COPY, SPILL and RELOAD.

It is a priority-based allocator with eviction and splitting, like LLVM's greedy one. docs/architecture.md has its
steps. At -O0, `quick` takes the functions that it can.
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.regalloc.assign import Assigner
from pyllc.codegen.regalloc.checker import Checker
from pyllc.codegen.regalloc.coalesce import coalesce
from pyllc.codegen.regalloc.liveness import Liveness
from pyllc.codegen.regalloc.prepare import leave_ssa
from pyllc.codegen.regalloc.quick import QuickAllocator, travelling_values
from pyllc.codegen.regalloc.rewriter import Rewriter
from pyllc.codegen.regalloc.value_notes import ValueNotes
from pyllc.codegen.target import Backend
from pyllc.mir.analysis.cfg import ControlFlow
from pyllc.mir.analysis.dominators import reverse_post_order
from pyllc.mir.function import Function

SIZE_EXPONENT: Final = 0.35  # Where size counts, a reload costs nearly the same wherever it is.


def allocate_registers(fn: Function, backend: Backend) -> None:
    notes = ValueNotes(fn)
    leave_ssa(fn)
    notes.after_ssa()
    checker = Checker(fn) if fn.verify else None
    travelling = travelling_values(fn) if fn.level == 0 else None
    if travelling is None:
        assigner = _assign(fn, backend)
        Rewriter(assigner, checker).run()
        _check(fn, checker)
        notes.after_rewriting(assigner)
    else:
        quick = QuickAllocator(fn, backend, travelling, checker)
        quick.run()
        _check(fn, checker)
        notes.after_quick(quick.slots)


def _assign(fn: Function, backend: Backend) -> Assigner:
    order = ControlFlow(fn).order
    if fn.for_size:
        for block in order:
            block.frequency **= SIZE_EXPONENT
    liveness = Liveness(fn, order)
    assigner = Assigner(liveness, backend)
    assigner.run(coalesce(liveness))
    return assigner


def _check(fn: Function, checker: Checker | None) -> None:
    if checker is not None:
        checker.run(reverse_post_order(fn))
