"""The `pyllc-run-kernel` command."""

from __future__ import annotations

import re
import struct
from pathlib import Path
from typing import Final

import click

from pyllc.support.diagnostics import reporting
from pyllc.support.errors import CompileError, suggestion
from pyllc.support.flags import Choice, Command, Flag, Number
from pyllc.targets.r600.gpus import GPUS
from pyllc.targets.r600.simulator.reader import read

COMMAND: Final = Command(
    "pyllc-run-kernel ASSEMBLY [ARGUMENTS]...",
    """Runs an R600 kernel on a simulator, and prints its buffers.

    An argument is a value (i32=7, f32=1,2,3,4), a buffer (f32[]=1,2.5; u8[64], which is zeros) or LDS (lds[256]).
    """,
    [
        Choice("-mcpu", " ".join(GPUS), "The GPU that it was compiled for.", next(iter(GPUS))),
        Flag("-kernel", "NAME", "The kernel to run; by default the first.", ""),
        Flag("-grid", "X[,Y[,Z]]", "The number of work-items.", "1"),
        Flag("-group", "X[,Y[,Z]]", "The size of a work-group; by default the whole grid.", ""),
        Number("-max-iterations", "N", "Of all the loops of one wavefront.", default=100_000),
    ],
)
FORMATS: Final = dict(zip("i8 u8 i16 u16 i32 u32 i64 u64 f16 f32".split(), "bBhHiIqQef", strict=True))


def _argument(text: str) -> tuple[bytes | bytearray | int, str]:
    """With the format of its elements."""
    if lds := re.fullmatch(r"lds\[(\d+)\]", text):
        return int(lds[1]), ""
    match = re.fullmatch(rf"({'|'.join(FORMATS)})(\[(\d*)\])?(?:=(.+))?", text)
    if match is None or not (match[3] or match[4]):
        raise CompileError(f"the argument '{text}' is not like i32=7, f32[]=1,2.5, u8[64] or lds[256]")
    letter = FORMATS[match[1]]
    try:
        values = [float(word) if letter in "ef" else int(word, 0) for word in (match[4] or "0").split(",")]
        values += [0] * (int(match[3] or "0") - len(values))
        data = struct.pack(f"<{len(values)}{letter}", *values)
    except (ValueError, OverflowError, struct.error) as error:
        raise CompileError(f"in the argument '{text}': {error}") from None
    return bytearray(data) if match[2] else data, letter


def _extent(text: str) -> list[int]:
    if not re.fullmatch(r"[1-9]\d*(,[1-9]\d*){0,2}", text):
        raise CompileError(f"'{text}' is not one to three positive numbers, such as 16,16")
    return [int(word) for word in text.split(",")]


def main() -> None:
    flags, inputs = COMMAND.start()
    if not inputs:
        with reporting():
            raise CompileError("name the file of assembly")
    _run(Path(inputs[0]), inputs[1:], **flags)


def _run(
    assembly: Path, arguments: list[str], mcpu: str, kernel: str, grid: str, group: str, max_iterations: int
) -> None:
    with reporting(str(assembly)):
        try:
            from pyllc.targets.r600.simulator.launch import launch, load
        except ModuleNotFoundError:
            raise CompileError("the simulator needs numpy: pip install numpy") from None
        program = read(assembly.read_text("utf-8-sig", "surrogateescape"), GPUS[mcpu])
        kernel = kernel or next(iter(program.kernels), "")
        if kernel not in program.kernels:
            raise CompileError(f"there is no kernel '{kernel}'{suggestion(kernel, list(program.kernels))}")
        size, local = _extent(grid), _extent(group or grid)
        if len(size) != len(local) or any([whole % part for whole, part in zip(size, local, strict=True)]):
            raise CompileError(f"groups of {group} do not divide a grid of {grid}")
        parsed = [_argument(text) for text in arguments]
        load(program)
        launch(program, kernel, size, local, [value for value, _ in parsed], max_iterations)
        for number, (value, letter) in enumerate(parsed):
            if isinstance(value, bytearray):
                items = [
                    f"{item:.9g}" if letter in "ef" else str(item)
                    for (item,) in struct.iter_unpack(f"<{letter}", value)
                ]
                click.echo(f"{number}: {' '.join(items)}")
