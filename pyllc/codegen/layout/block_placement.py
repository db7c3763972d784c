"""Block placement. Needs blocks that end in explicit branches; leaves them in their final order, falling through.

The order is that of Pettis and Hansen, "Profile Guided Code Positioning": the edges that save the most by falling
through join blocks into chains.
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.layout.branches import conditional, final_jump, swap_targets
from pyllc.mir.analysis.cfg import ControlFlow
from pyllc.mir.analysis.frequency import probabilities
from pyllc.mir.code import Block
from pyllc.mir.function import Function

# An edge out of a block with one successor saves a whole jump. A two-way block needs a jump only if neither of its
# edges falls through, so they are worth less; and a conditional back edge less again, as it is best left a branch.
TWO_WAY: Final = 0.15
BACK_EDGE: Final = 0.5
SIZE_EXPONENT: Final = 0.3  # Where size counts, a jump costs nearly the same however often it runs.
RARE: Final = 0.002  # `__builtin_expect` says one in 2001.
SHORT_CHAIN: Final = 16  # In instructions.


def lay_out(fn: Function) -> None:
    if fn.level and len(fn.blocks) > 2:
        fn.blocks = _best_order(fn)
    for block, following in zip(fn.blocks, fn.blocks[1:], strict=False):
        _fall_through(fn, block, following)
    if fn.level:
        for block in fn.blocks:
            _return_at_once(block)


def _fall_through(fn: Function, block: Block, following: Block) -> None:
    """Drops the jump to the next block. Where neither way leads there, the branch takes the likelier one.

    At -O0 a jump by itself stays, as in llc: it may be all the code of a `break` or a `}`, where a debugger must stop.
    """
    branch = conditional(block)
    if branch is not None and branch.next is not None and branch.next.target is not following:
        unlikely = fn.level > 0 and len(block.succs) == 2 and probabilities(block)[0] < 0.5
        if branch.target is following or unlikely:
            swap_targets(fn, block)
    jump = final_jump(block)
    stays = not fn.level and fn.machine.has_debug_info and jump is block.first_terminator()
    if jump is not None and jump.target is following and not stays:
        jump.erase()
        block.falls_through = True


def _return_at_once(block: Block) -> None:
    """A jump to a lone return becomes that return."""
    jump = final_jump(block)
    target = None if jump is None else jump.target
    first = None if target is None else target.first
    if jump is not None and first is not None and first.op.returns and not first.op.size:
        block.insert(first.clone(list(first.defs)))
        jump.erase()


def _best_order(fn: Function) -> list[Block]:
    """The entry's chain comes first, and the cold ones last."""
    order = ControlFlow(fn).order
    entry, *others = _chains(order, _edges_by_worth(fn, order))
    chains = [entry, *sorted(others, key=_is_cold)]
    return _tuck_in(chains) if fn.for_size else [block for chain in chains for block in chain]


def _is_cold(chain: list[Block]) -> bool:
    """By an attribute, as a landing pad, or by the weights of the branches to it."""
    head = chain[0]
    is_rare = all([head.frequency < RARE * pred.frequency and len(pred.succs) == 2 for pred in head.preds])
    return head.cold or head.clauses is not None or is_rare


def _edges_by_worth(fn: Function, order: list[Block]) -> list[tuple[int, int]]:
    """The edges that could fall through, as the indexes of their blocks, the most valuable first."""
    edges: list[tuple[float, int, int]] = []
    for block in order:
        jump = final_jump(block)
        if jump is None:
            continue
        two_way = conditional(block) is not None
        for succ, chance in zip(block.succs, probabilities(block), strict=True):
            worth = block.frequency * chance
            if fn.for_size:
                worth **= SIZE_EXPONENT
            if two_way:
                worth = worth * TWO_WAY * (BACK_EDGE if succ.index <= block.index else 1.0)
            if two_way or succ is jump.target:
                edges.append((-worth, block.index, succ.index))
    return [(tail, head) for _, tail, head in sorted(edges)]


def _chains(order: list[Block], edges: list[tuple[int, int]]) -> list[list[Block]]:
    """An edge joins two chains if it leads from the end of one to the start of another, which is not the entry."""
    after: dict[int, int] = {}
    has_before = [False] * len(order)
    other_end = list(range(len(order)))  # Right for the first and the last block of each chain.
    for tail, head in edges:
        if tail not in after and not has_before[head] and head != 0 and other_end[tail] != head:
            after[tail], has_before[head] = head, True
            first, last = other_end[tail], other_end[head]
            other_end[first], other_end[last] = last, first
    chains = []
    for block in order:
        if not has_before[block.index]:
            chain = [block]
            while chain[-1].index in after:
                chain.append(order[after[chain[-1].index]])
            chains.append(chain)
    return chains


def _tuck_in(chains: list[list[Block]]) -> list[Block]:
    """Puts each short chain just after the one branch in a long chain that leads to it, to keep that one short."""
    long = {chain[0] for chain in chains if sum([len(block.instrs()) for block in chain]) > SHORT_CHAIN}
    hosts = {block for chain in chains if chain[0] in long for block in chain[:-1]}
    tucked: dict[Block, list[Block]] = {}
    for chain in chains[1:]:
        preds = chain[0].preds
        if chain[0] not in long and len(preds) == 1 and preds[0] in hosts and conditional(preds[0]) is not None:
            tucked[preds[0]] = chain
    moved = {chain[0] for chain in tucked.values()}
    blocks = []
    for chain in chains:
        if chain[0] not in moved:
            for block in chain:
                blocks += [block, *tucked.get(block, [])]
    return blocks
