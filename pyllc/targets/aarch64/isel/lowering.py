"""What the GlobalISel stages know of AArch64."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.isel.calls import Calls
from pyllc.isel.target import IntrinsicHandler, Lowering
from pyllc.isel.translate.protector import wants_protector
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.opcodes import RegClass
from pyllc.mir.operands import Symbol
from pyllc.mir.types import LLT, is_power_of_two
from pyllc.support.errors import CompileError, unsupported
from pyllc.targets.aarch64.emulated_tls import control_block
from pyllc.targets.aarch64.immediates import UNSCALED_REACH
from pyllc.targets.aarch64.isel import inline_asm, legality, structures
from pyllc.targets.aarch64.isel.builtins import thread_pointer
from pyllc.targets.aarch64.isel.calls import Aapcs
from pyllc.targets.aarch64.isel.intrinsics import intrinsic_handler
from pyllc.targets.aarch64.platforms import Platform
from pyllc.targets.aarch64.protection import uses_shadow_stack
from pyllc.targets.aarch64.registers import FPR, GPR, REGISTERS
from pyllc.targets.aarch64.rules.book import BOOK

# A function's other unknown features only allow instructions, or tune. These forbid some, or change the ABI.
REFUSED_FEATURES: Final = ("call-saved-", "execute-only", "harden-sls-", "tagged-globals", "tpidr")
SCALABLE_ATTRIBUTES: Final = ('"aarch64_', "aarch64_sve", "aarch64_sme")  # How their names start.


def _needs_no_flags(condition: Reg) -> bool:
    """Whether `cbz`, `tbz` or their opposites can branch on it."""
    compare = condition.made_by(G.ICMP)
    if compare is None:
        return not (condition.made_by(G.FCMP) or condition.made_by(G.AND) or condition.made_by(G.OR))
    predicate, bound = compare.word(0), compare.reg(2)
    if not bound.constant:
        return False
    if predicate == "sgt":
        return bound.value == bound.ty.mask  # `x > -1` tests the sign, as `x < 0` does.
    return predicate in ("eq", "ne", "slt") and bound.value == 0


def _indirect_branch(b: Builder, inst: Instr) -> bool:
    b.emit(b.machine.isa["BR"], [], list(inst.args))
    return True


class AArch64Lowering(Lowering):
    def __init__(self, features: frozenset[str], platform: Platform) -> None:
        super().__init__(BOOK, legality.legality_for(features), Aapcs(features))
        self.platform = platform
        self.float_bank = FPR if "fp-armv8" in features else GPR
        self.banks = {G.INTRINSIC: "*", G.INTRINSIC_W_SIDE_EFFECTS: "*", G.VECREDUCE: "f", BOOK.isa["G_DUP"]: "*"}
        self.hand_selected = {G.BRINDIRECT: _indirect_branch, G.INTRINSIC_W_SIDE_EFFECTS: structures.select_structure}
        self.largest_offset = UNSCALED_REACH - 1
        self.post_increments = True
        self.counts_down = True
        self.probes_stack = True
        self.shadows_stack = True
        self.refused_features = sorted([feature for feature in features if feature.startswith(REFUSED_FEATURES)])

    def prepare(self, fn: Function, body: ir.Body) -> None:
        self._refuse_unsupported(fn, body)
        super().prepare(fn, body)

    def _refuse_unsupported(self, fn: Function, body: ir.Body) -> None:
        for word in fn.source.attributes.words:
            if word.startswith(SCALABLE_ATTRIBUTES):
                raise unsupported(f"SVE or SME (the attribute {word})")
            if word == '"aarch64-jump-table-hardening"':
                raise unsupported(f"the attribute {word}")
        if self.refused_features:
            raise unsupported(f"the feature +{self.refused_features[0]}")
        if fn.source.attributes.has("noimplicitfloat") and fn.machine.has("fp-armv8"):
            raise unsupported("the attribute noimplicitfloat, other than with -fp-armv8,")
        if uses_shadow_stack(fn) and not fn.machine.has("reserve-x18"):
            raise CompileError("the attribute shadowcallstack needs the feature +reserve-x18")
        if wants_protector(fn, body.blocks) and self.platform.openbsd:
            raise unsupported("the stack protector of OpenBSD")

    def intrinsic(self, name: str) -> IntrinsicHandler | None:
        return intrinsic_handler(name)

    def address_of(self, b: Builder, symbol: Symbol, ty: LLT) -> Reg | None:
        variable = symbol.target
        if not self.platform.emulates_tls or variable is None or not variable.attributes.has("thread_local"):
            return None
        control = control_block(variable)
        address = b.make(G.GLOBAL_VALUE, b.fn.pointer, [Symbol(control.name, 0, control)])
        return Calls(b, self).library("__emutls_get_address", types.PTR, [types.PTR], [address])[0]

    def guard_address(self, b: Builder) -> Reg:
        offset = self.platform.guard_offset
        if offset and "stack-protector-guard" not in b.fn.module.flags():
            return b.offset(thread_pointer(b), offset)
        return b.make(G.GLOBAL_VALUE, b.fn.pointer, [b.fn.symbol("__stack_chk_guard")])

    def asm_class(self, letter: str, ty: LLT) -> RegClass | None:
        cls = inline_asm.constraint_class(letter, ty)
        if cls is not None and cls.bank is FPR and self.float_bank is not FPR:
            return None
        return cls

    def asm_register(self, name: str) -> Reg | None:
        return super().asm_register(inline_asm.register_name(name))

    def asm_ignores_clobber(self, name: str) -> bool:
        return inline_asm.UNUSED_REGISTER.fullmatch(name) is not None

    def asm_zero(self, letter: str, ty: LLT) -> Reg | None:
        if letter == "z" and ty.bits < 64:
            return REGISTERS["wzr"]
        return REGISTERS["xzr"] if letter in ("z", "Z") else None

    def asm_flag(self, condition: str, operand: str) -> str:
        return f"cset ${{{operand}:x}}, {condition}"

    def asm_immediate(self, letter: str, value: int) -> bool:
        return inline_asm.fits_constraint(letter, value)

    def splits_branch(self, first: Reg, second: Reg) -> bool:
        return _needs_no_flags(first) or _needs_no_flags(second)

    def scales_index(self, scale: int, size: int) -> bool:
        return scale in (1, size)

    def adds_scaled(self, scale: int) -> bool:
        return is_power_of_two(abs(scale))
