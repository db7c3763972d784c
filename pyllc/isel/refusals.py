"""The error for a generic instruction that a target cannot do. It names the IR that the instruction stands for."""

from __future__ import annotations

from typing import Final

from pyllc.ir.floats import IEEE_FORMATS
from pyllc.mir import generic as G
from pyllc.mir.code import Instr
from pyllc.mir.types import LLT
from pyllc.support.errors import CompileError, unsupported

# These have the name of their IR instruction. Those that are in neither table have the name of their intrinsic.
INSTRUCTIONS: Final = frozenset(
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor trunc zext sext icmp fcmp select freeze bitcast ptrtoint "
    "inttoptr fadd fsub fmul fdiv fneg fptrunc fpext fptoui fptosi uitofp sitofp load store fence".split()
)
OTHER_NAMES: Final = {
    G.CONSTANT: "a constant", G.GLOBAL_VALUE: "the address of a global", G.FRAME_INDEX: "alloca",
    G.TLS_ADDRESS: "a thread-local variable (llvm.threadlocal.address)", G.DYN_STACKALLOC: "a dynamic alloca",
    G.UMULH: "mul", G.SMULH: "mul", G.ROTL: "llvm.fshl", G.ROTR: "llvm.fshr", G.PTR_ADD: "getelementptr",
    G.SEXT_INREG: "sext", G.ANYEXT: "zext", G.MERGE_VALUES: "bitcast", G.UNMERGE_VALUES: "bitcast",
    G.UADDSAT: "llvm.uadd.sat", G.SADDSAT: "llvm.sadd.sat", G.USUBSAT: "llvm.usub.sat", G.SSUBSAT: "llvm.ssub.sat",
    G.USHLSAT: "llvm.ushl.sat", G.SSHLSAT: "llvm.sshl.sat", G.FPTOSI_SAT: "llvm.fptosi.sat",
    G.FPTOUI_SAT: "llvm.fptoui.sat", G.FMA: "llvm.fma", G.FABS: "llvm.fabs", G.FSHL: "llvm.fshl", G.FSHR: "llvm.fshr",
    G.FP16_TO_FP: "fpext of half", G.FP_TO_FP16: "fptrunc to half", G.BUILD_VECTOR: "insertelement",
    G.INSERT_VECTOR_ELT: "insertelement", G.EXTRACT_VECTOR_ELT: "extractelement", G.SHUFFLE_VECTOR: "shufflevector",
    G.CONCAT_VECTORS: "shufflevector", G.EXTRACT_SUBVECTOR: "shufflevector", G.VECREDUCE: "llvm.vector.reduce",
    G.ZEXTLOAD: "load", G.SEXTLOAD: "load", G.ATOMIC_LOAD: "load atomic", G.ATOMIC_STORE: "store atomic",
    G.ATOMIC_CMPXCHG: "cmpxchg", G.TRAP: "llvm.trap or llvm.ubsantrap", G.BR: "br", G.BRCOND: "br", G.BRJT: "switch",
    G.BRINDIRECT: "indirectbr",
}  # fmt: skip


def construct(inst: Instr) -> str:
    """The IR instruction or intrinsic that gives such an instruction."""
    op = inst.op
    if op is G.LIBM and inst.word(0) == "fmod":
        return "frem"
    if op is G.LIBM or op is G.INTRINSIC or op is G.INTRINSIC_W_SIDE_EFFECTS:
        return f"llvm.{inst.word(0)}"
    if op is G.ATOMICRMW:
        return f"atomicrmw {inst.word(0)}"
    if op in OTHER_NAMES:
        return OTHER_NAMES[op]
    name = op.name.removeprefix("G_").lower()
    if name in INSTRUCTIONS:
        return name
    if op.name not in G.BY_NAME:
        return f"this target's operation '{name}'"
    return "llvm." + name.removeprefix("intrinsic_").removeprefix("f")


def _type_text(ty: LLT, is_float: bool) -> str:
    lane = "ptr" if ty.is_pointer else f"i{ty.lane_bits}"
    if is_float and ty.lane_bits in IEEE_FORMATS:
        lane = IEEE_FORMATS[ty.lane_bits].name
    return f"<{ty.lanes} x {lane}>" if ty.vector else lane


def refusal(inst: Instr) -> CompileError:
    op = inst.op
    floats = op.results.isupper() or op is G.LIBM
    texts = [_type_text(reg.ty, floats) for reg in inst.defs]
    texts += [_type_text(reg.ty, op.arguments[-1:].isupper() or op is G.LIBM) for reg in inst.regs()]
    return unsupported(f"{construct(inst)} on {' and '.join(dict.fromkeys(texts)) or 'this target'}")
