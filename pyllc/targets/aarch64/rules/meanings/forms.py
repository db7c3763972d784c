"""The operands of AArch64's own generic opcodes, by the type of the result.

The prover takes a pattern to have only these, and requires the same of every rule's output.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.check.prove.forms import INTEGER_PREDICATES, Constant, Form
from pyllc.mir.operands import Symbol
from pyllc.mir.types import LLT, S32, S64, UNTYPED, vector
from pyllc.targets.aarch64.condition_codes import FLOAT_CODES, OPPOSITE
from pyllc.targets.aarch64.registers import FULL_VECTORS, HALF_VECTORS, NZCV, VECTORS

_Forms = Callable[[LLT], list[Form]]
_UNARY: Final = ("fneg", "fabs", "fsqrt", "frintp", "frintm", "frintx", "frinti", "frintz", "frinta", "frintn")
_BINARY: Final = ("fadd", "fsub", "fmul", "fdiv", "fminnm", "fmaxnm", "fmin", "fmax")


def _for(types: list[LLT], forms: _Forms) -> _Forms:
    return lambda ty: forms(ty) if ty in types else []


def _with_lanes_of(ty: LLT) -> list[LLT]:
    return [each for each in VECTORS if each.lane_bits == ty.lane_bits]


def _compares(predicates: tuple[str, ...]) -> _Forms:
    return _for([UNTYPED], lambda t: [[predicates, each, each] for each in (S32, S64)])


def _reverses(group: int) -> _Forms:
    return _for([each for each in VECTORS if each.lane_bits < group], lambda t: [[t]])


def _tables(ty: LLT) -> list[Form]:
    """A half takes its bytes from one register, and a whole from one or two."""
    return [[ty, *[table] * count] for table in FULL_VECTORS for count in range(1, ty.bits // 64 + 1)]


_LONG: Final = [half.with_lane_bits(2 * half.lane_bits) for half in HALF_VECTORS]
_GROUPS: Final[dict[str, _Forms]] = {
    "ADRP GOT_LOAD ABSOLUTE": _for([S64], lambda t: [[Symbol]]),
    "ADD_LOW": _for([S64], lambda t: [[S64, Symbol]]),
    "COMPARE": _compares(INTEGER_PREDICATES),
    "FCOMPARE": _compares(tuple(FLOAT_CODES)),
    "CCOMPARE FCCOMPARE": _for([UNTYPED], lambda t: [[x, x, range(16), tuple(OPPOSITE), NZCV] for x in (S32, S64)]),
    "ZIP1 ZIP2 UZP1 UZP2 TRN1 TRN2 USHL SSHL": _for(VECTORS, lambda t: [[t, t]]),
    **{f"REV{group}": _reverses(group) for group in (16, 32, 64)},
    "EXT": _for(VECTORS, lambda t: [[t, t, Constant(S32, range(t.bytes))]]),
    "DUP": _for(VECTORS, lambda t: [[S64 if t.lane_bits == 64 else S32]]),
    "DUPLANE": _for(VECTORS, lambda t: [[x, range(x.lanes)] for x in _with_lanes_of(t)]),
    "INSLANE": _for(VECTORS, lambda t: [[t, range(t.lanes), x, range(x.lanes)] for x in _with_lanes_of(t)]),
    "TBL": _for([each for each in VECTORS if each.lane_bits == 8], _tables),
    "UMULL SMULL": _for(_LONG, lambda t: [[t.with_lane_bits(t.lane_bits // 2)] * 2]),
    "HALF_UNARY": _for([S32], lambda t: [[_UNARY, t]]),
    "HALF_BINARY": _for([S32], lambda t: [[_BINARY, t, t]]),
    "HALF_FMA": _for([S32], lambda t: [[t, t, t]]),
    "TO_BFLOAT": _for([S32, vector(4, 16)], lambda t: [[t.with_lane_bits(32)]]),
    "UADDLP": _for(VECTORS, lambda t: [[x] for x in VECTORS if x.bits == t.bits and x.lanes == 2 * t.lanes]),
}
FORMS: Final = {f"G_{name}": forms for names, forms in _GROUPS.items() for name in names.split()}
