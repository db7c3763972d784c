"""Leaves SSA form. Needs folded operands; leaves variables: virtual registers that may have several definitions.

The shared coalescer finds the registers that can be one variable. The copies that remain become MOVs.
"""

from __future__ import annotations

from pyllc.codegen.regalloc.coalesce import coalesce
from pyllc.codegen.regalloc.intervals import Interval
from pyllc.codegen.regalloc.liveness import Liveness
from pyllc.codegen.regalloc.prepare import leave_ssa
from pyllc.mir import generic as G
from pyllc.mir.analysis.cfg import ControlFlow
from pyllc.mir.code import Reg
from pyllc.mir.function import Function


def make_variables(fn: Function) -> None:
    order = ControlFlow(fn).order
    leave_ssa(fn)
    liveness = Liveness(fn, order)
    coalesce(liveness)
    variables: dict[Interval, Reg] = {}  # The first register that is met in an interval stands for them all.
    for inst in fn.instrs():
        inst.defs = [variables.setdefault(liveness.interval(reg), reg) for reg in inst.defs]
        for index, arg in enumerate(inst.args):
            if isinstance(arg, Reg):
                inst.args[index] = variables.setdefault(liveness.interval(arg), arg)
        if inst.op is G.IMPLICIT_DEF or (inst.op is G.COPY and inst.dest is inst.args[0]):
            inst.erase()
        elif inst.op is G.COPY:
            inst.op = fn.machine.isa["MOV"]
            inst.flags = 0
    for inst in fn.instrs():
        for reg in inst.defs:
            reg.inst = inst
