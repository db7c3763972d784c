"""Brings a function that was saved in an earlier version of the format up to date. docs/mir.md lists the changes.

What concerns one target is in its `Target.upgrade`, which runs afterwards.
"""

from __future__ import annotations

from pyllc.mir import generic as G
from pyllc.mir.flags import INLINE, NSW
from pyllc.mir.function import Function


def upgrade(fn: Function, version: int) -> None:
    if version < 2:
        for inst in fn.instrs():
            if inst.op in (G.MEMCPY, G.MEMMOVE, G.MEMSET) and inst.flags & NSW:
                inst.flags = INLINE
