"""Inline assembly: its constraint letters and modifiers, which are GCC's, and the pass that fits it to the frame.

No value is ever kept in a boolean register or the accumulator. Such an operand is allocated an address register, and
`prepare_statements` adds the moves to the statement's own text:

    all4 ${0:}, b4      becomes      all4 b15, b4
                                     movi ${0:}, 0
                                     bf b15, done
                                     movi ${0:}, 1
                                   done:
"""

from __future__ import annotations

import re
from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.asm import ASM_FIELD
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.opcodes import RegClass
from pyllc.mir.types import LLT, is_low_mask, ones
from pyllc.support.errors import unsupported
from pyllc.targets.xtensa.frame import MOST_OUTGOING, SPARE, address_units, frame_pointer
from pyllc.targets.xtensa.operands import SIGNED_TESTS, UNSIGNED_TESTS, fits_addmi
from pyllc.targets.xtensa.registers import AR, BOOLEAN, FOR_ACCUMULATOR, FOR_BOOLEAN, PAIR, RA, A, F

# The class of each letter for a word, and the feature that it needs.
CLASSES: Final = {"f": (F, "fp"), "b": (FOR_BOOLEAN, "bool"), "A": (FOR_ACCUMULATOR, "mac16")}
RANGES: Final = {"I": range(-2048, 2048), "J": range(-128, 128), "M": range(-32, 96)}
SETS: Final = {"K": SIGNED_TESTS | {0}, "L": UNSIGNED_TESTS, "O": frozenset((-1, *range(1, 16)))}
# Registers that hold nothing from one instruction of the compiler's to the next, so that a clobber needs no care.
UNUSED_STATE: Final = re.compile(
    r"br|scompare1|l(beg|end|count)|f[cs]r|ps|litbase|threadptr|expstate|f64(r_lo|r_hi|s)"
    r"|acc(lo|hi)?|mr?[0-3]"  # MAC16.
    r"|q[0-7]|accx(_[01])?|qacc(_[hl](_[0-4])?)?|sar_byte|fft_bit_width|ua_state(_[0-3])?|gpio_out"  # ESP32-S3.
    r"|aed(\d|1[0-5])|u[0-3]"  # HiFi 3.
)


def register_class(letter: str, ty: LLT, features: frozenset[str]) -> RegClass | None:
    if letter in ("r", "a"):
        return {32: A, 64: PAIR}.get(ty.bits)
    if letter not in CLASSES or ty.bits != 32:
        return None
    cls, feature = CLASSES[letter]
    return cls if feature in features else None


def fits_letter(letter: str, value: int) -> bool:
    if letter == "N":
        return fits_addmi(value)
    if letter == "P":  # A mask for `extui`.
        return is_low_mask(value) and value <= ones(16)
    return value in RANGES.get(letter, range(0)) or value in SETS.get(letter, frozenset())


def register_text(reg: Reg, modifier: str) -> str | None:
    """A pair goes by its first register, and by its second under `D`."""
    if reg.bank is not AR:
        return None if modifier else reg.name
    if modifier == "D" and reg.unit + 1 < len(A.names):
        return A.names[reg.unit + 1]
    return {"": A.names[reg.unit], "m": f"{A.names[reg.unit]}, 0"}.get(modifier)


def number_text(value: int, modifier: str) -> str | None:
    """None for a modifier that is not Xtensa's own."""
    if modifier == "K":  # The width of a mask.
        return str(value.bit_length()) if fits_letter("P", value) else None
    return {"d": str(value), "x": hex(value & ones(32)), "L": str(-value % 32), "R": str(value % 32)}.get(modifier)


def prepare_statements(fn: Function) -> None:
    """Needs selected SSA form. Leaves no statement that could harm the frame or the return address."""
    statements = [inst for inst in fn.instrs() if inst.op.inline]
    if not statements:
        return
    _check_named_registers(fn, statements)
    for inst in statements:
        _add_moves(inst)
    if fn.machine.has("windowed") and not fn.source.attributes.has("naked"):
        if any([RA.unit in _named_units(inst) for inst in statements]):
            _keep_return_address(fn)


def _named_units(inst: Instr) -> list[int]:
    return address_units([reg for reg in inst.defs + inst.regs() if reg.unit >= 0])


def _check_named_registers(fn: Function, statements: list[Instr]) -> None:
    pointer = frame_pointer(fn)
    if pointer is not None and fn.frame.dynamic and any([pointer.unit in _named_units(inst) for inst in statements]):
        raise unsupported(f"inline assembly that names {pointer.name}, the frame pointer, beside a dynamic alloca")
    # There, spill code may overwrite the spare register anywhere. Only an operand is ever copied to it or from it.
    if fn.frame.outgoing_size > MOST_OUTGOING:
        if any([inst.op is G.COPY and SPARE.unit in _named_units(inst) for inst in fn.instrs()]):
            raise unsupported(
                f"an operand of inline assembly in {SPARE.name}, beside a call with over {MOST_OUTGOING} stack bytes,"
            )


def _keep_return_address(fn: Function) -> None:
    """A windowed prologue saves nothing, so a0 is kept like any other value."""
    b = Builder(fn)
    b.block, b.before = fn.entry, fn.entry.first
    kept = b.emit(G.COPY, [fn.new_in_class(A)], [RA]).dest
    for inst in fn.instrs():
        if inst.op.returns:
            b.at(inst)
            b.copy(RA, kept)
            inst.add_arg(RA)


def _add_moves(inst: Instr) -> None:
    """Of the operands that stand in for a boolean register or the accumulator."""
    roles, results = inst.op.defs + inst.op.uses, len(inst.op.defs)
    free = [name for unit, name in enumerate(BOOLEAN.names) if not _is_taken(inst, unit)]
    names: dict[int, str] = {}
    before: list[str] = []
    after: list[str] = []
    for position, role in enumerate(roles):
        if role.cls is not FOR_BOOLEAN and role.cls is not FOR_ACCUMULATOR:
            continue
        if role.tied >= 0:
            names[position] = names[role.tied]
        elif role.cls is FOR_ACCUMULATOR:
            names[position] = "acc"
        elif free:
            names[position] = free.pop()
        else:
            raise unsupported("inline assembly that needs more boolean registers than there are")
        if position < results:
            after += _move_out(names[position], position)
        else:
            before += _move_in(names[position], position)
    if after and inst.terminator:
        raise unsupported("asm goto with a result in a boolean register or the accumulator")
    if names:
        text = ASM_FIELD.sub(lambda field: names.get(int(field[1] or "-1"), field[0]), inst.word(0))
        inst.args[0] = "\n\t".join([*before, text, *after])


def _is_taken(inst: Instr, unit: int) -> bool:
    """Whether a statement clobbers a boolean register, or has it in its text."""
    clobbered = any([reg.cls is BOOLEAN and reg.unit == unit for reg in inst.defs])
    return clobbered or re.search(rf"\bb{unit}\b", inst.word(0)) is not None


def _move_in(name: str, position: int) -> list[str]:
    operand, done = f"${{{position}:}}", f".Ltmp_boolean${{:uid}}_{position}"
    if name == "acc":
        return [f"wsr {operand}, acclo"]
    return [f"xorb {name}, {name}, {name}", f"beqz {operand}, {done}", f"orbc {name}, {name}, {name}", f"{done}:"]


def _move_out(name: str, position: int) -> list[str]:
    operand, done = f"${{{position}:}}", f".Ltmp_boolean${{:uid}}_{position}"
    if name == "acc":
        return [f"rsr {operand}, acclo"]
    return [f"movi {operand}, 0", f"bf {name}, {done}", f"movi {operand}, 1", f"{done}:"]
