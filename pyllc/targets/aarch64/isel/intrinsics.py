"""Translates the target's intrinsics: to a generic operation where one says the same, and else for intrinsics.rules."""

from __future__ import annotations

import re
from typing import Final

from pyllc.ir import module as ir
from pyllc.isel.aggregates import flatten
from pyllc.isel.target import IntrinsicHandler
from pyllc.isel.translate.vector_intrinsics import VECTOR_HANDLERS
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT, S16, S32, low_level, vector
from pyllc.support.errors import CompileError, unsupported
from pyllc.targets.aarch64.isel.acle import ACLE
from pyllc.targets.aarch64.isel.builtins import BUILTINS
from pyllc.targets.aarch64.isel.constrained import CONSTRAINED, translate_constrained
from pyllc.targets.aarch64.isel.structures import STRUCTURE_INTRINSIC

# What a name says only of its types: suffixes such as `.v4i32.p0`, and the word `scalar`.
TYPE_SUFFIXES: Final = r"(\.(v\d+)?(i|f|bf|p)\d+)+$|\.scalar(?!\.)|scalar\."
PARTIAL_SUM: Final = "vector.partial.reduce.add"
BYTES_IN_DOT_PRODUCT: Final = 4  # For each lane of the result.
GENERIC_EQUIVALENTS: Final = {
    "aarch64.neon.abs": "G_ABS",
    "aarch64.neon.smax": "G_SMAX",
    "aarch64.neon.smin": "G_SMIN",
    "aarch64.neon.umax": "G_UMAX",
    "aarch64.neon.umin": "G_UMIN",
    "aarch64.neon.smull": "G_SMULL",
    "aarch64.neon.umull": "G_UMULL",
    "aarch64.neon.fmax": "G_FMAXIMUM",
    "aarch64.neon.fmin": "G_FMINIMUM",
    "aarch64.neon.fmaxnm": "G_FMAXNUM",
    "aarch64.neon.fminnm": "G_FMINNUM",
    "aarch64.neon.fcvtzs": "G_FPTOSI_SAT",
    "aarch64.neon.fcvtzu": "G_FPTOUI_SAT",
    "aarch64.neon.vcvtfp2hf": "G_FPTRUNC",
    "aarch64.neon.vcvthf2fp": "G_FPEXT",
}
# These fold the lanes of integers into a scalar, which may be wider than a lane.
REDUCTIONS: Final = {
    "aarch64.neon.saddv": "G_ADD", "aarch64.neon.uaddv": "G_ADD", "aarch64.neon.smaxv": "G_SMAX",
    "aarch64.neon.umaxv": "G_UMAX", "aarch64.neon.sminv": "G_SMIN", "aarch64.neon.uminv": "G_UMIN",
}  # fmt: skip
UPPER_HALVES: Final = {"aarch64.neon.addhn": "G_ADD", "aarch64.neon.subhn": "G_SUB"}  # Of each lane of the result.
# By a pattern in an intrinsic's name, a feature that it needs.
REQUIRED_FEATURES: Final = {
    r"\.crc32": "crc",
    r"\.aes|\.pmull64": "aes",
    r"\.sha(1|256)": "sha2",
    r"\.(sha512|eor3|bcax|rax1|xar)": "sha3",
    r"\.sm[34]": "sm4",
    r"\.[us]dot": "dotprod",
    r"\.usdot|\.(s|u|us)mmla": "i8mm",
    r"\.bf": "bf16",
    r"\.fml[as]l": "fp16fml",
    r"\.sqrdml[as]h": "rdm",
    r"\.vc(add|mla)": "complxnum",
    r"\.fjcvtzs": "jsconv",
    r"\.frint(32|64)": "fptoint",
    r"\.rndr": "rand",
    r"\.(irg|gmi|subp|addg|ldg|stg)$": "mte",
    r"\.neon\.": "neon",
}


def intrinsic_handler(full_name: str) -> IntrinsicHandler | None:
    """The translation of `llvm.<full_name>`; None for one that is left to the shared translator."""
    name = re.sub(TYPE_SUFFIXES, "", full_name).replace("sisd.fabd", "neon.fabd").replace("neon.frint", "frint")
    if name.startswith(CONSTRAINED):
        return lambda b, call, args: translate_constrained(b, name.removeprefix(CONSTRAINED), call, args)
    if name == PARTIAL_SUM:
        return _partial_sum
    if name in BUILTINS:
        return BUILTINS[name]
    if name.startswith("aarch64.sve"):
        raise unsupported(f"SVE (llvm.{full_name})")
    if name.startswith("aarch64.sme"):
        raise unsupported(f"SME (llvm.{full_name})")
    if name.startswith("aarch64."):
        return lambda b, call, args: _translate(b, name, call, args)
    return None


def _partial_sum(b: Builder, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    product = _dot_product(b, args[0], args[1])
    return VECTOR_HANDLERS[PARTIAL_SUM](b, PARTIAL_SUM, call, args) if product is None else [product]


def _before_extension(x: Reg, extend: Opcode, ty: LLT) -> Reg | None:
    """The value of the type `ty` that `x` extends in this way."""
    inst = x.made_by(extend)
    return inst.reg(0) if inst is not None and inst.reg(0).ty is ty else None


def _dot_product(b: Builder, total: Reg, terms: Reg) -> Reg | None:
    """Adds terms to a total by `udot` or `sdot`, if they are extended bytes or products of those."""
    if not b.machine.has("dotprod") or total.ty not in (vector(2, 32), vector(4, 32)):
        return None
    product = terms.made_by(G.MUL)
    ty = vector(BYTES_IN_DOT_PRODUCT * total.ty.lanes, 8)
    for extend, name in ((G.ZEXT, "aarch64.neon.udot"), (G.SEXT, "aarch64.neon.sdot")):
        x = _before_extension(terms if product is None else product.reg(0), extend, ty)
        if x is None:
            continue
        y = b.const(ty, 1) if product is None else _before_extension(product.reg(1), extend, ty)
        if y is not None:
            return b.make(G.INTRINSIC, total.ty, [name, total, x, y])
    return None


def _check_features(b: Builder, name: str, call: ir.Instruction) -> None:
    needed = [feature for pattern, feature in REQUIRED_FEATURES.items() if re.search(pattern, name)]
    has_halves = any([ty.element.text == "half" for ty in [call.type, *[each.type for each in call.operands]]])
    if has_halves and not STRUCTURE_INTRINSIC.fullmatch(name):
        needed.append("fullfp16")
    for feature in needed:
        if not b.machine.has(feature):
            raise CompileError(f"llvm.{name} needs the feature +{feature}")


def _on_sixteen_bits(b: Builder, name: str, result: LLT, args: list[Reg]) -> Reg:
    """Such scalars go in words, and the name says where they are."""
    if args[0].ty is S16:
        name += ".from16"
    if result is S16:
        name += ".to16"
    words = [b.anyext(arg, S32) if arg.ty is S16 else arg for arg in args]
    if name.endswith("2fp.to16"):  # Its integer has 16 bits too.
        words[0] = b.trunc(words[0], S32)
    return b.trunc(b.make(G.INTRINSIC, S32 if result is S16 else result, [name, *words]), result)


def _translate(b: Builder, name: str, call: ir.Instruction, args: list[Reg]) -> list[Reg]:
    _check_features(b, name, call)
    if name in ACLE:
        return ACLE[name](b, call, args)
    layout = b.fn.module.layout
    results = [low_level(leaf, layout) for leaf, _ in flatten(call.type, layout)]

    if name in REDUCTIONS:
        folded = b.make(G.VECREDUCE, args[0].ty.element, [REDUCTIONS[name], args[0]]) if args[0].ty.vector else args[0]
        return [b.resize(G.SEXT if ".neon.s" in name else G.ZEXT, folded, results[0])]
    if name in UPPER_HALVES:
        wide = b.binary(b.machine.isa[UPPER_HALVES[name]], args[0], args[1])
        return [b.trunc(b.lshr(wide, results[0].lane_bits), results[0])]

    # The form that takes one lane would need one of the lower sixteen registers, so the plain form gets a splat.
    if name.endswith((".lane", ".laneq")):
        x, source, lane = args[0], args[1], args[2]
        if not lane.constant or lane.value >= source.ty.lanes:
            raise CompileError(f"llvm.{name} needs the constant number of a lane")
        name = name.rpartition(".")[0]
        args = [x, b.shuffle(source, source, [lane.value] * results[0].lanes)]

    saturates_to_sixteen_bits = ".fcvtz" in name and results == [S16]
    if name in GENERIC_EQUIVALENTS and not saturates_to_sixteen_bits:
        return [b.make(b.machine.isa[GENERIC_EQUIVALENTS[name]], results[0], list(args))]
    if len(results) == 1 and args and S16 in (results[0], args[0].ty):
        return [_on_sixteen_bits(b, name, results[0], args)]
    accesses_memory = STRUCTURE_INTRINSIC.fullmatch(name) is not None
    in_registers = all([ty.bits in (32, 64, 128) for ty in results + [arg.ty for arg in args]])
    if not in_registers or (len(results) != 1 and not accesses_memory):
        raise unsupported(f"the intrinsic llvm.{name}")
    op = G.INTRINSIC_W_SIDE_EFFECTS if accesses_memory else G.INTRINSIC
    return b.emit(op, [b.fn.new_reg(ty) for ty in results], [name, *args]).defs
