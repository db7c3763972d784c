"""The load and store optimiser. Needs a finished frame. Joins neighbouring accesses, and steps of their base into them.

    ldr x1, [x0]
    ldr x2, [x0, #8]        ldp x1, x2, [x0], #16
    add x0, x0, #16

The last two operands of an access are its base and its offset. The tags of its opcode give its size (`access`, or
`scale` for each half of a pair) and the opcodes of its other forms (`pair`, `pre` and `post`).
"""

from __future__ import annotations

from typing import Final

from pyllc.mir.analysis.aliasing import may_conflict
from pyllc.mir.code import Instr, Reg
from pyllc.mir.flags import FRAME
from pyllc.mir.function import Function
from pyllc.targets.aarch64.immediates import fits_pair_offset, fits_unscaled
from pyllc.targets.aarch64.registers import GPR, SP

WINDOW: Final = 12  # How many instructions are searched for a partner. It keeps the pass linear.
UPDATE_WINDOW: Final = 32  # The same for a step of the base, which the scheduler may have moved far.
SHARED_BITS: Final = 28  # For the other banks, so that a set of registers is a small integer under mypyc.


def _register_set(regs: list[Reg]) -> int:
    """A bit for each general register. A few others share theirs, so two sets may seem to meet when they do not."""
    bits = 0
    for reg in regs:
        cls = reg.regclass
        for unit in range(reg.unit, reg.unit + cls.width):
            bits |= 1 << (unit if cls.bank is GPR else GPR.units + unit % SHARED_BITS)
    return bits


def _is_plain(inst: Instr) -> bool:
    """Whether it is a single access at a register plus a number, which is free to move."""
    if "access" not in inst.op.tags or not isinstance(inst.args[-1], int):
        return False
    return (inst.mem is None or inst.mem.simple) and not inst.flags & FRAME


def _size(access: Instr) -> int:
    return int(access.op.tags["access"])


def _data(access: Instr) -> Reg:
    """The register that is loaded or stored."""
    return access.dest if access.op.loads else access.reg(0)


def combine_accesses(fn: Function) -> None:
    for block in fn.blocks:
        for inst in block.instrs():
            if inst.attached and "pair" in inst.op.tags and _is_plain(inst):
                _find_partner(fn, inst)
        for inst in block.instrs():
            if inst.attached and "post" in inst.op.tags and isinstance(inst.args[-1], int) and inst.args[-2] is not SP:
                _fold_base_update(fn, inst)


def _find_partner(fn: Function, first: Instr) -> None:
    """Makes a pair of an access and a later one. That moves up to the first, or else the first moves down to it."""
    base = _register_set([first.reg(-2)])
    if _register_set(first.defs) & base:
        return
    between: list[Instr] = []
    read = written = 0  # By the instructions between.
    second = first.next
    while second is not None and len(between) < WINDOW and not second.op.effects and not written & base:
        if second.op is first.op and _can_pair(first, second):
            busy = written | read if first.op.loads else written
            for mover, stayer in ((second, first), (first, second)):
                is_free = not busy & _register_set([_data(mover)])
                if is_free and not any([may_conflict(fn, mover, inst) for inst in between]):
                    _replace_by_pair(fn, mover, stayer)
                    return
        read |= _register_set(second.regs())
        written |= _register_set(second.defs)
        between.append(second)
        second = second.next


def _can_pair(first: Instr, second: Instr) -> bool:
    """Whether one instruction can do two accesses of the same opcode."""
    if second.args[-2] is not first.args[-2] or not _is_plain(second):
        return False
    if first.op.loads and first.dest is second.dest:
        return False
    offset, other, size = first.imm(-1), second.imm(-1), _size(first)
    return abs(other - offset) == size and fits_pair_offset(min(offset, other), size)


def _replace_by_pair(fn: Function, mover: Instr, stayer: Instr) -> None:
    low, high = (mover, stayer) if mover.imm(-1) < stayer.imm(-1) else (stayer, mover)
    data, address = [_data(low), _data(high)], low.args[-2:]
    pair = stayer.clone([])
    pair.op = fn.machine.isa[stayer.op.tags["pair"]]
    pair.mem = None
    if low.mem is not None and high.mem is not None and low.mem.is_spill == high.mem.is_spill:
        pair.mem = low.mem.joined(high.mem)
    if stayer.op.loads:
        pair.defs, pair.args = data, address
    else:
        pair.args = [*data, *address]
    stayer.block.insert(pair, stayer)
    mover.hand_over_notes(pair)
    mover.erase()
    stayer.erase()


def _step_of(inst: Instr, base: Reg) -> int:
    """How much an instruction adds to the base in place, or 0."""
    name = inst.op.name
    if name not in ("ADDXri", "SUBXri") or inst.dest is not base or inst.args[0] is not base:
        return 0
    return inst.imm(1) if name == "ADDXri" else -inst.imm(1)


def _nearest_update(access: Instr, forward: bool) -> Instr | None:
    """The next or the previous instruction to touch the base, if that is a step which the access could make."""
    base = access.reg(-2)
    base_set = _register_set([base])
    inst = access.next if forward else access.prev
    for _ in range(UPDATE_WINDOW):
        if inst is None or inst.op.effects:
            return None
        if _register_set(inst.defs + inst.regs()) & base_set:
            step, scale = _step_of(inst, base), access.op.tags.get("scale")
            fits = fits_unscaled(step) if scale is None else fits_pair_offset(step, int(scale))
            return inst if step and fits else None
        inst = inst.next if forward else inst.prev
    return None


def _fold_base_update(fn: Function, access: Instr) -> None:
    """Lets an access write its base back.

    ldr x1, [x0]      then   add x0, x0, #8       ldr x1, [x0], #8
    ldr x1, [x0, #8]  then   add x0, x0, #8       ldr x1, [x0, #8]!
    ldr x1, [x0]      after  add x0, x0, #8       ldr x1, [x0, #8]!
    """
    base, offset = access.reg(-2), access.imm(-1)
    data = access.defs + access.regs()[:-1]
    if _register_set(data) & _register_set([base]):
        return
    later = _nearest_update(access, forward=True)
    if later is not None and offset == 0:
        _write_back(fn, access, later, "post")
    elif later is not None and offset == _step_of(later, base):
        _write_back(fn, access, later, "pre")
    elif offset == 0 and (earlier := _nearest_update(access, forward=False)) is not None:
        _write_back(fn, access, earlier, "pre")


def _write_back(fn: Function, access: Instr, update: Instr, form: str) -> None:
    base = access.reg(-2)
    access.op = fn.machine.isa[access.op.tags[form]]
    access.args[-1] = _step_of(update, base)
    access.defs.append(base)
    update.hand_over_notes(access)
    update.erase()
