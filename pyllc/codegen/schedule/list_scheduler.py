"""List scheduling, from the top down, on a model of the core's pipeline.

Of the nodes whose predecessors all have their place, it takes the one that can issue soonest; of those, the one with
the longest path to the end; and of those, the first.
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.schedule.pressure import Pressure
from pyllc.codegen.schedule.regions import Node, Region
from pyllc.codegen.timing import MOST_PIPES, Core

WINDOW: Final = 64  # How many of the remaining nodes it chooses among. That keeps it linear.
NEVER: Final = 1 << 40


class Pipeline:
    """The state of the core after the nodes that have been issued."""

    def __init__(self, core: Core) -> None:
        self.core = core
        self.cycle = 0
        self.slots = 0  # Those that are taken in this cycle.
        self.last_result = 0  # The cycle in which the latest result is written.
        self.free_from = [0] * MOST_PIPES

    def soonest(self, node: Node) -> int:
        """The cycle in which a node would issue if it came next."""
        timing, cycle = node.timing, self.cycle
        if timing.leads and self.slots:
            cycle += 1
        cycle = max(cycle, node.earliest, self.free_from[timing.pipe])
        if self.core.in_order and not timing.unordered:
            return max(cycle, self.last_result - timing.latency)
        return cycle

    def issue(self, node: Node, cycle: int) -> None:
        timing = node.timing
        slots = timing.slots + (self.slots if cycle == self.cycle else 0)
        self.cycle, self.slots = cycle + slots // self.core.width, slots % self.core.width
        if timing.busy:
            self.free_from[timing.pipe] = cycle + timing.busy
        if not timing.unordered:
            self.last_result = cycle + timing.latency


def _measure_heights(region: Region) -> None:
    """What the instruction after the region reads is a little more urgent than the rest."""
    end = region.end
    for node in reversed(region.nodes):
        height = node.timing.latency
        if end is not None and node.inst.defs and end.reads(node.inst.defs[-1]):
            height += 1
        for at, succ in enumerate(node.succs):
            height = max(height, node.delays[at] + succ.height)
        node.height = height


def fastest_order(region: Region, core: Core, pressure: Pressure | None) -> list[Node]:
    """With `pressure`, a node passes others only if that leaves enough registers."""
    _measure_heights(region)
    nodes, pipeline = region.nodes, Pipeline(core)
    window = nodes[:WINDOW]
    order: list[Node] = []
    while window:
        best, best_cycle = 0, NEVER
        for at, node in enumerate(window):
            if node.waiting:
                continue
            cycle = pipeline.soonest(node)
            is_better = cycle < best_cycle or (cycle == best_cycle and node.height > window[best].height)
            if is_better and (pressure is None or pressure.allows(node, window[0])):
                best, best_cycle = at, cycle
        chosen = window.pop(best)
        pipeline.issue(chosen, best_cycle)
        if pressure is not None:
            pressure.place(chosen)
        for at, succ in enumerate(chosen.succs):
            succ.waiting -= 1
            succ.earliest = max(succ.earliest, best_cycle + chosen.delays[at])
        if len(order) + WINDOW < len(nodes):
            window.append(nodes[len(order) + WINDOW])
        order.append(chosen)
    return order
