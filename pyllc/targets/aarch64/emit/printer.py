"""AArch64 assembly, for GNU as and llvm-mc."""

from __future__ import annotations

import re
from typing import Final

from pyllc.emit.debug.exceptions import ExceptionTable, needs_unwinding, personality_pointers
from pyllc.emit.printer import Printer
from pyllc.emit.symbols import name_of
from pyllc.ir import module as ir
from pyllc.mir.code import Instr, JumpTable, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.machine import Machine
from pyllc.mir.operands import Symbol
from pyllc.mir.types import signed
from pyllc.targets.aarch64.codegen.jump_tables import table_lines
from pyllc.targets.aarch64.emulated_tls import replace_variables
from pyllc.targets.aarch64.features import directives
from pyllc.targets.aarch64.immediates import float_text, move_steps, vector_steps
from pyllc.targets.aarch64.isel.inline_asm import register_text
from pyllc.targets.aarch64.platforms import Platform
from pyllc.targets.aarch64.protection import BTI_C, property_note, uses_key_b

# llvm-mc takes a symbol of such a name for a register, unless it is quoted.
REGISTER_LIKE: Final = re.compile(
    r"(?:[xwbhsdqvzp]\d+|pn\d+|w?sp|[xw]zr|fp|lr|ip[01]|za[hv]?\d*|zt0|nzcv|vg|ffr|fp[cms]r)(?:\.[\w.$]*)?(?![\w$])",
    re.IGNORECASE,
)
CHANGES_ARCHITECTURE: Final = re.compile(r"(?:^|;)\s*\.(?:arch|cpu)\s", re.MULTILINE)


class AArch64Printer(Printer):
    def __init__(self, module: ir.Module, machine: Machine) -> None:
        super().__init__(module, machine.options)
        self.comment = "//"
        self.platform = Platform(machine.triple)
        self.features = machine.features
        self.exceptions: ExceptionTable | None = None
        self.lanes = ""

    def operand(self, fn: Function, operand: Operand, style: str) -> str:
        """A register's style is the letter of a view (`w`), an arrangement (`4s`) or a kind of lane (`vs`)."""
        if isinstance(operand, Symbol):
            name = _unlike_register(super().operand(fn, operand, ""))
            return f", :lo12:{name}" if style == "offset" else name
        if not style or style == "hex":
            return super().operand(fn, operand, style)
        if isinstance(operand, Reg):
            if len(style) == 1:
                return style + operand.name[1:]
            suffix = (self.lanes if style == "lanes" else style).lstrip("v")
            return ", ".join([f"v{operand.unit + n}.{suffix}" for n in range(operand.regclass.width)])
        if not isinstance(operand, int):
            return f", :lo12:{super().operand(fn, operand, '')}"
        if style == "arithmetic":
            return f"#{operand}" if operand < 1 << 12 else f"#{operand >> 12}, lsl #12"
        if style.startswith("float"):
            return float_text(operand, int(style[5:]))
        return f"{', #' if style == 'offset' else ', lsl #' if style == 'scale' else ' #'}{operand}" if operand else ""

    def asm_operand(self, fn: Function, operand: Operand, modifier: str) -> str | None:
        if isinstance(operand, Reg):
            return register_text(operand, modifier)
        if modifier in ("w", "x") and operand == 0:
            return f"{modifier}zr"
        names_a_view = modifier in ("w", "x", "b", "h", "s", "d", "q", "z", "a")
        return super().asm_operand(fn, operand, "" if names_a_view else modifier)

    def instruction(self, fn: Function, inst: Instr) -> str:
        op = inst.op
        if "constant" in op.tags:
            return _move(inst.dest.name, inst.imm(0), int(op.tags["constant"]))
        if "vector" in op.tags:
            steps = vector_steps(inst.imm(0), int(op.tags["vector"]))
            return "\n".join(["\t" + step.format(f"v{inst.dest.unit}") for step in steps])
        if "lanes" in op.tags:
            self.lanes = inst.word(int(op.tags["lanes"]))
        text, pad = super().instruction(fn, inst), inst.target if op.call else None
        if op.inline and CHANGES_ARCHITECTURE.search(inst.word(0)):
            return "\n".join([text, *directives(fn.machine.features, True)])
        return text if pad is None or self.exceptions is None else self.exceptions.site(pad, text)

    def before_function(self, fn: Function) -> list[str]:
        """An assembler takes only the instructions of the extensions that it has been told of."""
        return super().before_function(fn) + directives(fn.machine.features, fn.has_inline_asm)

    def body(self, fn: Function) -> list[str]:
        table = self.exceptions = (
            ExceptionTable(fn) if any([block.clauses is not None for block in fn.blocks]) else None
        )
        if not needs_unwinding(fn):
            return super().body(fn)
        start = ["\t.cfi_startproc"] + ["\t.cfi_b_key_frame"] * uses_key_b(fn)
        start += [] if table is None else [*table.directives(), f"{table.name}_0:"]
        return [*start, *super().body(fn), "\t.cfi_endproc"]

    def after_function(self, fn: Function) -> list[str]:
        return super().after_function(fn) + ([] if self.exceptions is None else self.exceptions.lines(self.label))

    def jump_table(self, fn: Function, table: JumpTable) -> list[str]:
        return table_lines(fn, table, self.label)

    def header(self) -> list[str]:
        return (directives(self.features, True) if self.module.assembly else []) + super().header()

    def data(self) -> list[str]:
        if self.platform.emulates_tls:
            replace_variables(self.module)
        return super().data()

    def footer(self) -> list[str]:
        notes = [*_variant_conventions(self.module), *property_note(self.module)]
        return [*personality_pointers(self.module), *notes, *super().footer()]

    def forwarder(self, name: str) -> list[str]:
        return [f"\thint\t#{BTI_C}", f"\tb\t{_unlike_register(name)}"]


def _variant_conventions(module: ir.Module) -> list[str]:
    """Marks the functions that must be bound before they are called: lazy binding keeps too few registers."""
    return [
        f"\t.variant_pcs\t{name_of(item)}"
        for item in module.globals.values()
        if isinstance(item, ir.Function) and item.signature.result_attributes.has("aarch64_vector_pcs")
    ]


def _unlike_register(reference: str) -> str:
    name = REGISTER_LIKE.match(reference)
    return reference if name is None else f'"{name[0]}"{reference[name.end() :]}'


def _move(name: str, value: int, bits: int) -> str:
    value %= 1 << bits
    if not value >> 32:
        bits, name = 32, "w" + name[1:]
    (first, _), *rest = move_steps(value, bits)
    lines = [f"\tmov\t{name}, #{signed(first, bits)}"]
    return "\n".join(lines + [f"\tmovk\t{name}, #{piece}, lsl #{shift}" for piece, shift in rest])
