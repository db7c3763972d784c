"""Steps that put inline assembly between two uses of some implicit state: the flags, SAR or a boolean register.

A function calls `@asm.NAME`. The host has a function of that name, and each platform has assembly with its meaning.
"""

from typing import NamedTuple

from harness.random_ir import arithmetic
from harness.random_ir.builder import Builder
from harness.random_ir.values import FLOAT, I32


class Snippet(NamedTuple):
    """`meaning` is an instruction on `%x`. The others are the text and the constraints for each platform."""

    meaning: str
    aarch64: tuple[str, str]
    xtensa: tuple[str, str]
    esp32: tuple[str, str] | None = None  # Where it has more state to change than every Xtensa has.


SNIPPETS = {
    "increment": Snippet(
        "add i32 %x, 1", ("adds ${0:w}, ${1:w}, #1", "=r,r,~{cc}"), ("ssl $1; addi $0, $1, 1", "=r,r")
    ),
    "rotate": Snippet(
        "call i32 @llvm.fshr(i32 %x, i32 %x, i32 5)",
        ("cmp ${0:w}, #5; ror ${0:w}, ${0:w}, #5", "=r,0"),
        ("ssai 5; src $0, $0, $0", "=r,0"),
    ),
    "negate": Snippet(
        "sub i32 0, %x",
        ("msr nzcv, xzr; mov ${0:w}, #0; sub ${0:w}, ${0:w}, ${1:w}", "=&r,r,~{cc}"),
        ("ssai 31; movi $0, 0; sub $0, $0, $1", "=&r,r"),
        ("movi $0, 0; wsr $0, br; wsr $0, scompare1; wsr $0, lcount; isync; sub $0, $0, $1", "=&r,r"),
    ),
    "double": Snippet(
        "shl i32 %x, 1",
        ("adds w19, ${1:w}, ${1:w}; mov w8, w19; fmov s8, w8; fmov ${0:w}, s8", "=r,r,~{x8},~{x19},~{v8},~{cc}"),
        ("ssa8l $1; add a12, $1, $1; mov a3, a12; mov $0, a3", "=r,r,~{a3},~{a12}"),
        ("wsr $1, br; add a12, $1, $1; wfr f0, a12; rfr $0, f0", "=r,r,~{a12},~{f0}"),
    ),
}


def shifts(b: Builder):
    ty = b.one_of(I32, I32, b.scalar_type())
    opcode, amount = b.one_of(*arithmetic.SHIFTS), arithmetic.shift_amount(b, ty)
    return lambda: b.binary(opcode, b.variable(ty), amount)


def selects(b: Builder):
    ty = b.one_of(I32, b.scalar_type(), FLOAT)
    if b.chance(0.3):
        condition = b.compare(b.one_of(*arithmetic.FLOAT_PREDICATES), b.variable(FLOAT), b.operand(FLOAT))
    else:
        condition = b.condition()
    return lambda: b.select(condition, b.variable(ty), b.operand(ty))


def rotations(b: Builder):
    name, amount = b.one_of("fshl", "fshr"), b.operand(I32)
    return lambda: b.intrinsic(name, I32, b.variable(I32), b.variable(I32), amount)


def assembly(b: Builder) -> None:
    use = b.one_of(shifts, shifts, selects, selects, rotations)(b)
    b.keep(use())
    b.keep(b.op(I32, f"call i32 @asm.{b.one_of(*SNIPPETS)}{b.one_of('', '.volatile')}({b.variable(I32)})"))
    b.maybe_step(0.15)
    b.keep(use())
