"""What the GlobalISel stages know of AArch64."""

from __future__ import annotations

from typing import Final

from pyllc.errors import unsupported
from pyllc.ir import module as ir
from pyllc.isel.combines import rule_book
from pyllc.isel.target import IntrinsicHandler, Lowering
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.opcodes import RegClass
from pyllc.mir.types import LLT, is_power_of_two
from pyllc.targets.aarch64 import conditions, immediates, legalize, operands, shuffles, structures, system
from pyllc.targets.aarch64.calls import Aapcs
from pyllc.targets.aarch64.intrinsics import intrinsic
from pyllc.targets.aarch64.registers import FPR, GPR, REGISTERS, SCRATCH

BOOK: Final = rule_book(
    REGISTERS,
    "aarch64",
    ["float.rules", "vector.rules", "lanes.rules", "integer.rules", "memory.rules", "system.rules"],
    [conditions, immediates, operands, shuffles, structures, system],
    {"G_INTRINSIC": "intrinsics.rules"},
)
ALIASES: Final = {"fp": "x29", "lr": "x30"}
# A function's other unknown features only allow instructions, or tune. These forbid some, or change the ABI.
REFUSED_FEATURES: Final = ("call-saved-", "execute-only", "fix-cortex-", "harden-sls-", "tagged-globals", "tpidr")


def _needs_no_flags(condition: Reg) -> bool:
    """Whether `cbz`, `tbz` or their opposites can branch on it."""
    test = condition.made_by(G.ICMP)
    if test is None:
        return not (condition.made_by(G.FCMP) or condition.made_by(G.AND) or condition.made_by(G.OR))
    against = {"eq": 0, "ne": 0, "slt": 0, "sgt": test.reg(2).ty.mask}.get(test.word(0))
    return test.reg(2).constant and test.reg(2).value == against


def _indirect_branch(b: Builder, inst: Instr) -> bool:
    b.emit(b.machine.isa["BR"], [], list(inst.args))
    return True


class AArch64Lowering(Lowering):
    def __init__(self, features: frozenset[str]) -> None:
        super().__init__(BOOK, legalize.declare(features), Aapcs(features))
        self.float_bank = FPR if "fp-armv8" in features else GPR
        self.banks = {G.INTRINSIC: "*", G.INTRINSIC_W_SIDE_EFFECTS: "*", G.VECREDUCE: "f", BOOK.isa["G_DUP"]: "*"}
        self.hand_selected = {G.BRINDIRECT: _indirect_branch, G.INTRINSIC_W_SIDE_EFFECTS: structures.select_structure}
        self.largest_offset = 255
        self.post_increments = True
        self.counts_down = True
        self.probes_stack = True
        self.refused_features = sorted([feature for feature in features if feature.startswith(REFUSED_FEATURES)])

    def prepare(self, fn: Function, body: list[ir.BasicBlock]) -> list[ir.BasicBlock]:
        for word in fn.source.attributes.words:
            if word.startswith('"aarch64_') or word.startswith(("aarch64_sve", "aarch64_sme")):
                raise unsupported(f"SVE or SME (the attribute {word})")
            if word == '"aarch64-jump-table-hardening"':
                raise unsupported(f"the attribute {word}")
        if self.refused_features:
            raise unsupported(f"the feature +{self.refused_features[0]}")
        if fn.source.attributes.has("noimplicitfloat") and fn.machine.has("fp-armv8"):
            raise unsupported("the attribute noimplicitfloat, other than with -fp-armv8,")
        return super().prepare(fn, body)

    def intrinsic(self, name: str) -> IntrinsicHandler | None:
        return intrinsic(name)

    def asm_class(self, letter: str, ty: LLT) -> RegClass | None:
        if letter == "x":
            return REGISTERS.classes[{32: "s", 64: "d", 128: "q"}[ty.bits] + "_low"]
        return REGISTERS.class_for(GPR if letter == "r" else FPR, ty) if letter in ("r", "w") else None

    def asm_register(self, name: str) -> Reg | None:
        name = ALIASES.get(name, name)
        letter = "q" if name[:1] in ("v", "b", "h") else "x" if name[:1] == "r" else name[:1]
        return super().asm_register(letter + name[1:])

    def asm_may_hold(self, reg: Reg) -> bool:
        return reg.bank is not GPR or reg.unit != SCRATCH.unit

    def asm_flag(self, condition: str, operand: str) -> str:
        return f"cset ${{{operand}:x}}, {condition}"

    def asm_immediate(self, letter: str, value: int) -> bool:
        bits = 32 if letter in "KM" else 64
        if letter in "IJ":
            return immediates.is_arithmetic(value if letter == "I" else -value)
        if letter in "KL":
            return immediates.is_logical(value, bits)
        return len(immediates.move_steps(value, bits)) == 1 if letter in "MN" else letter in "zZ" and not value

    def splits_branch(self, first: Reg, second: Reg) -> bool:
        return _needs_no_flags(first) or _needs_no_flags(second)

    def scales_index(self, scale: int, size: int) -> bool:
        return scale == 1 or scale == size

    def adds_scaled(self, scale: int) -> bool:
        return is_power_of_two(abs(scale))
