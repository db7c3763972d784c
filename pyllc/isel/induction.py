"""Loop strength reduction. Needs generic machine IR before the legalizer, and its loops.

Addresses that advance with a loop counter become pointers that step, where the target's addressing modes do not
compute them for nothing. A counter that is left with only the exit test then counts down, or gives way to a pointer.
"""

from __future__ import annotations

from typing import Final

from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import DISJOINT, Block, Instr, Loop, Reg
from pyllc.mir.function import Function
from pyllc.mir.predicates import is_equality
from pyllc.mir.types import signed

DEPTH: Final = 6
MOST_POINTERS: Final = 8
PAGE: Final = 4096  # Accesses this close together cannot go all the way round the address space.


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


class Reducer:
    def __init__(self, fn: Function, target: Lowering, loop: Loop, entry: Block, latch: Block) -> None:
        self.b = Builder(fn)
        self.target = target
        self.loop = loop
        self.entry = entry
        self.latch = latch
        self.steps: dict[Reg, int] = {}
        for phi in loop.header.phis():
            update = self._incoming(phi, latch).made_by(G.ADD)
            if phi.ty is fn.word and update is not None and update.reg(0) is phi.dest and update.reg(1).constant:
                self.steps[phi.dest] = signed(update.reg(1).value, phi.ty.bits)

    def _incoming(self, phi: Instr, pred: Block) -> Reg:
        return phi.reg(0 if phi.args[1] is pred else 2)

    def _invariant(self, reg: Reg) -> bool:
        inst = reg.inst
        return inst is not None and (inst.op in (G.GLOBAL_VALUE, G.FRAME_INDEX) or not self.loop.contains(inst.block))

    def _gather(self, form: Affine, reg: Reg, factor: int, stride: Reg | None, depth: int) -> bool:
        """Adds `reg * factor * stride`, if it is affine."""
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
        if self._invariant(reg):
            form.terms.append((reg, factor))
            return stride is None
        op, depth = inst.op, depth - 1
        if op is G.ADD or op is G.PTR_ADD or op is G.SUB or (op is G.OR and inst.flags & DISJOINT):
            second = -factor if op is G.SUB else factor
            return self._gather(form, inst.reg(0), factor, stride, depth) and self._gather(
                form, inst.reg(1), second, stride, depth
            )
        if (op is G.SHL or op is G.MUL) and inst.reg(1).constant:
            by = signed(inst.reg(1).value, reg.ty.bits) if op is G.MUL else 1 << min(inst.reg(1).value, 64)
            return self._gather(form, inst.reg(0), factor * by, stride, depth)
        if op is G.MUL and stride is None:
            for index in (0, 1):
                if self._invariant(inst.reg(index)):
                    return self._gather(form, inst.reg(1 - index), factor, inst.reg(index), depth)
        return False

    def _streams(self) -> list[Stream]:
        streams: list[Stream] = []
        for inst in [inst for block in self.loop.blocks if block.loop is self.loop for inst in block.instrs()]:
            form = Affine()
            if inst.mem is None or not inst.mem.size or inst.op.effects or not inst.op.generic:
                continue
            if not self._gather(form, inst.reg(-1), 1, None, DEPTH) or form.counter is None:
                continue
            for stream in streams:
                other, reach = stream.form, self.target.largest_offset
                same = other.counter is form.counter and other.scale == form.scale and other.stride is form.stride
                if (
                    same
                    and other.terms == form.terms
                    and stream.highest - reach <= form.offset <= stream.lowest + reach
                ):
                    break
            else:
                if len(streams) == 2 * MOST_POINTERS:
                    return []
                stream = Stream(form)
                streams.append(stream)
            stream.accesses.append((inst, form.offset))
            stream.lowest, stream.highest = min(stream.lowest, form.offset), max(stream.highest, form.offset)
        return streams

    def _is_free(self, stream: Stream) -> bool:
        """Whether an indexed addressing mode serves as well as a pointer would."""
        form = stream.form
        if form.stride is not None or len(form.terms) > 1 or stream.lowest or stream.highest:
            return False
        return all([self.target.scales_index(form.scale, inst.memory.size) for inst, _ in stream.accesses])

    def _always_runs(self, stream: Stream) -> bool:
        return any([inst.block.dominates(self.latch) for inst, _ in stream.accesses])

    def run(self) -> None:
        streams = self._streams()
        for counter in self.steps:
            own = [stream for stream in streams if stream.form.counter is counter]
            if len(own) > MOST_POINTERS:
                continue
            test = self._exit_test(counter)
            replaceable = test is not None and self._only_feeds(counter, test, own)
            everything = replaceable and all([self._always_runs(stream) for stream in own])
            chosen = own if everything else [each for each in own if self._always_runs(each) and self._gains(each)]
            pointers = [self._step(stream, counter) for stream in chosen]
            if test is not None and everything:
                self._replace_test(counter, test, chosen[0] if chosen else None, pointers[0] if pointers else counter)

    def _gains(self, stream: Stream) -> bool:
        """Where the counter stays, a pointer's step must cost less than the address did."""
        form = stream.form
        simple = form.stride is None and len(form.terms) == 1 and self.target.adds_scaled(form.scale)
        return not self._is_free(stream) and (self.target.post_increments or not simple)

    def _exit_test(self, counter: Reg) -> Instr | None:
        assert counter.inst is not None
        branch = self.latch.exit()
        test = None if branch is None or branch.op is not G.BRCOND else branch.reg(0).made_by(G.ICMP)
        if test is None or test.dest.uses > 1 or not is_equality(test.word(0)) or not self._invariant(test.reg(2)):
            return None
        stays = branch is not None and (branch.args[1] is self.loop.header) == (test.word(0) == "ne")
        return test if stays and test.reg(1) is self._incoming(counter.inst, self.latch) else None

    def _only_feeds(self, counter: Reg, test: Instr, streams: list[Stream]) -> bool:
        """Whether the counter would be dead without the test and the streams."""
        accesses = {inst for stream in streams for inst, _ in stream.accesses}
        reached = [counter]
        for reg in reached:
            for user in reg.users():
                if user in accesses and (user.op.loads or user.args[0] is not reg):
                    continue
                if user is test or user is counter.inst:
                    continue
                if (
                    not user.op.pure
                    or user.op is G.PHI
                    or len(user.defs) != 1
                    or user.dest.unit >= 0
                    or len(reached) > 64
                ):
                    return False
                if user.dest not in reached:
                    reached.append(user.dest)
        return True

    def _before_loop(self) -> Builder:
        self.b.block, self.b.before = self.entry, self.entry.exit()
        return self.b

    def _outside(self, reg: Reg) -> Reg:
        inst = reg.inst
        assert inst is not None
        return self.b.make(inst.op, reg.ty, list(inst.args)) if self.loop.contains(inst.block) else reg

    def _address(self, stream: Stream, count: Reg) -> Reg:
        """Of the lowest access, when the counter has this value."""
        b, form = self._before_loop(), stream.form
        ty = stream.accesses[0][0].reg(-1).ty
        bases = [term for term, factor in form.terms if term.ty is ty and factor == 1][:1]
        distance = b.mul(count if form.stride is None else b.mul(count, self._outside(form.stride)), form.scale)
        for term, factor in form.terms:
            if bases != [term] or factor != 1:
                distance = b.add(distance, b.mul(b.to_int(self._outside(term)), factor))
        start = b.offset(self._outside(bases[0]), distance) if bases else b.zext(distance, ty)
        return b.offset(start, stream.lowest)

    def _recurrence(self, start: Reg, step: Reg) -> tuple[Reg, Reg]:
        """The value in this round of the loop, and in the next."""
        b = self.b
        b.block, b.before = self.loop.header, self.loop.header.first
        phi = b.phi(start.ty, [start, self.entry])
        b.block, b.before = self.latch, self.latch.exit()
        following = b.offset(phi.dest, step)
        phi.add_arg(following)
        phi.add_arg(self.latch)
        return phi.dest, following

    def _step(self, stream: Stream, counter: Reg) -> Reg:
        assert counter.inst is not None
        b, form = self.b, stream.form
        start = self._address(stream, self._incoming(counter.inst, self.entry))
        step = b.const(counter.ty, form.scale * self.steps[counter])
        pointer, following = self._recurrence(
            start, step if form.stride is None else b.mul(self._outside(form.stride), step)
        )
        for inst, offset in stream.accesses:
            b.at(inst)
            inst.set_arg(len(inst.args) - 1, b.offset(pointer, offset - stream.lowest))
        return following

    def _ends_together(self, counter: Reg, limit: Reg, stream: Stream) -> bool:
        """Whether the stream's pointer reaches its address for `limit` no sooner than the counter reaches `limit`.

        An even scale loses the counter's top bits, so two counts can give one address. They are then a whole address
        space apart, which rules out a short distance, and a loop that walks in small steps and has no other way out.
        """
        assert counter.inst is not None
        scale, step, bits = stream.form.scale, self.steps[counter], counter.ty.bits
        if stream.form.stride is not None or not scale:
            return False
        if scale % 2:
            return True
        start = self._incoming(counter.inst, self.entry)
        if start.constant and limit.constant and step:
            distance = (limit.value - start.value if step > 0 else start.value - limit.value) % (1 << bits)
            return distance > 0 and distance % step == 0 and distance * abs(scale) < 1 << bits
        return 0 < abs(scale * step) <= PAGE and self._leaves_only_at_latch()

    def _leaves_only_at_latch(self) -> bool:
        """A call, a trap or a volatile access might never come back."""
        for block in self.loop.blocks:
            if block is not self.latch and not all([self.loop.contains(succ) for succ in block.succs]):
                return False
            for inst in block.instrs():
                if (inst.op.effects and not inst.op.terminator) or (inst.mem is not None and not inst.mem.simple):
                    return False
        return True

    def _replace_test(self, counter: Reg, test: Instr, stream: Stream | None, pointer: Reg) -> None:
        assert counter.inst is not None
        b, step, limit = self._before_loop(), self.steps[counter], test.reg(2)
        if stream is not None and not self.target.counts_down and self._ends_together(counter, limit, stream):
            value, limit = pointer, self._address(stream, limit)
        elif self.target.counts_down and not (limit.constant and not limit.value):
            start = self._incoming(counter.inst, self.entry)
            distance = b.sub(limit, start) if step > 0 else b.sub(start, limit)
            value, limit = self._recurrence(distance, b.const(counter.ty, -abs(step)))[1], b.const(counter.ty, 0)
        else:
            return
        test.move(self.latch, self.latch.exit())
        test.set_args([test.args[0], value, limit])
        counter.inst.set_args([b.undef(counter.ty), self.entry, b.undef(counter.ty), self.latch])


def reduce_strength(fn: Function, target: Lowering, loops: list[Loop]) -> None:
    for loop in loops:
        preds = loop.header.preds
        if len(preds) == 2 and loop.contains(preds[0]) != loop.contains(preds[1]):
            entry, latch = preds[::-1] if loop.contains(preds[0]) else preds
            ends = [block.exit() for block in (entry, latch)]
            if not any([end is None or end.op.call for end in ends]):
                reducer = Reducer(fn, target, loop, entry, latch)
                if reducer.steps:
                    reducer.run()
