"""The operands that a generic instruction can have. A target's `meanings` module has `FORMS` for its own opcodes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final, TypeAlias

from pyllc.check.meaning.generic import UPDATES
from pyllc.ir.floats import IEEE_FORMATS
from pyllc.mir import generic as G
from pyllc.mir.code import Block, JumpTable
from pyllc.mir.memory import ORDERINGS
from pyllc.mir.opcodes import Opcode, RegClass
from pyllc.mir.operands import StackObject, Symbol
from pyllc.mir.predicates import FLOAT_INVERSE, INVERSE
from pyllc.mir.types import LLT, UNTYPED


@dataclass(frozen=True)
class Constant:
    """A register that holds one of these numbers."""

    ty: LLT
    values: range


# A register of a type or a class; an immediate; a word; or any operand of a Python class, where `tuple` is a mask.
Spec: TypeAlias = LLT | RegClass | Constant | range | tuple[str, ...] | type
Form: TypeAlias = Sequence[Spec]

INTEGER_PREDICATES: Final = tuple(INVERSE)
FLOAT_PREDICATES: Final = tuple([word for word in FLOAT_INVERSE if word not in ("true", "false")])  # Those are folded.
INTEGER_REDUCTIONS: Final = ("G_ADD", "G_MUL", "G_AND", "G_OR", "G_XOR", "G_SMIN", "G_SMAX", "G_UMIN", "G_UMAX")
FLOAT_REDUCTIONS: Final = ("G_FADD", "G_FMUL", "G_FMINNUM", "G_FMAXNUM", "G_FMINIMUM", "G_FMAXIMUM")
ACCESS_SIZES: Final = (1, 2, 4, 8, 16)


class Universe:
    """The types that a proof ranges over. A pointer is the integer `word`."""

    def __init__(self, types: list[LLT], word: LLT) -> None:
        self.types = types
        self.word = word

    def beside(self, ty: LLT) -> list[LLT]:
        """The types with as many lanes."""
        return [each for each in self.types if each.lanes == ty.lanes]

    def holding_lane(self, ty: LLT) -> list[LLT]:
        """The scalars that can stand for a lane of a vector: its own, or the narrowest that is wider."""
        wider = [each for each in self.types if not each.vector and each.bits > ty.lane_bits]
        return [ty.element, *wider[:1], *[each for each in wider[1:] if each.bits == 32]] if ty.vector else []

    def with_lane_in(self, scalar: LLT) -> list[LLT]:
        return [each for each in self.types if scalar in self.holding_lane(each)]

    def with_same_lanes(self, ty: LLT) -> list[LLT]:
        """The vectors whose lanes are of the same size."""
        return [each for each in self.types if each.vector and ty.vector and each.lane_bits == ty.lane_bits]


def _is_float(ty: LLT) -> bool:
    return ty.lane_bits in IEEE_FORMATS


def _only(condition: bool, *specs: Spec) -> list[Form]:
    return [specs] if condition else []


def _parts(ty: LLT, u: Universe, vectors: bool) -> list[Form]:
    parts = u.with_same_lanes(ty) if vectors else [each for each in u.beside(ty) if not ty.vector]
    return [
        [part] * (ty.bits // part.bits) for part in parts if ty.bits % part.bits == 0 and 1 < ty.bits // part.bits < 5
    ]


def _reductions(ty: LLT, u: Universe) -> list[Form]:
    return [[INTEGER_REDUCTIONS + (FLOAT_REDUCTIONS if _is_float(each) else ()), each] for each in u.with_lane_in(ty)]


_GROUPS: Final[list[tuple[list[Opcode], Callable[[LLT, Universe], list[Form]]]]] = [
    ([G.CONSTANT], lambda t, u: [[range(1 << t.bits)]]),
    ([G.COPY], lambda t, u: [[t]]),
    ([G.PHI], lambda t, u: [[t, Block]]),
    ([G.GLOBAL_VALUE, G.TLS_ADDRESS], lambda t, u: _only(t is u.word, Symbol)),
    ([G.FRAME_INDEX], lambda t, u: _only(t is u.word, StackObject)),
    ([G.PTR_ADD], lambda t, u: _only(t is u.word, t, t)),
    ([G.PTRTOINT, G.INTTOPTR], lambda t, u: _only(t is u.word, t)),
    ([G.SEXT_INREG, G.ASSERT_ZEXT, G.ASSERT_SEXT], lambda t, u: _only(t.lane_bits > 1, t, range(1, t.lane_bits))),
    ([G.BSWAP], lambda t, u: _only(t.lane_bits % 16 == 0, t)),
    ([G.ICMP], lambda t, u: [[INTEGER_PREDICATES, each, each] for each in u.beside(t)]),
    ([G.FCMP], lambda t, u: [[FLOAT_PREDICATES, each, each] for each in u.beside(t) if _is_float(each)]),
    ([G.SELECT], lambda t, u: [[each, t, t] for each in u.types if each.lanes in (1, t.lanes)]),
    ([G.ANYEXT, G.ZEXT, G.SEXT], lambda t, u: [[each] for each in u.beside(t) if each.bits < t.bits]),
    ([G.TRUNC], lambda t, u: [[each] for each in u.beside(t) if each.bits > t.bits]),
    ([G.FPEXT], lambda t, u: [[each] for each in u.beside(t) if each.bits < t.bits and _is_float(each)]),
    ([G.FPTRUNC], lambda t, u: [[each] for each in u.beside(t) if each.bits > t.bits and _is_float(each)]),
    ([G.SITOFP, G.UITOFP], lambda t, u: [[each] for each in u.beside(t)]),
    ([G.FP16_TO_FP], lambda t, u: [[each] for each in u.beside(t) if min(each.lane_bits, t.lane_bits) > 16]),
    (
        [G.FPTOSI, G.FPTOUI, G.FPTOSI_SAT, G.FPTOUI_SAT, G.FP_TO_FP16],
        lambda t, u: [[each] for each in u.beside(t) if _is_float(each)],
    ),
    ([G.BITCAST], lambda t, u: [[each] for each in u.types if each.bits == t.bits and each is not t]),
    ([G.MERGE_VALUES], lambda t, u: _parts(t, u, vectors=False)),
    ([G.CONCAT_VECTORS], lambda t, u: _parts(t, u, vectors=True)),
    ([G.BUILD_VECTOR], lambda t, u: [[each] * t.lanes for each in u.holding_lane(t)]),
    (
        [G.EXTRACT_SUBVECTOR],
        lambda t, u: [[each, range(each.lanes - t.lanes + 1)] for each in u.with_same_lanes(t) if each.bits > t.bits],
    ),
    ([G.EXTRACT_VECTOR_ELT], lambda t, u: [[each, u.word] for each in u.with_lane_in(t)]),
    ([G.INSERT_VECTOR_ELT], lambda t, u: [[t, each, u.word] for each in u.holding_lane(t)]),
    ([G.SHUFFLE_VECTOR], lambda t, u: [[each, each, tuple] for each in u.with_same_lanes(t)]),
    ([G.VECREDUCE], _reductions),
    ([G.LOAD, G.ZEXTLOAD, G.SEXTLOAD, G.ATOMIC_LOAD], lambda t, u: [[u.word]]),
    ([G.STORE, G.ATOMIC_STORE], lambda t, u: [[t, u.word]]),
    ([G.ATOMICRMW], lambda t, u: [[tuple(UPDATES), u.word, t]]),
    ([G.ATOMIC_CMPXCHG], lambda t, u: [[u.word, t, t]]),
    ([G.BRCOND], lambda t, u: _only(t.bits in (1, 32) and not t.vector, t, Block)),
    ([G.BRJT], lambda t, u: _only(t is u.word, t, JumpTable)),
]
FORMS: Final = {op: forms for ops, forms in _GROUPS for op in ops}
# Those with no register to take a type from.
UNTYPED_FORMS: Final[dict[Opcode, Form]] = {
    G.BR: [Block], G.TRAP: [], G.DEBUGTRAP: [], G.FENCE: [("singlethread", *ORDERINGS[2:])],
}  # fmt: skip


def forms_of(op: Opcode, ty: LLT, universe: Universe) -> list[Form]:
    """The forms of an opcode whose first register has this type, whether they are legal or not."""
    if op in UNTYPED_FORMS or ty is UNTYPED:
        return [UNTYPED_FORMS[op]] if op in UNTYPED_FORMS and ty is UNTYPED else []
    if op.results == "A" and not _is_float(ty):
        return []
    if op in FORMS:
        return FORMS[op](ty, universe)
    has_one_type = op.name.startswith("G_") and set((op.results + op.arguments).lower()) == {"a"}
    return _only(has_one_type, *[ty] * len(op.arguments))


def is_usual(op: Opcode, ty: LLT, form: Form) -> bool:
    """Before the legalizer, a boolean has one bit, or else the type of what is compared or selected."""
    if op is G.ICMP or op is G.FCMP:
        return ty.lane_bits == 1 or form[1] is ty
    return op is not G.SELECT or form[0] is ty or (isinstance(form[0], LLT) and form[0].lane_bits == 1)


def access_sizes(op: Opcode, ty: LLT) -> list[int]:
    """The bytes that an instruction may access; just 0 if it touches no memory."""
    if not op.loads and not op.stores:
        return [0]
    narrower = [] if ty.vector else [size for size in ACCESS_SIZES if 8 * size < ty.bits]
    is_extending = op is G.ZEXTLOAD or op is G.SEXTLOAD
    return narrower if is_extending or ty.bits % 8 else [ty.bytes, *narrower]
