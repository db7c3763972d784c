"""Removes instructions whose results nothing needs, cycles of phis too."""

from __future__ import annotations

from pyllc.mir.code import Reg
from pyllc.mir.function import Function


def remove_dead_code(fn: Function) -> None:
    instrs = fn.instrs()
    work = [inst for inst in instrs if not inst.removable or not inst.defs or inst.defs[0].physical]
    needed = set(work)
    while work:
        for arg in work.pop().args:
            if isinstance(arg, Reg):
                source = arg.inst
                if source is not None and source not in needed:
                    needed.add(source)
                    work.append(source)
    for inst in instrs:
        if inst not in needed:
            inst.erase()
