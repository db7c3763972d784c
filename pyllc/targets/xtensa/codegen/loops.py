"""Zero-overhead loops, for counted inner loops that make no call. It takes three passes.

xtensa-counters finds the counters, and xtensa-loops converts the loops whose final layout allows it:

    top: ...                                loop a8, end
         addi a8, a8, -1      becomes       ...
         bnez a8, top                  end:

xtensa-align-loops then pads ahead of each.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import NO_NOTES, Block, Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import StackObject
from pyllc.targets.xtensa.machine import info

LONGEST_BODY: Final = 250  # In bytes. `loop` reaches 256.
MOST_BLOCKS: Final = LONGEST_BODY // 2  # No instruction is shorter than two bytes.
LOOP_SIZE: Final = 3
JUMP_SIZE: Final = 3


def mark_counters(fn: Function) -> None:
    """Needs selected SSA form. Finds counters that step by -1, and that only their own branch reads."""
    if not fn.machine.has("loop"):
        return
    for block in fn.blocks:
        branch = block.first_terminator()
        if branch is None or branch.op.name not in ("BEQZ", "BNEZ"):
            continue
        step = branch.reg(0).inst
        if step is None or step.op.name != "ADDI" or step.args[1] != -1 or step.block is not block:
            continue
        phi = step.reg(0).made_by(G.PHI)
        if phi is not None and phi.dest.uses == 1 and step.dest.uses == 2 and phi.reads(step.dest):
            step.op = fn.machine.isa["COUNTDOWN"]
            step.move(block, branch)


def make_loops(fn: Function) -> None:
    """Needs the final layout, before branch relaxation.

    Inline assembly may set the loop registers, and its size, on which a loop's alignment rests, is unknown.
    A count of zero means 2**32 turns, both to `loop` and to the countdown that it replaces.
    """
    if not fn.machine.has("loop") or fn.has_inline_asm or info(fn).has_islands:
        return
    blocks, fn.blocks = fn.blocks, []
    positions = {block: index for index, block in enumerate(blocks)}
    branches_to = dict.fromkeys(blocks, 0)
    for block in blocks:
        for target in block.targets():
            branches_to[target] += 1
    for last, latch in enumerate(blocks):
        fn.blocks.append(latch)
        branch = latch.first_terminator()
        if branch is None or branch.op.name != "BNEZ":
            continue
        step = branch.prev
        if step is None or step.op.name != "COUNTDOWN":
            continue
        first = positions[branch.label(1)]
        if (
            first > 0
            and 0 <= last - first < MOST_BLOCKS
            and _is_simple(fn, blocks[first : last + 1], step, branches_to)
        ):
            _convert(fn, step, branch)


def _is_simple(fn: Function, body: list[Block], step: Instr, branches_to: dict[Block, int]) -> bool:
    """Whether a loop is short, is entered only by falling into its top, and leaves the counter alone."""
    inner_branches = [target for block in body for target in block.targets() if target in body]
    if branches_to[body[0]] != 1 or sum([branches_to[block] for block in body]) != len(inner_branches):
        return False
    counter, size = step.dest, 0
    instrs = [inst for block in body for inst in block.instrs()]
    for inst in instrs:
        if inst.op.call or inst.op.inline or inst.op.name == "LOOP" or inst.block.address:
            return False
        size += fn.machine.size(inst)
        if inst.op.branch:  # It may yet be relaxed.
            size += JUMP_SIZE
    touching = [inst for inst in instrs if counter in inst.defs or inst.reads(counter)]
    return size <= LONGEST_BODY and step.args[0] is counter and touching == [step, step.next]


def _convert(fn: Function, step: Instr, branch: Instr) -> None:
    latch, header, isa = step.block, branch.label(1), fn.machine.isa
    end = fn.split_block(latch, branch.next)
    if step.prev is None:  # The last instruction may not be a branch, and branches may lead here.
        latch.insert(Instr(isa["NOP"], [], [], latch))
    # The register no longer counts, so it holds none of the counter's values.
    header.notes = [note for note in header.notes if not _is_register(note.dest, step.dest)]
    step.notes = NO_NOTES
    step.erase()
    branch.erase()
    start = fn.new_block()
    start.falls_through = latch.falls_through = True
    start.insert(Instr(isa["LOOP"], [], [step.dest, end], start))
    at = len(fn.blocks) - 1
    while fn.blocks[at] is not header:  # From the end, which is near.
        at -= 1
    fn.blocks.insert(at, fn.blocks.pop())


def _is_register(location: Reg | StackObject, reg: Reg) -> bool:
    return isinstance(location, Reg) and location.first_unit == reg.first_unit


def align_loops(fn: Function) -> None:
    """Needs final sizes. A loop's first instruction must not cross a four-byte boundary."""
    machine = fn.machine
    if not machine.has("loop"):
        return
    at, nop = 0, machine.isa["NOP_N" if machine.has("density") else "NOP"]
    for block, following in zip(fn.blocks, fn.blocks[1:], strict=False):
        for inst in block.instrs():
            if inst.op.name != "LOOP":
                at += machine.size(inst)
                continue
            first_size = 3 if following.first is None else min(machine.size(following.first), 3)
            while (at + LOOP_SIZE) % 4 + first_size > 4:
                at += machine.size(block.insert(Instr(nop, [], [], block), inst))
            at += LOOP_SIZE
