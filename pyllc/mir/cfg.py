"""Analyses of the control-flow graph: order, dominators, loops and estimated frequencies.

They read `preds` and `succs`, and leave their results on the blocks.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir.code import Block, Loop
from pyllc.mir.function import Function

LEAVES_LOOP: Final = 0.06
COLD: Final = 0.001
MOST_ITERATIONS: Final = 64.0


def reverse_post_order(fn: Function) -> list[Block]:
    """Sets each block's `index` to its place. Blocks that only their address keeps come last."""
    for block in fn.blocks:
        block.index = -1
    order: list[Block] = []
    for root in fn.blocks:
        if root.index >= 0:
            continue
        finished, stack = [], [root]
        root.index = 0
        while stack:
            block = stack[-1]
            if block.index < len(block.succs):
                succ = block.succs[block.index]
                block.index += 1
                if succ.index < 0:
                    succ.index = 0
                    stack.append(succ)
            else:
                finished.append(stack.pop())
        finished.reverse()
        order += finished
    for index, block in enumerate(order):
        block.index = index
    return order


def common_dominator(a: Block, b: Block) -> Block:
    while a is not b:
        if a.index < b.index:
            a, b = b, a
        assert a.idom is not None
        a = a.idom
    return a


def dominators(fn: Function) -> list[Block]:
    """Sets `idom` and what `Block.dominates` reads (after Cooper, Harvey and Kennedy); gives the reverse post-order."""
    order = reverse_post_order(fn)
    entry = order[0]
    for block in order:
        block.idom = None
    changed = True
    while changed:
        changed = False
        for block in order[1:]:
            idom: Block | None = None
            for pred in reversed(block.preds):
                if pred is entry or pred.idom is not None:
                    idom = pred if idom is None else common_dominator(pred, idom)
            if idom is None:
                idom = entry
            if idom is not block.idom:
                block.idom, changed = idom, True
    sizes = [1] * len(order)
    for block in reversed(order):
        if block.idom is not None:
            sizes[block.idom.index] += sizes[block.index]
    entry.enter, entry.leave = 0, 1
    for block in order:  # Until a block's children have taken their ranges, `leave` is the next free number.
        parent = block.idom
        if parent is not None:
            block.enter, block.leave = parent.leave, parent.leave + 1
            parent.leave += sizes[block.index]
    return order


class Analysis:
    """All of them at once. `loops` has inner loops before the ones around them."""

    def __init__(self, fn: Function) -> None:
        self.order = dominators(fn)
        self.loops = _find_loops(self.order)
        _estimate_frequencies(self.order, self.loops)


def _find_loops(order: list[Block]) -> list[Loop]:
    loops = []
    for block in order:
        block.loop = None
    for header in reversed(order):
        work = [pred for pred in header.preds if header.dominates(pred)]
        if not work:
            continue
        loop = header.loop = Loop(header)
        loops.append(loop)
        while work:
            block = work.pop()
            inner = block.loop
            if inner is None:
                block.loop = loop
                work += [pred for pred in block.preds if header.dominates(pred)]
                continue
            while inner.parent is not None:
                inner = inner.parent
            if inner is not loop:
                inner.parent, loop.innermost = loop, False
                work += [pred for pred in inner.header.preds if header.dominates(pred)]
    for loop in reversed(loops):
        loop.depth = 1 if loop.parent is None else loop.parent.depth + 1
    for block in order:
        around = block.loop
        while around is not None:
            around.blocks.append(block)
            around = around.parent
    return loops


def probabilities(block: Block) -> list[float]:
    """For each successor. A conditional branch's target is the first."""
    succs = block.succs
    if len(succs) == 1:
        return [1.0]
    if len(succs) == 2 and block.odds >= 0:
        return [block.odds, 1.0 - block.odds]
    loop = block.loop
    weights = []
    total = 0.0
    for succ in succs:
        weight = COLD if succ.cold or succ.pad is not None else 1.0
        if loop is not None and not loop.contains(succ):
            weight *= LEAVES_LOOP
        weights.append(weight)
        total += weight
    return [weight / total for weight in weights]


def _estimate_frequencies(order: list[Block], loops: list[Loop]) -> None:
    """After Wu and Larus: each loop, from the inside out, gets the number of times its header runs for one entry."""
    odds = [probabilities(block) for block in order]
    trips = [1.0] * len(order)
    for blocks in [*[loop.blocks for loop in loops], order]:
        head, again = blocks[0], 0.0
        for block in blocks:
            block.frequency = 0.0
        head.frequency = 1.0
        for block in blocks:
            block.frequency = min(max(block.frequency * trips[block.index], 1e-6), 1e12)
            for succ, chance in zip(block.succs, odds[block.index], strict=True):
                if succ is head:
                    again += block.frequency * chance
                elif succ.index > block.index:
                    succ.frequency += block.frequency * chance
        trips[head.index] = 1.0 / max(1.0 - again, 1.0 / MOST_ITERATIONS)
