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
from pyllc.mir.types import low_level, vector
from pyllc.support.errors import CompileError, unsupported
from pyllc.targets.aarch64.isel.builtins import INTRINSICS
from pyllc.targets.aarch64.isel.constrained import CONSTRAINED, constrained
from pyllc.targets.aarch64.isel.structures import STRUCTURE

TYPE_SUFFIXES: Final = re.compile(r"(\.(v\d+)?(i|f|bf|p)\d+)+$|\.scalar(?!\.)|scalar\.")
SAME_AS: Final = {
    f"aarch64.neon.{name}": f"G_{op}"
    for name, op in re.findall(
        r"(\w+)=(\w+)",
        "smax=SMAX smin=SMIN umax=UMAX umin=UMIN abs=ABS fmax=FMAXIMUM fmin=FMINIMUM fmaxnm=FMAXNUM fminnm=FMINNUM "
        "umull=UMULL smull=SMULL fcvtzs=FPTOSI_SAT fcvtzu=FPTOUI_SAT vcvtfp2hf=FPTRUNC vcvthf2fp=FPEXT",
    )
}
NEEDS: Final = {"crc32": "crc", "aes": "aes", "pmull64": "aes", "sha": "sha2", "dot": "dotprod", "neon.": "neon"}


def intrinsic(full_name: str) -> IntrinsicHandler | None:
    name = TYPE_SUFFIXES.sub("", full_name).replace("sisd.fabd", "neon.fabd")
    if name.startswith(CONSTRAINED):
        return lambda b, i, args: constrained(b, name.removeprefix(CONSTRAINED), i, args)
    if name == "vector.partial.reduce.add":
        return lambda b, i, args: _dot_product(b, args[0], args[1]) or VECTOR_HANDLERS[name](b, name, i, args)
    if name in INTRINSICS or not name.startswith("aarch64."):
        return INTRINSICS.get(name)
    if name.startswith(("aarch64.sve", "aarch64.sme")):
        raise unsupported(f"{name[8:11].upper()} (llvm.{full_name})")
    return lambda b, i, args: _translate(b, name, i, args)


def _dot_product(b: Builder, total: Reg, terms: Reg) -> list[Reg]:
    """For a sum of extended bytes, or of their products, four to a lane. Nothing for any other."""
    if not b.machine.has("dotprod") or total.ty not in (vector(2, 32), vector(4, 32)):
        return []
    product, ty = terms.made_by(G.MUL), vector(4 * total.ty.lanes, 8)
    factors = [terms] if product is None else product.regs()
    for op, name in ((G.ZEXT, "udot"), (G.SEXT, "sdot")):
        found = [each.reg(0) for each in [factor.made_by(op) for factor in factors] if each and each.reg(0).ty is ty]
        if len(found) == len(factors):
            other = b.const(ty, 1) if product is None else found[1]
            return [b.make(G.INTRINSIC, total.ty, [f"aarch64.neon.{name}", total, found[0], other])]
    return []


def _translate(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    for part, feature in NEEDS.items():
        if re.search(rf"\.[us]?{part}(?!dd)", name) and not b.machine.has(feature):
            raise CompileError(f"llvm.{name} needs the feature +{feature}")
    layout, isa = b.fn.module.layout, b.machine.isa
    results = [low_level(leaf, layout) for leaf, _ in flatten(i.type, layout)]
    if name.endswith((".lane", ".laneq")):  # Its own form would need one of the lower sixteen registers.
        if not args[2].constant or args[2].value >= args[1].ty.lanes:
            raise CompileError(f"llvm.{name} needs the constant number of a lane")
        name, args = name.rpartition(".")[0], [args[0], b.shuffle(args[1], args[1], [args[2].value] * results[0].lanes)]
    if name in SAME_AS:
        return [b.make(isa[SAME_AS[name]], results[0], list(args))]
    plain = STRUCTURE.fullmatch(name) is None
    if any([ty.bits not in (32, 64, 128) for ty in [*results, *[arg.ty for arg in args]]]) or (
        plain and len(results) != 1
    ):
        raise unsupported(f"the intrinsic llvm.{name}")
    op = isa["G_INTRINSIC" if plain else "G_INTRINSIC_W_SIDE_EFFECTS"]
    return b.emit(op, [b.fn.new_reg(ty) for ty in results], [name, *args]).defs
