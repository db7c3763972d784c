"""An order for a region that needs more registers than there are: one that keeps few values live.

It goes from the bottom up, and takes the node that ends most lives and starts fewest; of those, the last.
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.schedule.pressure import Gauge, Pressure, Value
from pyllc.codegen.schedule.regions import Node

MOST_READY: Final = 64  # The newest of the ready nodes are compared. That keeps it linear.


def frugal_order(nodes: list[Node], pressure: Pressure, gauge: Gauge) -> list[Node] | None:
    """For the bank of `gauge`; None if the order would go over its limit as much as the present one does."""
    preds: list[list[Node]] = [[] for _ in nodes]
    for node in nodes:
        for succ in node.succs:
            preds[succ.index].append(node)
    unplaced = [len(node.succs) for node in nodes]  # The successors of each.
    ready = [node for node in nodes if not node.succs]
    live: set[Value] = set()  # Besides those that outlive the region.
    order: list[Node] = []
    taken, excess = gauge.profile[-1], 0
    while ready:
        best, least = -1, 0
        for at in range(max(len(ready) - MOST_READY, 0), len(ready)):
            growth = _growth_upwards(ready[at], pressure, gauge, live)
            if best < 0 or growth < least or (growth == least and ready[at].index > ready[best].index):
                best, least = at, growth
        node = ready.pop(best)
        order.append(node)
        live.update(pressure.reads[node.index])
        taken += least
        excess += max(taken - gauge.limit, 0)
        for pred in preds[node.index]:
            unplaced[pred.index] -= 1
            if not unplaced[pred.index]:
                ready.append(pred)
    old_excess = sum([max(count - gauge.limit, 0) for count in gauge.profile[:-1]])
    return order[::-1] if excess < old_excess else None


def _growth_upwards(node: Node, pressure: Pressure, gauge: Gauge, live: set[Value]) -> int:
    """How many more registers are taken above a node than below it."""
    growth = 0
    for value in pressure.writes[node.index]:
        if value.gauge is gauge:
            growth -= value.width
    for value in pressure.reads[node.index]:
        if value.gauge is gauge and not value.outlives and value not in live:
            growth += value.width
    return growth
