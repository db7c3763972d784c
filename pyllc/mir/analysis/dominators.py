"""The order of blocks and their dominator tree.

They read `preds` and `succs`, and leave their results on the blocks.
"""

from __future__ import annotations

from pyllc.mir.code import Block
from pyllc.mir.function import Function


def reverse_post_order(fn: Function) -> list[Block]:
    return order_blocks(fn.blocks)


def order_blocks(blocks: list[Block]) -> list[Block]:
    """Sets each block's `index` to its number in reverse post-order. Those that the first does not reach come last.

    During the search, `index` is -1 for a block not yet seen, and else the number of its successors visited so far.
    """
    for block in blocks:
        block.index = -1
    order: list[Block] = []
    for root in blocks:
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


def dominators(blocks: list[Block]) -> list[Block]:
    """Sets `idom` and what `Block.dominates` reads, and gives the reverse post-order.

    The algorithm is that of Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
    """
    order = order_blocks(blocks)
    for block in order:
        block.idom = None
    changed = True
    while changed:
        changed = False
        for block in order[1:]:
            idom = _meet_of_preds(block, order[0])
            if idom is not block.idom:
                block.idom, changed = idom, True
    _number_tree(order)
    return order


def frontiers(order: list[Block]) -> list[list[Block]]:
    """The dominance frontier of each block, by its index: the joins where its dominance ends. Needs `dominators`."""
    found: list[list[Block]] = [[] for _ in order]
    for join in order:
        for pred in join.preds:
            runner: Block | None = pred
            while runner is not None and runner is not join.idom and found[runner.index][-1:] != [join]:
                found[runner.index].append(join)
                runner = runner.idom
    return found


def _meet_of_preds(block: Block, entry: Block) -> Block:
    """The common dominator of those predecessors that have a place in the tree so far."""
    idom: Block | None = None
    for pred in reversed(block.preds):
        if pred is entry or pred.idom is not None:
            idom = pred if idom is None else common_dominator(pred, idom)
    return entry if idom is None else idom


def _number_tree(order: list[Block]) -> None:
    sizes = [1] * len(order)
    for block in reversed(order):
        if block.idom is not None:
            sizes[block.idom.index] += sizes[block.index]
    order[0].dfs_in, order[0].dfs_out = 0, 1
    for block in order:  # Until a block's children have taken their ranges, `dfs_out` is the next free number.
        parent = block.idom
        if parent is not None:
            block.dfs_in, block.dfs_out = parent.dfs_out, parent.dfs_out + 1
            parent.dfs_out += sizes[block.index]
