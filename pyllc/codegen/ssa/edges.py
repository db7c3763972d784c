"""Puts blocks on the edges where later passes will want to place code. Needs selected SSA form, and its analysis."""

from __future__ import annotations

from typing import Final

from pyllc.mir.analysis.frequency import probabilities
from pyllc.mir.code import Block
from pyllc.mir.function import Function, can_split_edge

LIKELY: Final = 0.55  # From this probability on, a phi's operand is as well computed ahead of the branch.
MOST_REPEATS: Final = 2  # More edges than this with one constant are worth blocks, which tail merging makes one.


def split_edges(fn: Function) -> bool:
    """Loops get preheaders and exits of their own. Blocks that stay empty go with branch folding.

    Gives whether any block was added.
    """
    edges = []
    for block in fn.blocks:
        if len(block.preds) < 2:
            continue
        is_header = block.loop is not None and block.loop.header is block
        busy = set() if fn.for_size else _busy_edges(block)
        for pred in block.preds:
            if len(pred.succs) < 2 or not can_split_edge(pred, block) or block.dominates(pred):
                continue
            leaves_loop = pred.loop is not None and not pred.loop.contains(block)
            if is_header or leaves_loop or pred in busy:
                edges.append((pred, block))
    fn.split_edges(edges)
    return bool(edges)


def _busy_edges(block: Block) -> set[Block]:
    """The predecessors whose phi operand will need a copy, or is better computed on the edge."""
    found = set()
    for phi in block.phis():
        alike: dict[str, list[Block]] = {}  # The predecessors that make each constant.
        for index in range(0, len(phi.args), 2):
            value = phi.reg(index)
            pred = phi.label(index + 1)
            source = value.inst
            if value.uses > 1 or len(pred.succs) > 2:
                found.add(pred)
            elif source is not None and source.block is pred and source.op.pure and not source.op.generic:
                if probabilities(pred)[pred.succs.index(block)] < LIKELY:
                    found.add(pred)
                elif source.op.remat and (not source.args or isinstance(source.args[0], int)):
                    alike.setdefault(str(source.args), []).append(pred)
        found.update([pred for preds in alike.values() if len(preds) > MOST_REPEATS for pred in preds])
    return found
