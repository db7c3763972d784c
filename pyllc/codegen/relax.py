"""Branch relaxation. Needs the final layout; leaves every branch within the `reach=` bytes that its opcode declares.

A conditional branch borrows a jump nearby, or else goes round a new one. A jump goes by way of other jumps, put where
no code falls through.
"""

from __future__ import annotations

from bisect import bisect_left, insort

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
        jumps: dict[Block | None, list[Instr]] = {}  # By target, those that a branch could borrow.
        for block in order if fn.level else []:
            if block.last is not None and block.last.op.jump:
                jumps.setdefault(block.last.target, []).append(block.last)
        homes = {inst: inst.block for each in [branches, *jumps.values()] for inst in each}
        for inst in reversed(branches):
            near = _nearest(inst, jumps.setdefault(inst.target, []))
            if near is None:
                jump = _go_round(fn, inst, added.setdefault(homes[inst], []), following.get(homes[inst]))
                jump.mark, homes[jump] = inst.mark, homes[inst]
                insort(jumps[jump.target], jump, key=_offset)
            else:
                set_target(inst, _own_block(fn, near, homes[near], added.setdefault(homes[near], [])))
        if not branches:
            _add_steps(fn, far, added)
        fn.blocks = [each for block in order for each in [block, *added.get(block, [])]]


def _offset(inst: Instr) -> int:
    return inst.mark


def _nearest(branch: Instr, jumps: list[Instr]) -> Instr | None:
    """Of those that are likely to stay within its reach, as other branches grow."""
    at, reach = bisect_left(jumps, branch.mark, key=_offset), int(branch.op.tags["reach"]) * 7 // 8
    near = [jump for jump in jumps[max(at - 1, 0) : at + 1] if abs(jump.mark - branch.mark) < reach]
    return near[0] if near else None


def _own_block(fn: Function, jump: Instr, home: Block, added: list[Block]) -> Block:
    block = jump.block
    if jump.prev is not None:
        added.insert(0 if block is home else added.index(block) + 1, fn.split_block(block, jump))
        block.falls_through = True
    return jump.block


def _go_round(fn: Function, inst: Instr, added: list[Block], following: Block | None) -> Instr:
    """Gives the jump to its target."""
    block, target = inst.block, inst.target
    assert target is not None
    if inst.next is not None:
        added.insert(0, fn.split_block(block, inst.next))
    skip = added[0] if added else following
    assert skip is not None
    if fn.machine.reverse(inst):
        set_target(inst, skip)
        return block.insert(fn.machine.jump(block, target))
    added.insert(0, _step_to(fn, target))
    set_target(inst, added[0])
    block.insert(fn.machine.jump(block, skip))
    return added[0].instrs()[0]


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
