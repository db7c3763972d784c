"""Finds the counters of a loop, and groups the accesses whose addresses advance with them."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.analysis.addresses import is_sum
from pyllc.mir.code import Block, Instr, Loop, Reg
from pyllc.mir.types import LLT, signed

DEPTH: Final = 6  # Of the arithmetic between a counter and an address.
MOST_STREAMS: Final = 16  # A loop with more is left alone, which keeps the search linear.
PREFETCH_REACH: Final = 4095  # A prefetch runs far ahead of its accesses, and is best off their pointer all the same.


class Affine:
    """`counter * scale * stride + sum(term * factor) + offset`, where the stride and the terms are invariant."""

    def __init__(self) -> None:
        self.counter: Reg | None = None
        self.scale = 0
        self.stride: Reg | None = None
        self.terms: list[tuple[Reg, int]] = []
        self.offset = 0


class Stream:
    """Accesses whose addresses differ by constants."""

    def __init__(self, form: Affine) -> None:
        self.form = form
        self.accesses: list[tuple[Instr, int]] = []
        self.lowest = form.offset
        self.highest = form.offset

    def takes(self, form: Affine, reach: int) -> bool:
        own = self.form
        in_step = own.counter is form.counter and own.scale == form.scale and own.stride is form.stride
        return in_step and own.terms == form.terms and self.highest - reach <= form.offset <= self.lowest + reach

    def add(self, access: Instr, offset: int) -> None:
        self.accesses.append((access, offset))
        self.lowest, self.highest = min(self.lowest, offset), max(self.highest, offset)


class Induction:
    """For a loop with one entry and one latch. `steps` has each counter's phi, with the constant that it adds."""

    def __init__(self, loop: Loop, entry: Block, latch: Block, word: LLT) -> None:
        self.loop = loop
        self.entry = entry
        self.latch = latch
        self.steps: dict[Reg, int] = {}
        for phi in loop.header.phis():
            update = self.following(phi.dest).made_by(G.ADD)
            if phi.ty is word and update is not None and update.reg(0) is phi.dest and update.reg(1).constant:
                self.steps[phi.dest] = signed(update.reg(1).value, phi.ty.bits)

    def start(self, counter: Reg) -> Reg:
        """A phi's value in the first round."""
        return _incoming(counter, self.entry)

    def following(self, counter: Reg) -> Reg:
        """A phi's value in the next round."""
        return _incoming(counter, self.latch)

    def is_invariant(self, reg: Reg) -> bool:
        inst = reg.inst
        return inst is not None and (inst.op in (G.GLOBAL_VALUE, G.FRAME_INDEX) or not self.loop.contains(inst.block))

    def streams(self, reach: int) -> list[Stream]:
        """The accesses of one stream are at most `reach` bytes apart. Those of inner loops are left out."""
        streams: list[Stream] = []
        instrs = [inst for block in self.loop.members if block.loop is self.loop for inst in block.instrs()]
        prefetches = [inst for inst in instrs if "prefetches" in inst.op.tags]
        for inst in [inst for inst in instrs if _is_access(inst)] + prefetches:
            form = Affine()
            if not self._gather(form, inst.reg(-1), 1, None, DEPTH) or form.counter is None:
                continue
            farthest = reach if inst.op.generic else PREFETCH_REACH
            stream = next((stream for stream in streams if stream.takes(form, farthest)), None)
            if stream is None:
                if len(streams) == MOST_STREAMS:
                    return []
                stream = Stream(form)
                streams.append(stream)
            stream.add(inst, form.offset)
        return streams

    def _gather(self, form: Affine, reg: Reg, factor: int, stride: Reg | None, depth: int) -> bool:
        """Adds `reg * factor * stride` to a form. Gives whether that is still affine."""
        inst = reg.inst
        if reg in self.steps:
            first = form.counter is None
            form.counter, form.scale, form.stride = reg, factor, stride
            return first
        if inst is None or not depth:
            return False
        if reg.constant and stride is None:
            form.offset += factor * signed(reg.value, reg.ty.bits)
            return True
        if self.is_invariant(reg):
            form.terms.append((reg, factor))
            return stride is None
        return self._gather_operands(form, inst, factor, stride, depth - 1)

    def _gather_operands(self, form: Affine, inst: Instr, factor: int, stride: Reg | None, depth: int) -> bool:
        op = inst.op
        if is_sum(inst) or op is G.PTR_ADD or op is G.SUB:
            if not self._gather(form, inst.reg(0), factor, stride, depth):
                return False
            return self._gather(form, inst.reg(1), -factor if op is G.SUB else factor, stride, depth)
        if (op is G.SHL or op is G.MUL) and inst.reg(1).constant:
            k, bits = inst.reg(1).value, inst.ty.bits
            by = signed(k, bits) if op is G.MUL else 1 << min(k, bits)
            return self._gather(form, inst.reg(0), factor * by, stride, depth)
        if op is G.MUL and stride is None:
            for index in (0, 1):
                if self.is_invariant(inst.reg(index)):
                    return self._gather(form, inst.reg(1 - index), factor, inst.reg(index), depth)
        return False


def _is_access(inst: Instr) -> bool:
    """Whether it is a plain load or store. Its address is its last operand, as that of a target's prefetch is."""
    return inst.op.generic and inst.mem is not None and inst.mem.size > 0 and not inst.op.effects


def _incoming(counter: Reg, pred: Block) -> Reg:
    phi = counter.inst
    assert phi is not None
    return phi.reg(0 if phi.args[1] is pred else 2)
