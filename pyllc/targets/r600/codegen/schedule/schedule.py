"""Schedules and allocates. Needs structured code; leaves clauses of groups, with physical registers.

Fewer groups and fewer registers pull against each other, so several schedules are tried and the best is kept. `graph`
builds the nodes once. In each attempt `list_scheduler` packs them and `allocate` counts the registers that this needs.
`rewriter` turns the best back into instructions.
"""

from __future__ import annotations

import sys
from typing import Final

from pyllc.mir.function import Function
from pyllc.support.errors import CompileError
from pyllc.targets.r600.codegen.schedule.allocate import allocate
from pyllc.targets.r600.codegen.schedule.graph import Graph
from pyllc.targets.r600.codegen.schedule.list_scheduler import ListScheduler
from pyllc.targets.r600.codegen.schedule.rewriter import rewrite
from pyllc.targets.r600.info import kernel_info
from pyllc.targets.r600.registers import MOST_GPRS

CAPS: Final = [96, 48, 24, 12, 8, 6, 4, 3, 2, 1]  # On the registers in use. They are closer where one counts for more.
REGISTER_WEIGHT: Final = 0.5  # Fewer registers let more wavefronts hide latency, which is worth less than fewer groups.
FEW_REGISTERS: Final = 2  # The ids take these anyway.
STEPS_PER_GROUP: Final = 1000.0  # So many steps cost one group: they only break ties, in favour of fewer clauses.


class Attempt:
    """One schedule, with its registers. These are kept in the graph's variables, so the next attempt undoes them."""

    def __init__(self, graph: Graph, by_height: bool, cap: int) -> None:
        self.by_height = by_height
        self.cap = cap
        scheduler = ListScheduler(graph, by_height, cap)
        scheduler.run()
        self.steps = scheduler.steps
        self.peak = scheduler.peak
        self.gprs = allocate(graph)
        weight: float = max(self.gprs, FEW_REGISTERS) ** REGISTER_WEIGHT
        self.cost = scheduler.group_count * weight + len(self.steps) / STEPS_PER_GROUP


def _best_attempt(graph: Graph) -> Attempt:
    """The cheapest attempt that fits in the registers. At -O0 it is the first that does."""
    best: Attempt | None = None
    fewest_gprs = sys.maxsize
    for by_height in (False, True):
        peak = CAPS[0]
        for cap in CAPS:
            if cap > peak:  # The last attempt kept under this cap anyway.
                continue
            attempt = Attempt(graph, by_height, cap)
            peak = attempt.peak
            fewest_gprs = min(fewest_gprs, attempt.gprs)
            if attempt.gprs > MOST_GPRS:
                continue
            if not graph.fn.level:
                return attempt
            if best is None or attempt.cost < best.cost:
                best = attempt
    if best is None:
        raise CompileError(f"the kernel needs {fewest_gprs} registers, over the limit of {MOST_GPRS}")
    return Attempt(graph, best.by_height, best.cap)  # Later attempts have undone it.


def schedule_and_allocate(fn: Function) -> None:
    attempt = _best_attempt(Graph(fn))
    kernel_info(fn).gprs = attempt.gprs
    rewrite(fn, attempt.steps)
