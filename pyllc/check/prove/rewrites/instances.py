"""The instructions of which the legalizer's work is checked: opcodes, types, and manners of operands."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Final

from pyllc.check.prove.cases import TOO_MANY_CASES
from pyllc.check.prove.forms import INTEGER_REDUCTIONS, Form, Universe, forms_of, is_usual
from pyllc.check.prove.rewrites.manners import AMOUNTS, CONSTANT, EXTENDED, INPUTS, MIXED, Manner
from pyllc.check.prove.rewrites.specimens import Access
from pyllc.check.prove.solver import WIDE
from pyllc.isel.legalize.floats import ON_BITS
from pyllc.isel.plans import Plans
from pyllc.mir import generic as G
from pyllc.mir.arithmetic import PLAIN_RESULTS
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT, S8, S32, UNTYPED, is_power_of_two, scalar, vector

SCALARS: Final = [scalar(bits) for bits in (1, 8, 17, 32, 48, 64, 96, 128)]
# Widened, padded, legal, legal but often scalarized, and split. With no vector registers, the first two will do.
VECTORS: Final = [vector(*shape) for shape in ((2, 8), (3, 16), (2, 32), (2, 64), (4, 64))]
# For the opcodes that move lanes or bits about.
MOVED: Final = [
    *[scalar(bits) for bits in (1, 4, 8, 16, 32, 48, 64, 96, 128, 256)],
    *[vector(lanes, 8) for lanes in (2, 3, 4, 8, 16)],
    *[vector(lanes, 32) for lanes in (2, 3, 4, 8)],
    *[vector(*shape) for shape in ((4, 1), (8, 1), (3, 16), (2, 64), (2, 128))],
]
REDUCED: Final = [vector(*shape) for shape in ((4, 1), (3, 8), (4, 8), (2, 32), (2, 64))]
FLOATS: Final = [*[scalar(bits) for bits in (16, 32, 64, 128)], vector(2, 16), vector(2, 32)]
STORED: Final = [
    *[scalar(bits) for bits in (1, 8, 17, 32, 48, 64, 96)],
    *[vector(*shape) for shape in ((4, 1), (2, 8), (3, 16), (7, 8), (2, 32))],
]
EXTENDING_LOADS: Final = ((17, 2), (32, 2), (64, 4), (128, 2))  # The result's bits, and the bytes that are read.
ALIGNMENTS: Final = (1, 2, 8)

LANEWISE: Final = [op for op in (*PLAIN_RESULTS, G.ICMP, G.SELECT) if op.lanewise and op.results == "a"]
CASTS: Final = (G.ANYEXT, G.ZEXT, G.SEXT, G.TRUNC)
SHIFTS: Final = (G.SHL, G.LSHR, G.ASHR)
FUNNELS: Final = (G.FSHL, G.FSHR, G.ROTL, G.ROTR)
DIVISIONS: Final = (G.UDIV, G.SDIV, G.UREM, G.SREM)
PRODUCTS: Final = (G.MUL, G.UMULH, G.SMULH)
MULTIPLYING: Final = PRODUCTS + DIVISIONS
MOVES: Final = (
    G.FREEZE, G.BITCAST, G.MERGE_VALUES, G.BUILD_VECTOR, G.CONCAT_VECTORS, G.EXTRACT_SUBVECTOR, G.EXTRACT_VECTOR_ELT,
    G.INSERT_VECTOR_ELT, G.SHUFFLE_VECTOR, G.VECREDUCE,
)  # fmt: skip
ON_FLOATS: Final = (
    *ON_BITS, G.FCMP, G.FADD, G.FSUB, G.FMUL, G.FMA, G.FMINNUM, G.FMAXNUM, G.FMINIMUM, G.FMAXIMUM, G.FPEXT, G.FPTRUNC,
    G.FPTOSI, G.FPTOUI, G.FPTOSI_SAT, G.FPTOUI_SAT, G.SITOFP, G.UITOFP, G.FFLOOR, G.INTRINSIC_ROUND,
)  # fmt: skip
# The opcodes whose expansions look at a constant operand, and at known bits.
READ_CONSTANTS: Final = (G.ADD, G.SUB, G.ICMP, G.MUL, *DIVISIONS, *SHIFTS)
READ_KNOWN_BITS: Final = (G.ICMP, G.MUL, G.UMIN, G.SMIN, G.ABS, G.CTLZ, *DIVISIONS, *SHIFTS)
# The widest lanes, in bits, for which a proof takes less than a second.
WIDEST_PROVED: Final = {G.CTPOP: 48, G.USHLSAT: 64, G.SSHLSAT: 64}
TOO_SLOW: Final = "the solver takes too long at this width"


@dataclass(frozen=True)
class Instance:
    """An instruction that has any one of `shapes`: the type of its result, and its form."""

    op: Opcode
    label: str
    shapes: list[tuple[LLT, Form]]
    manner: Manner = INPUTS
    only_tested: str = ""  # The reason.
    access: Access | None = None

    @property
    def types(self) -> list[LLT]:
        return [each for ty, form in self.shapes for each in (ty, *form) if isinstance(each, LLT)]

    @property
    def lane_bits(self) -> int:
        return max([ty.lane_bits for ty in self.types])


def _lanewise_shapes(op: Opcode, ty: LLT, universe: Universe) -> list[tuple[LLT, Form]]:
    """`ty` is that of the values. A boolean has one bit, as the translator makes it."""
    flag = ty.with_lane_bits(1)
    if op is G.ICMP:
        return [(flag, form) for form in forms_of(op, flag, universe) if form[1] is ty]
    if op is G.SELECT:
        return [(ty, [condition, ty, ty]) for condition in dict.fromkeys([flag, flag.element])]
    if op in CASTS and ty.vector:
        universe = Universe([ty.with_lane_bits(bits) for bits in (1, 8, 16, 32, 64, 128)], universe.word)
    return [(ty, form) for form in forms_of(op, ty, universe)]


def _manners(op: Opcode, ty: LLT, plans: Plans) -> Iterator[Manner]:
    yield INPUTS
    is_telling = ty is S8 or ty is scalar(2 * plans.word.bits)  # One is widened, and one is narrowed.
    if op in FUNNELS and not ty.vector and (ty.bits <= 64 or op is G.FSHL or op is G.ROTR):
        yield AMOUNTS
    if (op in READ_CONSTANTS and is_telling) or (op is G.MUL and ty is S32) or (op in SHIFTS and not ty.vector):
        yield CONSTANT
    if op in READ_KNOWN_BITS and is_telling:
        yield EXTENDED


def _why_only_tested(op: Opcode, ty: LLT, manner: Manner) -> str:
    if manner is CONSTANT and op in PRODUCTS:
        return WIDE
    if manner is CONSTANT and op in DIVISIONS and ty.bits > 64:
        return TOO_MANY_CASES
    if manner is INPUTS and op in FUNNELS and ty.lane_bits > 32 and not is_power_of_two(ty.lane_bits):
        return WIDE  # The amount is divided by the width.
    return TOO_SLOW if ty.lane_bits > WIDEST_PROVED.get(op, ty.lane_bits) else ""


def lanewise_instances(plans: Plans, word: LLT) -> Iterator[Instance]:
    universe = Universe(SCALARS + (VECTORS if plans.vectors else VECTORS[:2]), word)
    for op in LANEWISE:
        shapes = {ty: _lanewise_shapes(op, ty, universe) for ty in universe.types}
        for ty in filter(shapes.get, shapes):
            for manner in _manners(op, ty, plans):
                yield Instance(op, ty.name, shapes[ty], manner, _why_only_tested(op, ty, manner))
        small = [shape for ty in shapes if ty.bits <= 64 or op not in DIVISIONS + FUNNELS for shape in shapes[ty]]
        yield Instance(op, "any type", small, MIXED, TOO_MANY_CASES)


def _moving_forms(op: Opcode, ty: LLT, universe: Universe) -> list[Form]:
    """A lane has its own type, as the translator makes it."""
    forms = forms_of(op, ty, universe)
    if op is G.VECREDUCE:
        return [[INTEGER_REDUCTIONS, each] for each in universe.types if each.vector and each.element is ty]
    if op is G.EXTRACT_VECTOR_ELT:
        return [form for form in forms if isinstance(form[0], LLT) and form[0].element is ty]
    return forms[:1] if op is G.BUILD_VECTOR or op is G.INSERT_VECTOR_ELT else forms


def moving_instances(word: LLT) -> Iterator[Instance]:
    universe = Universe(MOVED, word)
    for op in MOVES:
        shapes = {ty: [(ty, form) for form in _moving_forms(op, ty, universe)] for ty in MOVED}
        for ty in filter(shapes.get, shapes) if op is not G.VECREDUCE else ():
            yield Instance(op, ty.name, shapes[ty], only_tested=TOO_MANY_CASES if op is G.SHUFFLE_VECTOR else "")
            if op is G.EXTRACT_VECTOR_ELT or (op is G.INSERT_VECTOR_ELT and ty.lanes <= 4):
                yield Instance(op, ty.name, shapes[ty], CONSTANT)
        yield Instance(op, "any type", [shape for ty in shapes for shape in shapes[ty]], MIXED, TOO_MANY_CASES)
    for name, ty in product(INTEGER_REDUCTIONS, REDUCED):
        hard = WIDE if name == G.MUL.name and ty.lane_bits > 1 else ""
        yield Instance(G.VECREDUCE, f"{name} of {ty.name}", [(ty.element, [(name,), ty])], only_tested=hard)


def float_instances(word: LLT) -> Iterator[Instance]:
    """A float of more than two words would go to the library on the stack, which an `Execution` does not follow."""
    floats = [ty for ty in FLOATS if ty.lane_bits <= 2 * word.bits]
    universe = Universe([*floats, scalar(1), scalar(8), scalar(96), vector(2, 1)], word)
    for op in ON_FLOATS:
        shapes = [(ty, form) for ty in universe.types for form in forms_of(op, ty, universe) if is_usual(op, ty, form)]
        shapes = [(ty, form) for ty, form in shapes if op is not G.FCMP or ty.lane_bits == 1]
        yield Instance(op, "any type", shapes, only_tested="" if op in ON_BITS else "it needs facts about floats")


def access_instances(address: LLT, spaces: tuple[int, ...]) -> Iterator[Instance]:
    for ty, align, space in product(STORED, ALIGNMENTS, spaces):
        label, access = f"{ty.name} aligned to {align} in space {space}", (ty.bytes, align, space)
        yield Instance(G.LOAD, label, [(ty, [address])], access=access)
        yield Instance(G.STORE, label, [(UNTYPED, [ty, address])], access=access)


def extending_instances(address: LLT) -> Iterator[Instance]:
    for op, (bits, size), align in product((G.ZEXTLOAD, G.SEXTLOAD), EXTENDING_LOADS, ALIGNMENTS):
        label = f"s{bits} of {size} bytes aligned to {align}"
        yield Instance(op, label, [(scalar(bits), [address])], access=(size, align, 0))
