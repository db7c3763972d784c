"""Puts blocks on the edges where later passes will want to place code. Needs selected SSA form, and its analysis."""

from __future__ import annotations

from typing import Final

from pyllc.mir.cfg import probabilities
from pyllc.mir.code import Block
from pyllc.mir.function import Function, can_split_edge

LIKELY: Final = 0.55


def split_edges(fn: Function) -> bool:
    """Loops get preheaders and exits of their own. Blocks that stay empty go with branch folding."""
    edges = []
    for block in fn.blocks:
        if len(block.preds) < 2:
            continue
        header = block.loop is not None and block.loop.header is block
        busy = set() if fn.small else _busy_edges(block)
        for pred in block.preds:
            if len(pred.succs) > 1 and can_split_edge(pred, block) and not block.dominates(pred):
                if header or pred in busy or (pred.loop is not None and not pred.loop.contains(block)):
                    edges.append((pred, block))
    fn.split_edges(edges)
    return bool(edges)


def _busy_edges(block: Block) -> set[Block]:
    """The predecessors whose phi operand will need a copy, or is better computed on the edge."""
    found = set()
    for phi in block.phis():
        alike: dict[str, list[Block]] = {}
        for index in range(0, len(phi.args), 2):
            value, pred = phi.reg(index), phi.label(index + 1)
            source = value.inst
            if value.uses > 1 or len(pred.succs) > 2:
                found.add(pred)
            elif source is not None and source.block is pred and source.op.pure and not source.op.generic:
                if probabilities(pred)[pred.succs.index(block)] < LIKELY:
                    found.add(pred)
                elif source.op.remat and isinstance(source.args[0] if source.args else 0, int):
                    alike.setdefault(str(source.args), []).append(pred)
        found.update([pred for preds in alike.values() if len(preds) > 2 for pred in preds])
    return found
