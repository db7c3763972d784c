"""The registers. x17 is the scratch register of frame code; x29 and x30 are never allocated."""

from typing import Final

from pyllc.mir.code import Reg
from pyllc.mir.machine import Registers, SubregIndex
from pyllc.mir.opcodes import Bank, RegClass
from pyllc.mir.operands import Clobbers
from pyllc.mir.types import S32, S64, vector

STACK_ALIGNMENT: Final = 16

GPR: Final = Bank("gpr", 0, 33)  # x0 to x30, the zero register and sp.
FPR: Final = Bank("fpr", 33, 32)
FLAGS: Final = Bank("flags", 65, 1)
# The orders of allocation. The callee-saved registers come last.
GPR_ORDER: Final = [*range(8, 17), 18, *range(8), *range(19, 29)]
FPR_ORDER: Final = [*range(8), *range(16, 32), *range(8, 16)]
HALF_VECTORS: Final = [vector(64 // bits, bits) for bits in (8, 16, 32)]
FULL_VECTORS: Final = [vector(128 // bits, bits) for bits in (8, 16, 32, 64)]
VECTORS: Final = HALF_VECTORS + FULL_VECTORS
V2S64: Final = vector(2, 64)


def _names(letter: str, count: int) -> list[str]:
    return [f"{letter}{n}" for n in range(count)]


W: Final = RegClass("w", GPR, 4, [S32], [*_names("w", 31), "wzr", "wsp"], GPR_ORDER)
X: Final = RegClass("x", GPR, 8, [S64], [*_names("x", 31), "xzr", "sp"], GPR_ORDER)
W.zero, X.zero = "wzr", "xzr"
S: Final = RegClass("s", FPR, 4, [S32], _names("s", 32), FPR_ORDER)
D: Final = RegClass("d", FPR, 8, [S64, *HALF_VECTORS], _names("d", 32), FPR_ORDER)
Q: Final = RegClass("q", FPR, 16, FULL_VECTORS, _names("q", 32), FPR_ORDER)
NZCV: Final = RegClass("nzcv", FLAGS, 0, [], ["nzcv"], [0])


def _clobbers(name: str, general: list[int], vectors: range, vector_bytes: int) -> Clobbers:
    """For a call that keeps these general registers, and the low bytes of these vector registers."""
    kept = [0] * (GPR.units + FPR.units + FLAGS.units)
    for number in [*general, X.names.index("xzr"), X.names.index("sp")]:
        kept[GPR.unit(number)] = X.size
    for number in vectors:
        kept[FPR.unit(number)] = vector_bytes
    return Clobbers(name, kept)


_USUAL: Final = list(range(19, 30))
_MOST: Final = [*range(9, 16), *_USUAL]
# By `conventions`.
_CONVENTION_CLOBBERS: Final = [
    _clobbers("aapcs", _USUAL, range(8, 16), D.size),
    _clobbers("preserve_most", _MOST, range(8, 16), D.size),
    _clobbers("preserve_all", _MOST, range(8, 32), Q.size),
    _clobbers("preserve_none", [29], range(0), 0),
    _clobbers("vector_pcs", _USUAL, range(8, 24), Q.size),
    _clobbers("fast_tls", [*range(1, 9), *range(10, 15), *_USUAL], range(32), D.size),
]
# The call of a TLS descriptor overwrites only x0, x1, x30, the flags and the scratch register.
TLS_CLOBBERS: Final = _clobbers("tlsdesc", [*range(2, 17), *range(18, 30)], range(32), Q.size)
# That of Apple's thunk for a thread-local variable overwrites x16 in the place of x1.
THUNK_CLOBBERS: Final = _clobbers("tlv", [*range(1, 16), *range(18, 30)], range(32), Q.size)


def _tuple(member: RegClass, width: int) -> RegClass:
    """The class of `width` neighbouring registers, for `ld2`, `tbl` and their kin. Three of `q` are `qqq`."""
    last_start = FPR.units - width
    names = ["_".join(member.names[start : start + width]) for start in range(last_start + 1)]
    order = [start for start in FPR_ORDER if start <= last_start]
    cls = RegClass(member.name * width, FPR, member.size * width, [], names, order)
    cls.width = width
    return cls


TUPLES: Final = [_tuple(member, width) for member in (D, Q) for width in (2, 3, 4)]


def _part(whole: RegClass, suffix: str, units: range) -> RegClass:
    """Some of a class's registers, for a constraint of inline assembly."""
    return RegClass(whole.name + suffix, whole.bank, whole.size, whole.types, whole.names, list(units))


PARTS: Final = [
    *[_part(cls, "_low", range(16)) for cls in (S, D, Q)],
    *[_part(cls, "_lowest", range(8)) for cls in (S, D, Q)],
    *[_part(cls, "_8_to_11", range(8, 12)) for cls in (W, X)],
    *[_part(cls, "_12_to_15", range(12, 16)) for cls in (W, X)],
]
# An i128 operand of inline assembly. It starts at an even register, as `casp` requires.
PAIR_ORDER: Final = [n for n in GPR_ORDER if n % 2 == 0 and n + 1 in GPR_ORDER]
PAIR: Final = RegClass("xx", GPR, 16, [], [f"x{n}_x{n + 1}" for n in range(30)], PAIR_ORDER)
PAIR.width = 2

REGISTERS: Final = Registers(
    [W, X, S, D, Q, NZCV, *TUPLES, *PARTS, PAIR],
    [SubregIndex("sub_32", W), SubregIndex("ssub", S), SubregIndex("dsub", D)],
    [*_CONVENTION_CLOBBERS, TLS_CLOBBERS, THUNK_CLOBBERS],
)
SP: Final = REGISTERS["sp"]
FP: Final = REGISTERS["x29"]
LR: Final = REGISTERS["x30"]
SCRATCH: Final = REGISTERS["x17"]
BASE_POINTER: Final = REGISTERS["x19"]  # Kept from the allocator where sp moves, to point at the stack objects.


def size_letter(reg: Reg) -> str:
    """The letter for a physical register's size in the names of opcodes, as the `X` of `LDRXi`."""
    return reg.name[0].upper()
