"""The generic opcodes, imported as `G`: `G.ADD` is `G_ADD`. `Opcode` explains the signatures."""

from typing import Final

from pyllc.mir.opcodes import Opcode

BY_NAME: Final[dict[str, Opcode]] = {}


def _op(name: str, signature: str, traits: str = "") -> Opcode:
    BY_NAME[name] = Opcode(name, traits, signature)
    return BY_NAME[name]


# Shared by all stages. Sub-register opcodes end with an index's name. A PHI has values and blocks in turn.
COPY: Final = _op("COPY", "a=?")
PHI: Final = _op("PHI", "a=?*")
IMPLICIT_DEF: Final = _op("IMPLICIT_DEF", "a=", "remat")
INSERT_SUBREG: Final = _op("INSERT_SUBREG", "a=?*")
EXTRACT_SUBREG: Final = _op("EXTRACT_SUBREG", "a=?*")
SUBREG_TO_REG: Final = _op("SUBREG_TO_REG", "a=?*")
REG_SEQUENCE: Final = _op("REG_SEQUENCE", "a=?*")
REG_SPLIT: Final = _op("REG_SPLIT", "?=?")
SPILL: Final = _op("SPILL", "=?i", "stores")
RELOAD: Final = _op("RELOAD", "a=i", "loads")
DIRECTIVE: Final = _op("DIRECTIVE", "=i", "effects")  # A line of assembly. Only files of versions 1 and 2 have it.
CFI: Final = _op("CFI", "=i*", "effects")  # A step of call-frame information, and its numbers.

# A constant holds the bits of an integer, a float or a whole vector, lane 0 lowest.
CONSTANT: Final = _op("G_CONSTANT", "a=i")
UNDEF: Final = _op("G_IMPLICIT_DEF", "a=")
FREEZE: Final = _op("G_FREEZE", "a=a")
GLOBAL_VALUE: Final = _op("G_GLOBAL_VALUE", "a=i")
TLS_ADDRESS: Final = _op("G_TLS_ADDRESS", "a=i")
FRAME_INDEX: Final = _op("G_FRAME_INDEX", "a=i")
ASSERT_ZEXT: Final = _op("G_ASSERT_ZEXT", "a=ai")
ASSERT_SEXT: Final = _op("G_ASSERT_SEXT", "a=ai")

# A shift's amount has the type of its value.
ADD: Final = _op("G_ADD", "a=aa", "commutes lanewise")
MUL: Final = _op("G_MUL", "a=aa", "commutes lanewise")
AND: Final = _op("G_AND", "a=aa", "commutes lanewise")
OR: Final = _op("G_OR", "a=aa", "commutes lanewise")
XOR: Final = _op("G_XOR", "a=aa", "commutes lanewise")
SMIN: Final = _op("G_SMIN", "a=aa", "commutes lanewise")
SMAX: Final = _op("G_SMAX", "a=aa", "commutes lanewise")
UMIN: Final = _op("G_UMIN", "a=aa", "commutes lanewise")
UMAX: Final = _op("G_UMAX", "a=aa", "commutes lanewise")
UMULH: Final = _op("G_UMULH", "a=aa", "commutes lanewise")
SMULH: Final = _op("G_SMULH", "a=aa", "commutes lanewise")
UADDSAT: Final = _op("G_UADDSAT", "a=aa", "commutes lanewise")
SADDSAT: Final = _op("G_SADDSAT", "a=aa", "commutes lanewise")
SUB: Final = _op("G_SUB", "a=aa", "lanewise")
SHL: Final = _op("G_SHL", "a=aa", "lanewise")
LSHR: Final = _op("G_LSHR", "a=aa", "lanewise")
ASHR: Final = _op("G_ASHR", "a=aa", "lanewise")
ROTL: Final = _op("G_ROTL", "a=aa", "lanewise")
ROTR: Final = _op("G_ROTR", "a=aa", "lanewise")
USUBSAT: Final = _op("G_USUBSAT", "a=aa", "lanewise")
SSUBSAT: Final = _op("G_SSUBSAT", "a=aa", "lanewise")
USHLSAT: Final = _op("G_USHLSAT", "a=aa", "lanewise")
SSHLSAT: Final = _op("G_SSHLSAT", "a=aa", "lanewise")
UDIV: Final = _op("G_UDIV", "a=aa", "lanewise slow")
SDIV: Final = _op("G_SDIV", "a=aa", "lanewise slow")
UREM: Final = _op("G_UREM", "a=aa", "lanewise slow")
SREM: Final = _op("G_SREM", "a=aa", "lanewise slow")
FSHL: Final = _op("G_FSHL", "a=aaa", "lanewise")
FSHR: Final = _op("G_FSHR", "a=aaa", "lanewise")
ABS: Final = _op("G_ABS", "a=a", "lanewise")
CTLZ: Final = _op("G_CTLZ", "a=a", "lanewise")
CTTZ: Final = _op("G_CTTZ", "a=a", "lanewise")
CTPOP: Final = _op("G_CTPOP", "a=a", "lanewise")
BSWAP: Final = _op("G_BSWAP", "a=a", "lanewise")
BITREVERSE: Final = _op("G_BITREVERSE", "a=a", "lanewise")
SEXT_INREG: Final = _op("G_SEXT_INREG", "a=ai", "lanewise")
PTR_ADD: Final = _op("G_PTR_ADD", "a=ab")

# A boolean wider than a bit is 0 or the machine's `true_value`; in a vector's lane it is 0 or -1.
ICMP: Final = _op("G_ICMP", "a=ibb", "lanewise")
FCMP: Final = _op("G_FCMP", "a=iBB", "lanewise")
SELECT: Final = _op("G_SELECT", "a=baa", "lanewise")
ANYEXT: Final = _op("G_ANYEXT", "a=b", "lanewise")
ZEXT: Final = _op("G_ZEXT", "a=b", "lanewise")
SEXT: Final = _op("G_SEXT", "a=b", "lanewise")
TRUNC: Final = _op("G_TRUNC", "a=b", "lanewise")
PTRTOINT: Final = _op("G_PTRTOINT", "a=b")
INTTOPTR: Final = _op("G_INTTOPTR", "a=b")
BITCAST: Final = _op("G_BITCAST", "a=b")
MERGE_VALUES: Final = _op("G_MERGE_VALUES", "a=b*")
UNMERGE_VALUES: Final = _op("G_UNMERGE_VALUES", "?=b")

FADD: Final = _op("G_FADD", "A=AA", "commutes lanewise")
FMUL: Final = _op("G_FMUL", "A=AA", "commutes lanewise")
FMINNUM: Final = _op("G_FMINNUM", "A=AA", "commutes lanewise")
FMAXNUM: Final = _op("G_FMAXNUM", "A=AA", "commutes lanewise")
FMINIMUM: Final = _op("G_FMINIMUM", "A=AA", "commutes lanewise")
FMAXIMUM: Final = _op("G_FMAXIMUM", "A=AA", "commutes lanewise")
FSUB: Final = _op("G_FSUB", "A=AA", "lanewise")
FDIV: Final = _op("G_FDIV", "A=AA", "lanewise")
FCOPYSIGN: Final = _op("G_FCOPYSIGN", "A=AA", "lanewise")
FMA: Final = _op("G_FMA", "A=AAA", "lanewise")
FNEG: Final = _op("G_FNEG", "A=A", "lanewise")
FABS: Final = _op("G_FABS", "A=A", "lanewise")
FSQRT: Final = _op("G_FSQRT", "A=A", "lanewise")
FCEIL: Final = _op("G_FCEIL", "A=A", "lanewise")
FFLOOR: Final = _op("G_FFLOOR", "A=A", "lanewise")
FRINT: Final = _op("G_FRINT", "A=A", "lanewise")
FNEARBYINT: Final = _op("G_FNEARBYINT", "A=A", "lanewise")
INTRINSIC_TRUNC: Final = _op("G_INTRINSIC_TRUNC", "A=A", "lanewise")
INTRINSIC_ROUND: Final = _op("G_INTRINSIC_ROUND", "A=A", "lanewise")
INTRINSIC_ROUNDEVEN: Final = _op("G_INTRINSIC_ROUNDEVEN", "A=A", "lanewise")
FPEXT: Final = _op("G_FPEXT", "A=B", "lanewise")
FPTRUNC: Final = _op("G_FPTRUNC", "A=B", "lanewise")
FPTOSI: Final = _op("G_FPTOSI", "a=B", "lanewise")
FPTOUI: Final = _op("G_FPTOUI", "a=B", "lanewise")
FPTOSI_SAT: Final = _op("G_FPTOSI_SAT", "a=B", "lanewise")
FPTOUI_SAT: Final = _op("G_FPTOUI_SAT", "a=B", "lanewise")
SITOFP: Final = _op("G_SITOFP", "A=b", "lanewise")
UITOFP: Final = _op("G_UITOFP", "A=b", "lanewise")
# These two hold a half in the low bits of a wider scalar.
FP16_TO_FP: Final = _op("G_FP16_TO_FP", "A=B")
FP_TO_FP16: Final = _op("G_FP_TO_FP16", "A=B")
# A function of the C library by its name for double, such as `sin`, then its arguments.
LIBM: Final = _op("G_LIBM", "a=i?*", "lanewise")

# A lane that is narrower than its scalar is cut from it, or any-extended to it.
BUILD_VECTOR: Final = _op("G_BUILD_VECTOR", "a=b*")
CONCAT_VECTORS: Final = _op("G_CONCAT_VECTORS", "a=b*")
EXTRACT_SUBVECTOR: Final = _op("G_EXTRACT_SUBVECTOR", "a=bi")
EXTRACT_VECTOR_ELT: Final = _op("G_EXTRACT_VECTOR_ELT", "a=bc")
INSERT_VECTOR_ELT: Final = _op("G_INSERT_VECTOR_ELT", "a=abc")
SHUFFLE_VECTOR: Final = _op("G_SHUFFLE_VECTOR", "a=bbi")
# The name of a lanewise opcode, and the vector whose lanes it combines, in any order. Zeros fill a wider result.
VECREDUCE: Final = _op("G_VECREDUCE", "a=ib")

LOAD: Final = _op("G_LOAD", "a=b", "loads")
ZEXTLOAD: Final = _op("G_ZEXTLOAD", "a=b", "loads")
SEXTLOAD: Final = _op("G_SEXTLOAD", "a=b", "loads")
STORE: Final = _op("G_STORE", "=ab", "stores")
ATOMIC_LOAD: Final = _op("G_ATOMIC_LOAD", "a=b", "loads effects")
ATOMIC_STORE: Final = _op("G_ATOMIC_STORE", "=ab", "stores effects")
ATOMICRMW: Final = _op("G_ATOMICRMW", "a=iba", "loads stores effects")
ATOMIC_CMPXCHG: Final = _op("G_ATOMIC_CMPXCHG", "a=baa", "loads stores effects")
FENCE: Final = _op("G_FENCE", "=i", "effects")
# The operands are those of the C functions, then the alignment of the source.
MEMCPY: Final = _op("G_MEMCPY", "=acbi", "loads stores")
MEMMOVE: Final = _op("G_MEMMOVE", "=acbi", "loads stores")
MEMSET: Final = _op("G_MEMSET", "=acbi", "loads stores")
DYN_STACKALLOC: Final = _op("G_DYN_STACKALLOC", "a=bi", "effects")
# An intrinsic's name, then its arguments.
INTRINSIC: Final = _op("G_INTRINSIC", "?=i?*")
INTRINSIC_W_SIDE_EFFECTS: Final = _op("G_INTRINSIC_W_SIDE_EFFECTS", "?=i?*", "effects loads stores")
TRAP: Final = _op("G_TRAP", "=", "effects")
DEBUGTRAP: Final = _op("G_DEBUGTRAP", "=", "effects")

BR: Final = _op("G_BR", "=i", "jump")
BRCOND: Final = _op("G_BRCOND", "=ai", "branch")
BRJT: Final = _op("G_BRJT", "=ai", "indirect")
BRINDIRECT: Final = _op("G_BRINDIRECT", "=ai*", "indirect")
