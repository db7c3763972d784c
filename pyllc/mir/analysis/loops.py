"""Finds the natural loops. Needs the dominator tree; sets each block's `loop` to the innermost that holds it."""

from __future__ import annotations

from pyllc.mir.code import Block, Loop


def find_loops(order: list[Block]) -> list[Loop]:
    """Inner loops come before the ones around them."""
    loops = []
    for block in order:
        block.loop = None
    for header in reversed(order):
        latches = [pred for pred in header.preds if header.dominates(pred)]
        if latches:
            loops.append(_grow(header, latches))
    _number_tree(loops)
    for block in order:
        around = block.loop
        if around is not None:
            around.members.append(block)
            if block is around.header and around.parent is not None:
                around.parent.members.append(block)
        while around is not None:
            around.blocks.append(block)
            around = around.parent
    return loops


def _number_tree(loops: list[Loop]) -> None:
    for loop in loops:
        if loop.parent is not None:
            loop.parent.count += loop.count
    next_free: dict[Loop | None, int] = {None: 0}  # For the next child of each.
    for loop in reversed(loops):
        loop.depth = 1 if loop.parent is None else loop.parent.depth + 1
        loop.number = next_free[loop.parent]
        next_free[loop.parent] += loop.count
        next_free[loop] = loop.number + 1


def _grow(header: Block, work: list[Block]) -> Loop:
    """Walks back from the latches to the header. A loop that it meets becomes a child, and is stepped over."""
    loop = header.loop = Loop(header)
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
    return loop
