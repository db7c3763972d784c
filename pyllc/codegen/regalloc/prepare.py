"""Leaves SSA form: phis, tied operands and sub-register operations become copies."""

from __future__ import annotations

from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.flags import EXTRA_DEF
from pyllc.mir.function import Function


def leave_ssa(fn: Function) -> None:
    """Each phi gets a register of its own, which every predecessor writes. So copies never have to be parallel."""
    b = Builder(fn)
    exits: dict[Block, Instr | None] = {}
    for inst in fn.instrs():
        op = inst.op
        if op is G.PHI:
            carrier = fn.new_like(inst.dest)
            for index in range(0, len(inst.args), 2):
                pred = inst.label(index + 1)
                if pred not in exits:
                    exits[pred] = pred.first_terminator()
                pred.insert(Instr(G.COPY, [carrier], [inst.args[index]], pred), exits[pred]).flags = EXTRA_DEF
            inst.op, inst.args = G.COPY, [carrier]
        elif op.constrained:
            b.at(inst)
            _untie(b, inst)
        elif op is G.EXTRACT_SUBREG or op is G.INSERT_SUBREG or op is G.SUBREG_TO_REG:
            b.at(inst)
            _lower_subregister(b, inst)


def _untie(b: Builder, inst: Instr) -> None:
    """`d = op s`, with `s` tied to `d`, becomes `d = COPY s; d = op d`."""
    for index, role in enumerate(inst.op.uses):
        if role.tied >= 0:
            dest = inst.defs[role.tied]
            b.emit(G.COPY, [dest], [inst.args[index]]).flags = EXTRA_DEF
            inst.args[index], dest.inst = dest, inst


def _lower_subregister(b: Builder, inst: Instr) -> None:
    """Within one unit, it is a copy between classes. A tuple is split into its members, and joined again."""
    index = b.machine.registers.subregs[inst.word(-1)]
    extracts = inst.op is G.EXTRACT_SUBREG
    whole, part = (inst.reg(0), inst.dest) if extracts else (inst.dest, inst.reg(-2))
    if whole.regclass.width == 1:
        inst.op, inst.args = G.COPY, [whole if extracts else part]
        return
    units: list[Reg] = [b.fn.new_in_class(index.cls) for _ in range(whole.regclass.width)]
    if extracts:
        units[index.offset] = part
        inst.op, inst.defs, inst.args = G.REG_SPLIT, units, [whole]
        return
    b.emit(G.REG_SPLIT, list(units), [inst.args[0]])
    units[index.offset] = part
    inst.op, inst.args = G.REG_SEQUENCE, list(units)
