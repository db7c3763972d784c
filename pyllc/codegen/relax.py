"""Branch relaxation. Needs the final layout; leaves every branch within the `reach=` bytes that its opcode declares."""

from __future__ import annotations

from pyllc.codegen.branches import set_target
from pyllc.codegen.target import Backend
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr
from pyllc.mir.function import Function


def relax_branches(fn: Function, backend: Backend) -> None:
    while far := _out_of_reach(fn):
        added: dict[Block, list[Block]] = {}
        order = list(fn.blocks)
        following = dict(zip(order, order[1:], strict=False))
        for block, inst in reversed(far):
            _relax(Builder(fn), backend, inst, added.setdefault(block, []), following.get(block))
        fn.blocks = [each for block in order for each in [block, *added.get(block, [])]]


def _out_of_reach(fn: Function) -> list[tuple[Block, Instr]]:
    """Sizes are upper bounds, so distances are too."""
    size, at = fn.machine.size, 0
    branches: list[tuple[Instr, int]] = []
    for block in fn.blocks:
        at = block.mark = at + max(block.align - 1, 0)
        inst = block.first
        while inst is not None:
            if (inst.op.branch or inst.op.jump) and "reach" in inst.op.tags:
                branches.append((inst, at))
            at += size(inst)
            inst = inst.next
    far = []
    for inst, at in branches:
        target = inst.target
        assert target is not None
        if abs(target.mark - at) >= int(inst.op.tags["reach"]):
            far.append((inst.block, inst))
    return far


def _relax(b: Builder, backend: Backend, inst: Instr, added: list[Block], following: Block | None) -> None:
    """`added` has the new blocks that will stand between this one and the `following` one."""
    fn, block, target = b.fn, inst.block, inst.target
    assert target is not None
    if inst.op.jump:
        b.at(inst)
        backend.far_jump(b, target)
        inst.erase()
        return
    if inst.next is not None:
        added.insert(0, fn.split_block(block, inst.next))
    skip = added[0] if added else following
    assert skip is not None
    if fn.machine.reverse(inst):
        set_target(inst, skip)
        block.insert(fn.machine.jump(block, target))
        return
    step = fn.new_block()
    step.insert(fn.machine.jump(step, target))
    added.insert(0, step)
    set_target(inst, step)
    block.insert(fn.machine.jump(block, skip))
