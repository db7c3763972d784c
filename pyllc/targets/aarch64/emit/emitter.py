"""AArch64's functions as fragments. `elf` and `apple` have what differs between the object formats."""

from __future__ import annotations

import re
from typing import Final

from pyllc.emit.debug.target import DebugTarget
from pyllc.emit.emitter import Emitter
from pyllc.emit.outlining import Linkage, outline
from pyllc.emit.symbols import function_start
from pyllc.ir import module as ir
from pyllc.mc import fragments as F
from pyllc.mc.expressions import Binary, Ref, distance
from pyllc.mc.format import ObjectFormat
from pyllc.mir.code import Instr, JumpTable, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.machine import Machine
from pyllc.targets.aarch64.emit.debug import AArch64Debug
from pyllc.targets.aarch64.emit.extensions import extension_directives, features_used
from pyllc.targets.aarch64.function_info import function_info
from pyllc.targets.aarch64.protection import BTI_C, enforces_branch_targets, patchable_count, uses_key_b
from pyllc.targets.aarch64.registers import GPR, PAIR, W, X

CHANGES_ARCHITECTURE: Final = r"(?m)(?:^|;)\s*\.(?:arch|cpu)\s"
OUTLINED: Final = Linkage(call="BL", jump="TAILB", leave="RET", alignment=4)
VECTOR_MODIFIERS: Final = ("b", "h", "s", "d", "q", "z")


class AArch64Emitter(Emitter):
    def __init__(self, module: ir.Module, machine: Machine, format: ObjectFormat) -> None:
        super().__init__(module, machine, format)
        self.describes_frames = True

    def debug_target(self) -> DebugTarget:
        return AArch64Debug()

    def wants_apple_neon(self, by_default: bool) -> bool:
        """In text. What goes to an external assembler is in the syntax that all of them read."""
        chosen = self.options.own_flags.get("aarch64-neon-syntax")
        return self.options.filetype != "obj" and (chosen == "apple" if chosen else by_default)

    def asm_operand(self, fn: Function, operand: Operand, modifier: str) -> str | None:
        if isinstance(operand, Reg):
            return _asm_register(operand, modifier)
        if modifier in ("w", "x") and operand == 0:
            return f"{modifier}zr"
        names_a_view = modifier in ("w", "x", "a") or modifier in VECTOR_MODIFIERS
        return super().asm_operand(fn, operand, "" if names_a_view else modifier)

    def instruction(self, fn: Function, inst: Instr) -> F.Fragment:
        """The only pseudos that are left access a system register whose name pyllc does not know."""
        if not inst.op.pseudo:
            return super().instruction(fn, inst)
        name = inst.word(0)
        text = f"mrs\t{inst.dest.name}, {name}" if inst.defs else f"msr\t{name}, {inst.reg(1).name}"
        return F.Assembly(text, fn.machine.features, fn.name)

    def after_assembly(self, fn: Function, inst: Instr) -> list[F.Fragment]:
        if not re.search(CHANGES_ARCHITECTURE, inst.word(0)):
            return []
        return extension_directives(fn.machine.features)

    def before_function(self, fn: Function) -> list[F.Fragment]:
        return super().before_function(fn) + extension_directives(features_used(fn))

    def prefix(self, fn: Function) -> list[F.Fragment]:
        return [F.Instruction("NOP", []) for _ in range(patchable_count(fn, "prefix"))] + super().prefix(fn)

    def after_function(self, fn: Function) -> list[F.Fragment]:
        return super().after_function(fn) + self._patch_record(fn)

    def _patch_record(self, fn: Function) -> list[F.Fragment]:
        """The address of its first no-op, for a tracer. Those at its entry follow any `bti`."""
        if patchable_count(fn, "prefix"):
            first = Ref(self.prefix_label(fn))
        elif patchable_count(fn, "entry"):
            first = Ref(function_start(self.format, fn.source), 4 if enforces_branch_targets(fn) else 0)
        else:
            return []
        section = self.format.patch_section(fn.source)
        return [] if section is None else [section, F.Align(8), F.Value(8, first)]

    def needs_start_label(self, fn: Function) -> bool:
        return patchable_count(fn, "entry") > 0 or super().needs_start_label(fn)

    def start_frame(self, fn: Function) -> list[F.Fragment]:
        start = super().start_frame(fn)
        if uses_key_b(fn):
            start.insert(1, F.Cfi("b_key_frame", []))
        return start

    def jump_table(self, fn: Function, table: JumpTable) -> list[F.Fragment]:
        """An entry is a block's distance from the table; or, once compressed, its instructions from the first block."""
        size, start = function_info(fn).table_entry_sizes.get(table.number), self.label(fn, table)
        labels = [self.label(fn, block) for block in table.blocks]
        if not size:
            return [F.Align(4), F.Label(start), *[F.Value(4, distance(start, label)) for label in labels]]
        members = set(table.blocks)
        first = self.label(fn, next(block for block in fn.blocks if block in members))
        entries = [F.Value(size, Binary(">>", distance(first, label), 2)) for label in labels]
        return [F.Align(size), F.Label(start), *entries]

    def header(self, features: frozenset[str]) -> list[F.Fragment]:
        if not self.module.assembly:
            return super().header(features)
        return extension_directives(self.machine.features) + super().header(features)

    def code(self, functions: list[list[F.Fragment]]) -> list[F.Fragment]:
        return outline(super().code(functions), self.format, OUTLINED)

    def forwarder(self, name: str) -> list[F.Fragment]:
        return [F.Instruction("HINT", [BTI_C]), F.Instruction("B", [Ref(name)])]


def _asm_register(reg: Reg, modifier: str) -> str | None:
    """A register in inline assembly; None for a modifier that does not apply. `H` gives the upper one of a pair."""
    if reg.bank is not GPR:
        if modifier and modifier not in VECTOR_MODIFIERS:
            return None
        return f"{modifier or 'v'}{reg.unit}"
    if modifier in ("m", "a"):
        return f"[{X.names[reg.unit]}]"
    if modifier == "H":
        return X.names[reg.unit + 1] if reg.cls is PAIR else None
    if modifier == "w" or (modifier == "" and reg.name == W.zero):
        return W.names[reg.unit]
    return X.names[reg.unit] if modifier in ("", "x") else None
