"""Executes one wavefront of a kernel that has passed the rules, all of its lanes at once."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Final

import numpy as np

from pyllc.support.errors import CompileError
from pyllc.targets.r600.mc.instructions import Alu, AsmOperand, Fetch, Flow
from pyllc.targets.r600.simulator.opcodes import ALU, LDS, ONES, RAT, SIGN, Lanes
from pyllc.targets.r600.simulator.reader import Group, Kernel

GLOBAL: Final = 1
CODE: Final = 2
ARGUMENTS: Final = 3
NOISE: Final = np.random.default_rng(0).integers(1, 2**32, (129, 4, 64), np.uint32)  # What is undefined holds this.


class Memories:
    """Arrays of bytes, and the value of each literal's expression."""

    def __init__(self, buffers: dict[int, Lanes], lds: Lanes, value: Callable[[str], int]) -> None:
        self.buffers = buffers
        self.lds = lds
        self.value = value


class Loop:
    def __init__(self, entered: Lanes) -> None:
        self.entered = entered
        self.broken = self.continued = entered & False


class Wavefront:
    """No array of lanes is ever changed in place, so registers, PV and the stack can share them."""

    def __init__(self, kernel: Kernel, memories: Memories, ids: list[list[Lanes]], iterations: int) -> None:
        """`ids` has the lanes' values of T0.XYZ and of T1.XYZ. `iterations` is the most of all its loops together."""
        self.kernel = kernel
        self.memories = memories
        self.lanes = len(ids[0][0])
        self.noise = NOISE[-1, 0, : self.lanes]
        self.registers = [list(channels) for channels in NOISE[: max(kernel.gprs, 2), :, : self.lanes]]
        self.registers[0][:3], self.registers[1][:3] = ids
        self.active: Lanes = np.ones(self.lanes, bool)
        self.stack: list[Lanes] = []
        self.loops: list[Loop] = []
        self.iterations = iterations

    def run(self) -> Iterator[bool]:
        """Pauses at each barrier."""
        address = 0
        while True:
            flow, jumps = self.kernel.flow[address], False
            if flow.op.startswith("ALU"):
                yield from self._alu_flow(flow)
            elif flow.op == "TEX":
                for fetch in self.kernel.fetches[flow.target]:
                    self._fetch(fetch)
            elif flow.address is not None:
                self._store(flow, flow.address)
            else:
                jumps = self._branch(flow)
            if flow.ends:
                return
            address = flow.target if jumps else address + 1

    def _branch(self, flow: Flow) -> bool:
        """Whether it jumps. Where a break or continue would, running on with no active lane comes to the same."""
        if flow.op == "PUSH":
            self.stack.append(self.active)
        elif flow.op == "POP":
            self._pop(flow.pops)
        elif flow.op in ("JUMP", "ELSE"):
            if flow.op == "ELSE":
                self._resume(self.stack[-1] & ~self.active)
            if not self.active.any():
                self._pop(flow.pops)
                return True
        elif flow.op == "LOOP_START_DX10":
            if not self.active.any():
                return True
            self.loops.append(Loop(self.active))
        elif flow.op == "LOOP_BREAK":
            self.loops[-1].broken, self.active = self.loops[-1].broken | self.active, self.active & False
        elif flow.op == "CONTINUE":
            self.loops[-1].continued, self.active = self.loops[-1].continued | self.active, self.active & False
        return flow.op == "END_LOOP" and self._iterate()

    def _pop(self, count: int) -> None:
        for _ in range(count):
            self._resume(self.stack.pop())

    def _resume(self, lanes: Lanes) -> None:
        self.active = lanes & ~self.loops[-1].broken & ~self.loops[-1].continued if self.loops else lanes

    def _iterate(self) -> bool:
        loop = self.loops[-1]
        self.active, loop.continued = self.active | loop.continued, self.active & False
        if not self.active.any():
            self.active = self.loops.pop().entered
            return False
        self.iterations -= 1
        if self.iterations < 0:
            raise CompileError("a wavefront is still looping; if the kernel does end, raise -max-iterations")
        return True

    def _alu_flow(self, flow: Flow) -> Iterator[bool]:
        if flow.op == "ALU_PUSH_BEFORE":
            self.stack.append(self.active)
        clause = Clause(self, flow)
        for group in self.kernel.alu[flow.target] if self.active.any() else []:
            clause.execute(group)
            if group.instructions[-1].op == "GROUP_BARRIER":
                yield True
        self.active = self.active & ~clause.stopped
        self._pop(int(flow.op == "ALU_POP_AFTER"))

    def get(self, register: AsmOperand) -> Lanes:
        return self.registers[register.index][register.channel]

    def set(self, index: int, channel: int, value: Lanes, lanes: Lanes) -> None:
        self.registers[index][channel] = np.where(lanes, value, self.registers[index][channel])

    def _fetch(self, fetch: Fetch) -> None:
        """A read beyond the buffer does no harm, and gives nothing of use."""
        size = min(fetch.size, 4)
        cells = self.memories.buffers[fetch.buffer].view(f"u{size}")
        address = self.get(fetch.address) + np.uint32(fetch.offset)
        if (address[self.active] % size).any():
            raise CompileError(f"a misaligned address: {fetch.text}")
        for n, register in enumerate(fetch.destinations):
            cell = address // size + n
            value = np.where(cell < len(cells), cells.take(cell, mode="clip"), self.noise)
            self.set(register.index, register.channel, value, self.active)

    def _store(self, flow: Flow, address: AsmOperand) -> None:
        words = self.memories.buffers[GLOBAL].view(np.uint32)
        indexes, *data = [self.get(register)[self.active] for register in [address, *flow.data]]
        if (indexes > len(words) - (1 if flow.op in RAT else len(data))).any():
            raise CompileError(f"writes outside memory, at dword {indexes.max():#x}: {flow.text}")
        if flow.op == "ATOMIC_CMPXCHG_INT" and len(data) == 3:
            in_z = data.pop()
            if (in_z != data[0]).any():
                raise CompileError(f"on cayman, the compare value must be in both Z and W: {flow.text}")
        if flow.op in RAT:
            for index, *operands in zip(indexes.tolist(), *[values.tolist() for values in data], strict=True):
                words[index] = RAT[flow.op](int(words[index]), *operands) & ONES
        else:
            for n, values in enumerate(data):
                words[indexes + n] = values


class Clause:
    """One execution of an ALU clause, with the state that lasts no longer."""

    def __init__(self, wave: Wavefront, flow: Flow) -> None:
        self.wave = wave
        self.locks = flow.locks
        self.previous: dict[int, Lanes] = {}
        self.queue: list[Lanes] = []
        self.address = wave.noise.view(np.int32)
        self.stopped = wave.active & False

    def execute(self, group: Group) -> None:
        """The whole group reads before any of it writes."""
        results = {}
        for alu in group.instructions:
            values = [self._source(source, group) for source in alu.sources]
            if alu.op in LDS:
                self._access_lds(alu, values)
            elif alu.destination is not None:
                results[alu.slot] = ALU[alu.op].compute(values)
        self.previous = results
        for alu in group.instructions:
            if alu.destination is not None:
                self._write(alu, alu.destination, results[alu.slot])

    def _source(self, source: AsmOperand, group: Group) -> Lanes:
        wave, kind, index, channel = self.wave, source.kind, source.index, source.channel
        value = wave.noise
        if kind == "T":
            value = wave.get(source)
        elif kind == "previous":
            value = self.previous[channel]
        elif kind == "OQAP":
            value = self.queue.pop(0)
        elif kind == "relative":
            for offset in set(self.address[wave.active].tolist()):
                if 0 <= index + offset < wave.kernel.gprs:
                    value = np.where(self.address == offset, wave.registers[index + offset][channel], value)
        elif kind in self.locks:
            words = wave.memories.buffers[ARGUMENTS].view(np.uint32)
            word = 4 * self.locks[kind][index] + channel
            value = np.full(wave.lanes, words[word]) if word < len(words) else value
        else:
            number = index if kind == "inline" else wave.memories.value(group.literals[channel])
            value = np.full(wave.lanes, number & ONES, np.uint32)
        value = value & ~SIGN if source.absolute else value
        return value ^ SIGN if source.negated else value

    def _write(self, alu: Alu, dest: AsmOperand, value: Lanes) -> None:
        wave = self.wave
        if alu.sets_mask:
            self.stopped = wave.active & (value != 0)
        if alu.op == "MOVA_INT":
            self.address = value.view(np.int32)
        elif not alu.masked and dest.kind == "T":
            wave.set(dest.index, dest.channel, value, wave.active)
        elif not alu.masked:
            for offset in set(self.address[wave.active].tolist()):
                if not 0 <= dest.index + offset < wave.kernel.gprs:
                    raise CompileError(
                        f"writes T{dest.index + offset} but declares {wave.kernel.gprs} GPRs: {alu.text}"
                    )
                wave.set(dest.index + offset, dest.channel, value, wave.active & (self.address == offset))

    def _access_lds(self, alu: Alu, values: list[Lanes]) -> None:
        cell, update = LDS[alu.op]
        cells, before = self.wave.memories.lds.view(cell), self.wave.noise.copy()
        for lane in np.flatnonzero(self.wave.active):
            address, *operands = [int(value[lane]) for value in values]
            index, misaligned = divmod(address, cells.itemsize)
            if misaligned or index >= len(cells):
                raise CompileError(
                    f"address {address} is misaligned or beyond the {cells.nbytes} bytes of LDS: {alu.text}"
                )
            old = int(cells[index])
            before[lane], cells[index] = old & ONES, np.int64(update(old, *operands)).astype(cell)
        if alu.op.endswith("_RET"):
            self.queue.append(before)
