"""Removes instructions whose results nothing needs, cycles of phis too."""

from pyllc.mir.code import Reg
from pyllc.mir.function import Function


def remove_dead_code(fn: Function) -> None:
    instrs = fn.instrs()
    work = []
    for inst in instrs:
        inst.mark = 0
        if not inst.removable or not inst.defs or inst.defs[0].unit >= 0:
            inst.mark = 1
            work.append(inst)
    while work:
        for arg in work.pop().args:
            if isinstance(arg, Reg):
                source = arg.inst
                if source is not None and not source.mark:
                    source.mark = 1
                    work.append(source)
    for inst in instrs:
        if not inst.mark:
            inst.erase()
