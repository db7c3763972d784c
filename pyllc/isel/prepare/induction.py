"""Loop strength reduction. Needs generic machine IR before the legalizer, and its loops.

    for (i = 0; i != n; i++) a[3 * i] = 0      =>      for (p = a, k = n; k != 0; p += 3, k--) *p = 0

Addresses that advance with a loop counter become pointers that step, where the target's addressing modes do not
compute them for nothing. A counter that is left with only the exit test then counts down, or gives way to a pointer.
"""

from __future__ import annotations

from typing import Final

from pyllc.isel.prepare.streams import Induction, Stream
from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, Loop, Reg
from pyllc.mir.dce import remove_dead_code
from pyllc.mir.debug.terms import Computed, Constant, held
from pyllc.mir.function import Function

MOST_POINTERS: Final = 8  # For one counter. More would take the registers that the loop's own work needs.
MOST_DERIVED: Final = 64  # Values followed from a counter in search of another use.
PAGE: Final = 4096  # Accesses this close together cannot go all the way round the address space.


class Reducer:
    def __init__(self, fn: Function, target: Lowering, induction: Induction) -> None:
        self.b = Builder(fn)
        self.target = target
        self.induction = induction
        self.loop = induction.loop
        self.entry = induction.entry
        self.latch = induction.latch
        self.steps = induction.steps
        self.pointers: dict[Stream, tuple[Reg, Reg]] = {}  # Each one's value in the first round, and in this one.
        self.drops_a_counter = False

    def _is_free(self, stream: Stream) -> bool:
        """Whether an indexed addressing mode serves as well as a pointer would."""
        form = stream.form
        if form.stride is not None or len(form.terms) > 1 or stream.lowest or stream.highest:
            return False
        accesses = [inst.mem for inst, _ in stream.accesses]
        return all([mem is not None and self.target.scales_index(form.scale, mem.size) for mem in accesses])

    def _always_runs(self, stream: Stream) -> bool:
        """Whether some access of the stream is made in every round."""
        return any([inst.block.dominates(self.latch) for inst, _ in stream.accesses])

    def run(self) -> None:
        streams = self.induction.streams(self.target.largest_offset)
        for counter in self.steps:
            own = [stream for stream in streams if stream.form.counter is counter]
            if len(own) > MOST_POINTERS:
                continue
            regular = [stream for stream in own if self._always_runs(stream)]
            test = self._exit_test(counter)
            if test is not None and regular == own and self._only_feeds(counter, test, own):
                pointers = [self._step(stream, counter) for stream in own]
                self._replace_test(counter, test, own[0] if own else None, pointers[0] if pointers else counter)
                continue
            for stream in [stream for stream in regular if self._gains(stream)]:
                self._step(stream, counter)

    def _gains(self, stream: Stream) -> bool:
        """Whether a pointer pays although the counter stays: its step must cost less than the address did."""
        form = stream.form
        simple = form.stride is None and len(form.terms) == 1 and self.target.adds_scaled(form.scale)
        return not self._is_free(stream) and (self.target.post_increments or not simple)

    def _exit_test(self, counter: Reg) -> Instr | None:
        """The latch's compare, if the loop goes on while the counter's next value differs from an invariant."""
        branch = self.latch.first_terminator()
        test = None if branch is None or branch.op is not G.BRCOND else branch.reg(0).made_by(G.ICMP)
        if branch is None or test is None or test.dest.uses > 1:
            return None
        if test.word(0) != ("ne" if branch.args[1] is self.loop.header else "eq"):
            return None
        fits = test.reg(1) is self.induction.following(counter) and self.induction.is_invariant(test.reg(2))
        return test if fits else None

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
                computes = user.op.pure and user.op is not G.PHI and len(user.defs) == 1 and not user.dest.physical
                if not computes or len(reached) > MOST_DERIVED:
                    return False
                if user.dest not in reached:
                    reached.append(user.dest)
        return True

    def _before_loop(self) -> Builder:
        self.b.move_to(self.entry, self.entry.first_terminator())
        self.b.debug_loc = None
        return self.b

    def _outside(self, reg: Reg) -> Reg:
        """An invariant, for use ahead of the loop. An address that was made inside it is made again."""
        inst = reg.inst
        assert inst is not None
        return self.b.make(inst.op, reg.ty, list(inst.args)) if self.loop.contains(inst.block) else reg

    def _address(self, stream: Stream, count: Reg) -> Reg:
        """The address of the stream's lowest access when the counter has the value `count`, made ahead of the loop."""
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
        """A new phi that starts at `start` and adds `step`.

        Gives its value in this round of the loop, and in the next.
        """
        b = self.b
        b.debug_loc = None
        b.at_start(self.loop.header)
        phi = b.phi(start.ty, [start, self.entry])
        b.move_to(self.latch, self.latch.first_terminator())
        following = b.offset(phi.dest, step)
        phi.add_arg(following)
        phi.add_arg(self.latch)
        return phi.dest, following

    def _step(self, stream: Stream, counter: Reg) -> Reg:
        """Gives a stream's accesses a pointer of their own. Gives that pointer's value in the next round."""
        b, form = self.b, stream.form
        start = self._address(stream, self.induction.start(counter))
        step = b.const(counter.ty, form.scale * self.steps[counter])
        if form.stride is not None:
            step = b.mul(self._outside(form.stride), step)
        pointer, following = self._recurrence(start, step)
        self.pointers[stream] = start, pointer
        for inst, offset in stream.accesses:
            b.at(inst)
            inst.set_arg(len(inst.args) - 1, b.offset(pointer, offset - stream.lowest))
        return following

    def _ends_together(self, counter: Reg, limit: Reg, stream: Stream) -> bool:
        """Whether the stream's pointer reaches its address for `limit` no sooner than the counter reaches `limit`.

        An even scale loses the counter's top bits, so two counts can give one address. They are then a whole address
        space apart, which rules out a short distance, and a loop that walks in small steps and has no other way out.
        """
        scale, step, bits = stream.form.scale, self.steps[counter], counter.ty.bits
        if stream.form.stride is not None or not scale:
            return False
        if scale % 2:
            return True
        start = self.induction.start(counter)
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
        """Ends the loop by a pointer or by a count to zero, if the target can use either; the counter is then dead."""
        assert counter.inst is not None
        b, step, limit = self._before_loop(), self.steps[counter], test.reg(2)
        if stream is not None and not self.target.counts_down and self._ends_together(counter, limit, stream):
            value, limit = pointer, self._address(stream, limit)
            self._describe_by_pointer(counter, stream)
        elif self.target.counts_down and not (limit.constant and not limit.value):
            start = self.induction.start(counter)
            distance = b.sub(limit, start) if step > 0 else b.sub(start, limit)
            remaining, value = self._recurrence(distance, b.const(counter.ty, -abs(step)))
            self._describe_by_count(counter, limit, remaining)
            limit = b.const(counter.ty, 0)
        else:
            return
        test.move(self.latch, self.latch.first_terminator())
        test.set_args([test.args[0], value, limit])
        counter.inst.set_args([b.undef(counter.ty), self.entry, b.undef(counter.ty), self.latch])
        self.drops_a_counter = True

    def _describe_by_count(self, counter: Reg, limit: Reg, remaining: Reg) -> None:
        """Tells the debugger how to get a counter that has gone, from its distance to its limit."""
        op = G.SUB if self.steps[counter] > 0 else G.ADD
        self.b.fn.debug.equivalents[counter] = Computed(counter.ty.bits, op, [held(limit), held(remaining)])

    def _describe_by_pointer(self, counter: Reg, stream: Stream) -> None:
        """The same from how far a pointer has come, unless its steps are so long that it may have wrapped."""
        bits, scale = counter.ty.bits, stream.form.scale
        if abs(scale * self.steps[counter]) > PAGE:
            return
        first, pointer = self.pointers[stream]
        distance = Computed(bits, G.SUB, [held(pointer), held(first)])
        counted = Computed(bits, G.SDIV, [distance, Constant(bits, scale)])
        self.b.fn.debug.equivalents[counter] = Computed(bits, G.ADD, [counted, held(self.induction.start(counter))])


def reduce_strength(fn: Function, target: Lowering, loops: list[Loop]) -> None:
    """What was computed from a counter that has gone must go at once, or it would be folded to what it never was."""
    counters_dropped = False
    for loop in loops:
        latches = [pred for pred in loop.header.preds if loop.contains(pred)]
        entries = [pred for pred in loop.header.preds if not loop.contains(pred)]
        if len(latches) != 1 or len(entries) != 1 or not (_has_room(entries[0]) and _has_room(latches[0])):
            continue
        induction = Induction(loop, entries[0], latches[0], fn.word)
        if induction.steps:
            reducer = Reducer(fn, target, induction)
            reducer.run()
            counters_dropped = counters_dropped or reducer.drops_a_counter
    if counters_dropped:
        remove_dead_code(fn)


def _has_room(block: Block) -> bool:
    """Whether code can go just ahead of its terminators: not if one is a call, with its argument registers set."""
    end = block.first_terminator()
    return end is not None and not end.op.call
