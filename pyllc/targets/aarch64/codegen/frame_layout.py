"""Decides the shape of a frame. Addresses fall down the page.

             the usual frame          a small one, which one store makes
             incoming arguments       incoming arguments
push_size    saved registers          objects
             x29 and x30 (<- x29)     saved registers
                                      x29 and x30 (<- x29, sp)
lower_size   objects
             outgoing arguments (<- sp)
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.target import Frame
from pyllc.ir.layout import align_up
from pyllc.mir.code import Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import StackObject
from pyllc.support.errors import unsupported
from pyllc.targets.aarch64.conventions import own_convention
from pyllc.targets.aarch64.function_info import function_info
from pyllc.targets.aarch64.machine import platform_of
from pyllc.targets.aarch64.protection import LARGEST_UNPROBED, probes_stack, signs_return, uses_shadow_stack
from pyllc.targets.aarch64.registers import BASE_POINTER, FP, FPR, GPR, LR, SP, STACK_ALIGNMENT

PUSHED_SIZE: Final = 8  # Of a register whose store can lower sp.
LARGEST_PUSH: Final = 240  # The largest aligned step by which a single `ldr` can move sp back up.


class Save:
    """One register, or two of one bank, that one instruction saves at `offset` from sp as it is after the push."""

    def __init__(self, regs: list[Reg], offset: int) -> None:
        self.regs = regs
        self.offset = offset
        self.end = offset + sum([reg.regclass.size for reg in regs])


def _in_pairs(general: list[Reg], floats: list[Reg]) -> list[Save]:
    saves: list[Save] = []
    for regs in (general, floats):
        for index in range(0, len(regs), 2):
            pair = regs[index : index + 2]
            saves.append(Save(pair, align_up(saves[-1].end if saves else 0, pair[0].regclass.size)))
    return saves


def _asks_for_frame_pointer(fn: Function, frame: Frame) -> bool:
    """Apple's tools walk the chain of frame records, so there a function that calls has one unless it says not."""
    wanted = fn.source.attributes.get('"frame-pointer"') or ("non-leaf" if platform_of(fn.machine).darwin else "")
    return wanted == "all" or (wanted.startswith("non-leaf") and frame.calls) or function_info(fn).needs_frame_pointer


def _choose_base(fn: Function, frame: Frame, realigned: bool) -> Reg:
    """The register from which the objects are addressed. Inline assembly or a call may overwrite the usual one."""
    if not fn.frame.dynamic:
        return SP
    others = [reg for reg in own_convention(fn).saved if reg.bank is GPR and reg.unit > BASE_POINTER.unit]
    for reg in [BASE_POINTER, *others]:
        if reg.first_unit not in frame.written and not fn.machine.has(f"reserve-{reg.name}"):
            return reg
    if realigned:
        raise unsupported("a call or inline assembly that overwrites x19, in a frame of variable size and alignment,")
    return FP


class FrameLayout:
    def __init__(self, fn: Function, frame: Frame) -> None:
        self.align = max(frame.align, STACK_ALIGNMENT)
        self.probed = probes_stack(fn) and frame.size + frame.align > LARGEST_UNPROBED
        self.realigned = frame.align > STACK_ALIGNMENT or self.probed
        self.variable = fn.frame.dynamic or self.realigned  # Then only x29 says where the frame began.
        self.has_frame_pointer = self.variable or _asks_for_frame_pointer(fn, frame)
        self.base = _choose_base(fn, frame, self.realigned)

        general = self._general_saves(frame)
        floats = [reg for reg in frame.saved if reg.bank is FPR]
        self.saves = _in_pairs(general, floats)
        self.signs_return = signs_return(fn, saves_link=LR in general)
        self.shadows_return = LR in general and uses_shadow_stack(fn)

        saves_size = self.saves[-1].end if self.saves else 0
        above_saves = align_up(saves_size, frame.align)
        is_small = above_saves + frame.size <= LARGEST_PUSH
        if self.saves and is_small and not fn.frame.outgoing_size and not self.variable:
            self.push_size = align_up(above_saves + frame.size, STACK_ALIGNMENT)  # By which the first save lowers sp.
            self.lower_size = 0  # By which sp is lowered after the saves.
            self.objects_offset = above_saves  # From sp.
        else:
            self.push_size = align_up(saves_size, STACK_ALIGNMENT)
            self.lower_size = align_up(frame.size, STACK_ALIGNMENT)
            self.objects_offset = 0
        first_size = self.saves[0].regs[0].regclass.size if self.saves else 0
        self.pushes = first_size == PUSHED_SIZE and self.push_size <= LARGEST_PUSH  # Or else sp is lowered apart.

    def _general_saves(self, frame: Frame) -> list[Reg]:
        """The general registers to save, from the lowest address."""
        regs = []
        if self.has_frame_pointer or FP.first_unit in frame.written:
            regs.append(FP)
        if self.has_frame_pointer or LR.first_unit in frame.written or frame.calls:
            regs.append(LR)
        if self.base is not SP and self.base is not FP:
            regs.append(self.base)
        return regs + [reg for reg in frame.saved if reg.bank is GPR]

    def address_of(self, slot: StackObject) -> tuple[Reg, int]:
        """The register from which a stack object is reached, and its offset from that."""
        if slot.kind == "outgoing":
            return SP, slot.offset
        if slot.kind == "fixed":
            if self.variable:
                return FP, slot.offset + self.push_size
            return SP, slot.offset + self.push_size + self.lower_size
        if self.base is FP:
            return FP, slot.offset - self.lower_size
        return self.base, slot.offset + self.objects_offset
