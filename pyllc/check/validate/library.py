"""The functions of libgcc and of the C library that the legalizer calls in the place of an operation.

A call to one is no effect. It computes what the operation does, in every run, whoever wrote the call.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Final

from pyllc.check.meaning import floats
from pyllc.check.meaning.generic import MEANINGS, copy_bytes, fill_bytes, move_bytes
from pyllc.check.meaning.world import World
from pyllc.ir.floats import IEEE_FORMATS
from pyllc.isel.legalize.libcalls import INTEGER_MODES, NAMES
from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.numbers import Number, choose
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import scalar

FLOAT_MODES: Final = {bits: form.mode for bits, form in IEEE_FORMATS.items()}
INT_BITS: Final = 32
# What each of libgcc's compares gives for a NaN. Else it gives -1, 0 or 1.
UNORDERED_RESULTS: Final = {"eq": 1, "ne": 1, "lt": 1, "le": 1, "gt": -1, "ge": -1}


class Routine:
    """`parameters` and `result` are sizes in bits. `run` gets the world and the arguments."""

    def __init__(self, parameters: list[int], result: int, run: Callable[..., Number]) -> None:
        self.parameters = parameters
        self.result = result
        self.run = run


def _operation(op: Opcode, result: int, operand: int) -> Routine:
    operands: list[Operand] = [Reg(-1, scalar(operand)) for _ in op.arguments]
    inst = Instr(op, [Reg(-1, scalar(result))], operands, Block(-1))
    parameters = [operand, INT_BITS] if op in (G.SHL, G.LSHR, G.ASHR) else [operand] * len(operands)
    return Routine(parameters, result, lambda w, *args: MEANINGS[op](w, inst, *args))


def _comparison(n: int, unordered: int) -> Routine:
    def run(w: World, a: Number, b: Number) -> Number:
        order = (floats.rank(n, a) > floats.rank(n, b)) - (floats.rank(n, a) < floats.rank(n, b))
        return choose(floats.compare_floats("uno", n, a, b), unordered, order)

    return Routine([n, n], INT_BITS, run)


def _unordered(n: int) -> Routine:
    return Routine([n, n], INT_BITS, lambda w, a, b: floats.compare_floats("uno", n, a, b))


def _transfer(pointer: int, action: Callable[[World, Number, Number, Number], None]) -> Routine:
    def run(w: World, dest: Number, source: Number, size: Number) -> Number:
        action(w, dest, source, size)
        return dest

    return Routine([pointer, INT_BITS if action is fill_bytes else pointer, pointer], pointer, run)


@cache
def _standard_routines(pointer: int) -> dict[str, Routine]:
    found = {
        "memcpy": _transfer(pointer, copy_bytes),
        "memmove": _transfer(pointer, move_bytes),
        "memset": _transfer(pointer, fill_bytes),
    }
    for op, pattern in NAMES.items():
        if op is G.FP16_TO_FP or op is G.FP_TO_FP16:  # G_FPEXT and G_FPTRUNC have the same names.
            continue
        results = FLOAT_MODES if op.results.isupper() else INTEGER_MODES
        operands = FLOAT_MODES if op.arguments.isupper() else INTEGER_MODES
        for result, operand in product(results, operands):
            suffix = IEEE_FORMATS[result].c_suffix if "{c}" in pattern else ""
            if suffix is not None and (result == operand or "{b}" in pattern):
                name = pattern.format(a=results[result], b=operands[operand], c=suffix)
                found[name] = _operation(op, result, operand)
    for bits, mode in FLOAT_MODES.items():
        found[f"__unord{mode}2"] = _unordered(bits)
        for test, unordered in UNORDERED_RESULTS.items():
            found[f"__{test}{mode}2"] = _comparison(bits, unordered)
    return found


def _unknown_function(name: str, bits: int, count: int) -> Routine:
    return Routine([bits] * count, bits, lambda w, *args: w.function(name, bits, *args))


def routines_for(fn: Function) -> dict[str, Routine]:
    """By name. Those of a G_LIBM in the function, such as `sinf`, are known only to depend on their arguments."""
    found = dict(_standard_routines(fn.pointer.bits))
    for inst in fn.instrs():
        form = IEEE_FORMATS.get(inst.ty.lane_bits) if inst.op is G.LIBM else None
        if form is not None and form.c_suffix is not None:
            name = inst.word(0) + form.c_suffix
            found[name] = _unknown_function(name, form.bits, len(inst.regs()))
    return found
