"""What the GlobalISel stages know of AArch64."""

from __future__ import annotations

import re
from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.isel.calls import Calls
from pyllc.isel.softfloat import to_odd_float
from pyllc.isel.target import IntrinsicHandler, Lowering
from pyllc.isel.translate.demands import OPTIONAL
from pyllc.isel.translate.protector import wants_protector
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.opcodes import RegClass
from pyllc.mir.operands import Symbol
from pyllc.mir.types import LLT, is_power_of_two, signed
from pyllc.support.errors import CompileError, unsupported
from pyllc.targets.aarch64.emulated_tls import control_block
from pyllc.targets.aarch64.immediates import UNSCALED_REACH
from pyllc.targets.aarch64.isel import halves, inline_asm, legality, structures
from pyllc.targets.aarch64.isel.builtins import return_address, thread_pointer
from pyllc.targets.aarch64.isel.calls import Aapcs, AppleAapcs
from pyllc.targets.aarch64.isel.intrinsics import intrinsic_handler
from pyllc.targets.aarch64.platforms import Platform
from pyllc.targets.aarch64.protection import uses_shadow_stack
from pyllc.targets.aarch64.registers import FPR, GPR, REGISTERS
from pyllc.targets.aarch64.rules.book import BOOK

# A function's other unknown features only allow instructions, or tune. These forbid some, or change the ABI.
REFUSED_FEATURES: Final = ("call-saved-", "harden-sls-", "tagged-globals", "tpidr")
APPLE_NAMES: Final = {"exp10": "__exp10", "exp10f": "__exp10f"}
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
        convention = AppleAapcs(features) if platform.darwin else Aapcs(features)
        super().__init__(BOOK, legality.legality_for(features), convention)
        self.platform = platform
        self.float_bank = FPR if "fp-armv8" in features else GPR
        self.banks = {G.INTRINSIC: "*", G.INTRINSIC_W_SIDE_EFFECTS: "*", G.VECREDUCE: "f", BOOK.isa["G_DUP"]: "*"}
        self.banks[G.ZEXTLOAD] = "*g"  # For halves.
        self.hand_selected = {G.BRINDIRECT: _indirect_branch, G.INTRINSIC_W_SIDE_EFFECTS: structures.select_structure}
        self.largest_offset = UNSCALED_REACH - 1
        self.post_increments = True
        self.counts_down = True
        self.probes_stack = True
        self.honoured = list(OPTIONAL)
        self.traps_unreachable = platform.darwin  # A function with no code would share the next one's address.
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
        if fn.machine.has("execute-only") and fn.machine.options.code_model == "large":
            raise unsupported("the feature +execute-only in the large code model")
        if uses_shadow_stack(fn) and self.platform.darwin:
            raise unsupported("the attribute shadowcallstack on Apple's systems, which own x18,")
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

    def round_to_bfloat(self, b: Builder, x: Reg) -> Reg:
        single = to_odd_float(b, x)
        rounded = halves.to_bfloat(b, single) if b.machine.has("bf16") and not single.constant else None
        return rounded or super().round_to_bfloat(b, single)

    def guard_address(self, b: Builder) -> Reg:
        module, offset = b.fn.module, self.platform.guard_offset
        if module.text_flag("stack-protector-guard") == "sysreg":  # As the Linux kernel has it.
            base = b.zext(b.target("MRS", [module.text_flag("stack-protector-guard-reg")]), b.fn.pointer)
            return b.offset(base, signed(module.flag("stack-protector-guard-offset"), 32))
        if offset and "stack-protector-guard" not in module.flags():
            return b.offset(thread_pointer(b), offset)
        return super().guard_address(b)

    def return_address(self, b: Builder) -> Reg | None:
        return return_address(b, 0)

    def library_name(self, name: str, ty: types.Type) -> str:
        if not self.platform.darwin:
            return name
        if ty.kind == types.FLOAT and ty.bits == 128 and not name.startswith("__"):
            raise unsupported(f"{name} of fp128 on Apple's systems, where long double is double,")
        return APPLE_NAMES.get(name, name)

    def asm_class(self, letter: str, ty: LLT) -> RegClass | None:
        cls = inline_asm.constraint_class(letter, ty)
        if cls is not None and cls.bank is FPR and self.float_bank is not FPR:
            return None
        return cls

    def asm_register(self, name: str) -> Reg | None:
        return super().asm_register(inline_asm.register_name(name))

    def asm_ignores_clobber(self, name: str) -> bool:
        return re.fullmatch(inline_asm.UNUSED_REGISTER, name) is not None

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
