"""Does what a driver does: lays out memory and arguments, then runs every work-group."""

from __future__ import annotations

import itertools
import struct
from functools import cache
from typing import Final

import numpy as np

from pyllc.support.errors import CompileError
from pyllc.targets.r600.simulator.opcodes import Lanes
from pyllc.targets.r600.simulator.reader import Program
from pyllc.targets.r600.simulator.rules import check
from pyllc.targets.r600.simulator.wavefront import ARGUMENTS, CODE, GLOBAL, Memories, Wavefront

GAP: Final = 256

Argument = bytes | bytearray | int  # A value, a global buffer that the launch updates, or a number of bytes of LDS.


def _noise(size: int) -> bytes:
    return np.random.default_rng(size).bytes(size)


def _padded(data: bytes, alignment: int) -> bytes:
    return data + _noise(-len(data) % alignment)


def _words(values: list[int]) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


def _array(data: bytes) -> Lanes:
    return np.frombuffer(_padded(data, 4), np.uint8).copy()


def load(program: Program) -> None:
    """Once, before any launch: checks the hardware's rules, and makes the image that an object file would hold."""
    check(program)
    program.fill()


def launch(
    program: Program, name: str, size: list[int], group: list[int], arguments: list[Argument], iterations: int
) -> None:
    """`size` and `group` count work-items in up to three dimensions. `iterations` bounds a wavefront's loops."""
    kernel, dimensions = program.kernels[name], len(size)
    size, group = [*size, 1, 1][:3], [*group, 1, 1][:3]
    memory = _noise(GAP)
    lds = _noise(kernel.lds_bytes)
    explicit = b""
    placed = []
    for argument in arguments:
        if isinstance(argument, int):
            lds = _padded(lds, 128)
            value = _words([len(lds)])
            lds = lds + _noise(argument)
        elif isinstance(argument, bytearray):
            placed.append((argument, slice(len(memory), len(memory) + len(argument))))
            value = _words([len(memory)])
            memory = _padded(memory + argument + _noise(GAP), GAP)
        else:
            value = argument
        explicit = _padded(explicit, len(value)) + value
    counts = [whole // part for whole, part in zip(size, group, strict=True)]
    constants = _words([*counts, *size, *group]) + _padded(explicit, 4) + _words([dimensions, 0, 0, 0])
    buffers = {GLOBAL: _array(memory), CODE: _array(bytes(program.image)), ARGUMENTS: _array(constants)}

    items = np.indices(group[::-1], np.uint32).reshape(3, -1)[::-1]
    waves = np.split(items, list(range(program.gpu.lanes, items.shape[1], program.gpu.lanes)), axis=1)
    literal = cache(program.value)
    for place in itertools.product(*[range(count) for count in counts]):
        memories = Memories(buffers, _array(lds), literal)
        running = []
        for ids in waves:
            group_ids = [np.full(ids.shape[1], n, np.uint32) for n in place]
            running.append(Wavefront(kernel, memories, [list(ids), group_ids], iterations).run())
        while running:  # Each wavefront runs alone as far as its next barrier.
            running = [wave for wave in running if next(wave, False)]

    changed = buffers[GLOBAL] != _array(memory)
    for buffer, span in placed:
        buffer[:], changed[span] = buffers[GLOBAL][span].tobytes(), False
    if changed.any():
        raise CompileError(f"the kernel writes outside its buffers, at byte {changed.argmax()}")
