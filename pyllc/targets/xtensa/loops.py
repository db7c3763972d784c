"""Zero-overhead loops, for counted inner loops that make no call."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr
from pyllc.mir.function import Function

LONGEST_BODY: Final = 250


def mark_counters(fn: Function) -> None:
    """Needs selected SSA form. Finds counters that step by -1, and that only their own branch reads."""
    for block in fn.blocks if fn.machine.has("loop") else []:
        branch = block.first_terminator()
        step = branch.reg(0).inst if branch is not None and branch.op.name in ("BEQZ", "BNEZ") else None
        if step is not None and step.op.name == "ADDI" and step.args[1] == -1 and step.block is block:
            phi = step.reg(0).made_by(G.PHI)
            if phi is not None and phi.dest.uses == 1 and step.dest.uses == 2 and phi.reads(step.dest):
                step.op = fn.machine.isa["COUNTDOWN"]
                step.move(block, branch)


def make_loops(fn: Function) -> None:
    """Needs the final layout, before branch relaxation.

    Inline assembly may set the loop registers, and its size, on which a loop's alignment rests, is unknown.
    A count of zero means 2**32 turns, both to `loop` and to the countdown that it replaces.
    """
    if not fn.machine.has("loop") or fn.has_inline_asm or fn.fact("islands"):
        return
    blocks = fn.blocks
    fn.blocks, entries = [], {block: 0 for block in blocks}
    for index, block in enumerate(blocks):
        block.index = index
        for target in block.targets():
            entries[target] += 1
    for block in blocks:
        fn.blocks.append(block)
        branch = block.first_terminator()
        step = None if branch is None or branch.op.name != "BNEZ" else branch.prev
        if branch is not None and step is not None and step.op.name == "COUNTDOWN":
            header = branch.label(1)
            body = blocks[header.index : block.index + 1] if block.index - header.index < LONGEST_BODY // 2 else []
            if body and header.index and _is_simple(fn, body, step, entries):
                _convert(fn, step, branch)


def _is_simple(fn: Function, body: list[Block], step: Instr, entries: dict[Block, int]) -> bool:
    """Whether it is short, is entered only by falling into its top, and leaves the counter alone."""
    inside = [target for block in body for target in block.targets() if target in body]
    if entries[body[0]] != 1 or sum([entries[block] for block in body]) != len(inside):
        return False
    counter, size = step.dest, 0
    instrs = [inst for block in body for inst in block.instrs()]
    for inst in instrs:
        size += fn.machine.size(inst) + 3 * inst.op.branch
        if inst.op.call or inst.op.inline or inst.op.name == "LOOP" or inst.block.address:
            return False
    touching = [inst for inst in instrs if counter in inst.defs or inst.reads(counter)]
    return size <= LONGEST_BODY and step.args[0] is counter and touching == [step, step.next]


def _convert(fn: Function, step: Instr, branch: Instr) -> None:
    latch, header, isa = step.block, branch.label(1), fn.machine.isa
    end = fn.split_block(latch, branch.next)
    if step.prev is None:  # The last instruction may not be a branch, and branches may lead here.
        latch.insert(Instr(isa["NOP"], [], [], latch))
    step.erase()
    branch.erase()
    start = Block(fn.block_count)
    fn.block_count += 1
    start.insert(Instr(isa["LOOP"], [], [step.dest, end], start))
    at = len(fn.blocks) - 1
    while fn.blocks[at] is not header:
        at -= 1
    fn.blocks.insert(at, start)


def align_loops(fn: Function) -> None:
    """Needs final sizes. A loop's first instruction must not cross a four-byte boundary."""
    at, dense = 0, fn.machine.has("density")
    for block, following in zip(fn.blocks, fn.blocks[1:], strict=False) if fn.machine.has("loop") else []:
        for inst in block.instrs():
            if inst.op.name != "LOOP":
                at += fn.machine.size(inst)
                continue
            first = 3 if following.first is None else min(fn.machine.size(following.first), 3)
            while (at + 3) % 4 + first > 4:
                at += fn.machine.size(
                    block.insert(Instr(fn.machine.isa["NOP_N" if dense else "NOP"], [], [], block), inst)
                )
            at += 3
