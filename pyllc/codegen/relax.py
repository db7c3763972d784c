"""Branch relaxation. Needs the final layout; leaves every branch within the `reach=` bytes that its opcode declares.

A conditional branch goes round a jump. A jump goes by way of other jumps, put where no code falls through.
"""

from __future__ import annotations

from bisect import bisect_left

from pyllc.codegen.branches import set_target
from pyllc.errors import unsupported
from pyllc.mir.code import Block, Instr
from pyllc.mir.function import Function


def place_code(fn: Function) -> list[Instr]:
    """Sets the `mark` of each block and instruction to its offset, and gives the branches that have a reach.

    Sizes are upper bounds, so distances are too.
    """
    machine, at, branches = fn.machine, 0, []
    for block in fn.blocks:
        at = block.mark = at + max(block.align - 1, 0)
        inst = block.first
        while inst is not None:
            if inst.op.terminator and "reach" in inst.op.tags:
                branches.append(inst)
            inst.mark = at
            at += machine.size(inst)
            inst = inst.next
    return branches


def distance(branch: Instr) -> int:
    target = branch.target
    assert target is not None
    return target.mark - branch.mark


def relax_branches(fn: Function) -> None:
    while far := [inst for inst in place_code(fn) if abs(distance(inst)) >= int(inst.op.tags["reach"])]:
        order = list(fn.blocks)
        added: dict[Block, list[Block]] = {}  # The new blocks that will follow each.
        branches = [inst for inst in far if not inst.op.jump]
        following = dict(zip(order, order[1:], strict=False))
        for block, inst in [(inst.block, inst) for inst in reversed(branches)]:
            _go_round(fn, inst, added.setdefault(block, []), following.get(block))
        if not branches:
            _add_steps(fn, far, added)
        fn.blocks = [each for block in order for each in [block, *added.get(block, [])]]


def _go_round(fn: Function, inst: Instr, added: list[Block], following: Block | None) -> None:
    block, target = inst.block, inst.target
    assert target is not None
    if inst.next is not None:
        added.insert(0, fn.split_block(block, inst.next))
    skip = added[0] if added else following
    assert skip is not None
    if fn.machine.reverse(inst):
        set_target(inst, skip)
        block.insert(fn.machine.jump(block, target))
        return
    added.insert(0, _step_to(fn, target))
    set_target(inst, added[0])
    block.insert(fn.machine.jump(block, skip))


def _step_to(fn: Function, target: Block) -> Block:
    step = fn.new_block()
    step.insert(fn.machine.jump(step, target))
    return step


def _add_steps(fn: Function, jumps: list[Instr], added: dict[Block, list[Block]]) -> None:
    gaps = [block.last for block in fn.blocks if block.last is not None and block.last.op.barrier]
    places = [gap.mark for gap in gaps]
    steps: dict[tuple[int, Block], Block] = {}
    for jump in jumps:
        target, stride = jump.target, int(jump.op.tags["reach"]) * 3 // 4
        assert target is not None
        forward = distance(jump) > 0
        at = bisect_left(places, jump.mark + stride) - 1 if forward else bisect_left(places, jump.mark - stride)
        if gaps[at] is jump:
            raise unsupported("a jump this far")
        if (at, target) not in steps:
            steps[at, target] = _step_to(fn, target)
            added.setdefault(gaps[at].block, []).append(steps[at, target])
        set_target(jump, steps[at, target])
