"""Needs a finished frame. Joins neighbouring loads and stores into pairs, and updates of their base into them."""

from __future__ import annotations

from typing import Final

from pyllc.mir.code import Instr, Reg
from pyllc.mir.flags import FRAME
from pyllc.mir.function import Function
from pyllc.targets.aarch64.registers import SP

WINDOW: Final = 12


def _units(regs: list[Reg]) -> int:
    """A set of registers, with the vector registers folded onto a few bits to keep it a small integer."""
    found = 0
    for reg in regs:
        cls = reg.regclass
        for unit in range(reg.unit, reg.unit + cls.width):
            found |= 1 << (unit if not cls.bank.first else 33 + unit % 28)
    return found


def _is_plain(inst: Instr) -> bool:
    """A single access at a register plus a number."""
    simple = (inst.mem is None or inst.mem.simple) and not inst.flags & FRAME
    return "access" in inst.op.tags and isinstance(inst.args[-1], int) and simple


def _data(inst: Instr) -> Reg:
    return inst.dest if inst.op.loads else inst.reg(0)


def _apart(a: Instr, b: Instr) -> bool:
    """Whether two accesses can change places. `a` is plain, and its base is not written between them."""
    if not (b.op.stores or (a.op.stores and b.op.loads)):
        return True
    if not _is_plain(b) or a.args[-2] is not b.args[-2]:
        return False
    return a.imm(-1) + int(a.op.tags["access"]) <= b.imm(-1) or b.imm(-1) + int(b.op.tags["access"]) <= a.imm(-1)


def combine_accesses(fn: Function) -> None:
    for block in fn.blocks:
        for inst in block.instrs():
            if inst.attached and "pair" in inst.op.tags and _is_plain(inst):
                _pair(fn, inst)
        for inst in block.instrs():
            if inst.attached and "post" in inst.op.tags and isinstance(inst.args[-1], int) and inst.args[-2] is not SP:
                _write_back(fn, inst)


def _pair(fn: Function, first: Instr) -> None:
    """The second moves up to the first, or else the first down to the second."""
    op, base, size = first.op, first.reg(-2), int(first.op.tags["access"])
    read, written = 0, _units(first.defs)
    between: list[Instr] = []
    second = first.next
    while second is not None and len(between) < WINDOW and not second.op.effects and not written & _units([base]):
        if (
            second.op is op
            and second.args[-2] is base
            and _is_plain(second)
            and abs(second.imm(-1) - first.imm(-1)) == size
        ):
            low, high = (first, second) if first.imm(-1) < second.imm(-1) else (second, first)
            changed = _units([reg for inst in between for reg in inst.defs])
            busy = changed | (read if op.loads else 0)
            distinct = op.stores or first.dest is not second.dest
            for mover, place in ((second, first), (first, second)):
                free = not busy & _units([_data(mover)]) and all([_apart(mover, inst) for inst in between])
                if free and distinct and low.imm(-1) % size == 0 and -64 <= low.imm(-1) // size < 64:
                    data = [_data(low), _data(high)]
                    pair = place.clone(data if op.loads else [])
                    pair.op = fn.machine.isa[op.tags["pair"]]
                    pair.args = [*([] if op.loads else data), base, low.imm(-1)]
                    place.block.insert(pair, place)
                    first.erase()
                    second.erase()
                    return
        read, written = read | _units(second.regs()), written | _units(second.defs)
        between.append(second)
        second = second.next


def _step(inst: Instr, base: Reg) -> int:
    """By how much it adds to the base in place, or 0."""
    sign = {"ADDXri": 1, "SUBXri": -1}.get(inst.op.name, 0)
    return sign * inst.imm(1) if sign and inst.dest is base and inst.args[0] is base else 0


def _write_back(fn: Function, access: Instr) -> None:
    base, offset, scale = access.reg(-2), access.imm(-1), int(access.op.tags.get("scale", "0"))
    mask = _units([base])
    if _units(access.defs + access.regs()[:-1]) & mask:
        return
    for forward in (True, False):
        inst = access.next if forward else access.prev
        for _ in range(WINDOW):
            if inst is None or inst.op.effects:
                break
            step = _step(inst, base)
            fits = step % scale == 0 and -64 <= step // scale < 64 if scale else -256 <= step < 256
            if step and fits and (offset == 0 or (forward and offset == step)):
                access.op = fn.machine.isa[access.op.tags["post" if forward and offset == 0 else "pre"]]
                access.args[-1] = step
                access.defs.append(base)
                inst.erase()
                return
            if _units(inst.defs + inst.regs()) & mask:
                break
            inst = inst.next if forward else inst.prev
