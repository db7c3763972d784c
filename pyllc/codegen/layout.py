"""Block layout. Needs blocks that end in explicit branches; leaves them in their final order, falling through."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.branches import conditional, final_jump, swap_targets
from pyllc.mir.cfg import Analysis, probabilities
from pyllc.mir.code import Block
from pyllc.mir.function import LAID_OUT, Function

TWO_WAY: Final = 0.15
SHORT_CHAIN: Final = 16


def lay_out(fn: Function) -> None:
    if fn.level and len(fn.blocks) > 2:
        fn.blocks = _chains(fn)
    for block, following in zip(fn.blocks, fn.blocks[1:], strict=False):
        branch = conditional(block)
        if branch is not None and branch.next is not None and branch.next.target is not following:
            if branch.target is following or (fn.level and len(block.succs) == 2 and probabilities(block)[0] < 0.5):
                swap_targets(fn, block)
        jump = final_jump(block)
        if jump is not None and jump.target is following:
            jump.erase()
            block.falls_through = True
    for block in fn.blocks if fn.level else []:
        _return_at_once(block)
    fn.stage = LAID_OUT


def _return_at_once(block: Block) -> None:
    """A jump to a lone return becomes that return."""
    jump = final_jump(block)
    target = None if jump is None else jump.target
    first = None if target is None else target.first
    if jump is not None and first is not None and first.op.returns and not first.op.size:
        block.insert(first.clone(list(first.defs)))
        jump.erase()


def _chains(fn: Function) -> list[Block]:
    """After Pettis and Hansen: the edges that save the most by falling through join blocks into chains.

    An edge out of a block with one successor saves a whole jump. A two-way block needs a jump only if neither of its
    edges falls through, so they are worth less.
    """
    order = Analysis(fn).order
    edges: list[tuple[float, int, int]] = []
    for block in order:
        jump = final_jump(block)
        if jump is not None:
            two_way = conditional(block) is not None
            for succ, chance in zip(block.succs, probabilities(block), strict=True):
                if succ is jump.target or two_way:
                    worth = (block.frequency * chance) ** (0.3 if fn.small else 1) * (TWO_WAY if two_way else 1.0)
                    edges.append(
                        (-worth * (0.5 if two_way and succ.index <= block.index else 1.0), block.index, succ.index)
                    )
    count = len(order)
    after, has_before, other_end = [-1] * count, [False] * count, list(range(count))
    for _, tail, head in sorted(edges):
        if after[tail] < 0 and not has_before[head] and head and other_end[tail] != head:
            after[tail], has_before[head] = head, True
            first, last = other_end[tail], other_end[head]
            other_end[first], other_end[last] = last, first
    chains = []
    for index in range(count):
        if not has_before[index]:
            chains.append([order[index]])
            while after[chains[-1][-1].index] >= 0:
                chains[-1].append(order[after[chains[-1][-1].index]])
    chains[1:] = sorted(chains[1:], key=lambda chain: chain[0].cold or chain[0].pad is not None)
    return _tuck_in(chains) if fn.small else [block for chain in chains for block in chain]


def _tuck_in(chains: list[list[Block]]) -> list[Block]:
    """Puts each short chain just after the one branch that leads to it, which then has not far to reach."""
    tucked: dict[Block, list[Block]] = {}
    homes = {block: chain for chain in chains for block in chain[:-1]}
    long = {chain[0] for chain in chains if sum([len(block.instrs()) for block in chain]) > SHORT_CHAIN}
    for chain in chains[1:]:
        pred = chain[0].preds[0] if len(chain[0].preds) == 1 else None
        if chain[0] not in long and pred in homes and homes[pred][0] in long and conditional(pred) is not None:
            tucked[pred] = chain
    gone = {chain[0] for chain in tucked.values()}
    return [
        each for chain in chains if chain[0] not in gone for block in chain for each in [block, *tucked.get(block, [])]
    ]
