"""The analyses of control flow, together."""

from __future__ import annotations

from pyllc.mir.analysis.dominators import dominators
from pyllc.mir.analysis.frequency import estimate_frequencies
from pyllc.mir.analysis.loops import find_loops
from pyllc.mir.function import Function


class ControlFlow:
    """Brings the order, the dominators, the loops and the frequencies of a function's blocks up to date.

    `order` is the reverse post-order. `loops` has inner loops before the ones around them.
    """

    def __init__(self, fn: Function) -> None:
        self.order = dominators(fn.blocks)
        self.loops = find_loops(self.order)
        estimate_frequencies(self.order, self.loops)
