"""AArch64 assembly, for GNU as and llvm-mc."""

from __future__ import annotations

import re
from typing import Final

from pyllc.emit.debug.exceptions import ExceptionTable, needs_unwinding, personality_pointers
from pyllc.emit.printer import Printer
from pyllc.ir import module as ir
from pyllc.mir.code import Instr, JumpTable, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.machine import Machine
from pyllc.mir.operands import Symbol
from pyllc.mir.types import signed
from pyllc.targets.aarch64.emit.extensions import extension_directives
from pyllc.targets.aarch64.emit.notes import property_note, variant_conventions
from pyllc.targets.aarch64.emulated_tls import replace_variables
from pyllc.targets.aarch64.function_info import function_info
from pyllc.targets.aarch64.immediates import float_text, halfword, move_sequence, vector_moves
from pyllc.targets.aarch64.platforms import Platform
from pyllc.targets.aarch64.protection import BTI_C, uses_key_b
from pyllc.targets.aarch64.registers import GPR, PAIR, W, X

# llvm-mc takes a symbol of such a name for a register, unless it is quoted.
REGISTER_LIKE: Final = re.compile(
    r"(?:[xwbhsdqvzp]\d+|pn\d+|w?sp|[xw]zr|fp|lr|ip[01]|za[hv]?\d*|zt0|nzcv|vg|ffr|fp[cms]r)(?:\.[\w.$]*)?(?![\w$])",
    re.IGNORECASE,
)
CHANGES_ARCHITECTURE: Final = re.compile(r"(?:^|;)\s*\.(?:arch|cpu)\s", re.MULTILINE)
# By style, what stands before an offset or a shift. Nothing is printed for one of 0.
OPTIONAL_PREFIXES: Final = {"offset": ", #", "scale": ", lsl #", "amount": " #"}
VECTOR_MODIFIERS: Final = ("b", "h", "s", "d", "q", "z")


class AArch64Printer(Printer):
    def __init__(self, module: ir.Module, machine: Machine) -> None:
        super().__init__(module, machine.options)
        self.comment = "//"
        self.platform = Platform(machine.triple)
        self.features = machine.features
        self.exceptions: ExceptionTable | None = None
        self.lanes = ""  # The arrangement that the style `lanes` stands for, in the instruction being printed.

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
        return _immediate(operand, style)

    def asm_operand(self, fn: Function, operand: Operand, modifier: str) -> str | None:
        if isinstance(operand, Reg):
            return _asm_register(operand, modifier)
        if modifier in ("w", "x") and operand == 0:
            return f"{modifier}zr"
        names_a_view = modifier in ("w", "x", "a") or modifier in VECTOR_MODIFIERS
        return super().asm_operand(fn, operand, "" if names_a_view else modifier)

    def instruction(self, fn: Function, inst: Instr) -> str:
        op = inst.op
        if "constant" in op.tags:
            return _move(inst.dest.name, inst.imm(0), int(op.tags["constant"]))
        if "vector" in op.tags:
            steps = vector_moves(inst.imm(0), int(op.tags["vector"]))
            return "\n".join(["\t" + step.format(f"v{inst.dest.unit}") for step in steps])
        if "lanes" in op.tags:
            self.lanes = inst.word(int(op.tags["lanes"]))
        text = super().instruction(fn, inst)
        if op.inline and CHANGES_ARCHITECTURE.search(inst.word(0)):
            return "\n".join([text, *extension_directives(fn.machine.features, for_inline_asm=True)])
        pad = inst.target if op.call else None
        return text if pad is None or self.exceptions is None else self.exceptions.site(pad, text)

    def before_function(self, fn: Function) -> list[str]:
        """An assembler takes only the instructions of the extensions that it has been told of."""
        return super().before_function(fn) + extension_directives(fn.machine.features, fn.has_inline_asm)

    def body(self, fn: Function) -> list[str]:
        has_landing_pad = any([block.clauses is not None for block in fn.blocks])
        self.exceptions = ExceptionTable(fn) if has_landing_pad else None
        if not needs_unwinding(fn):
            return super().body(fn)
        start = ["\t.cfi_startproc"]
        if uses_key_b(fn):
            start.append("\t.cfi_b_key_frame")
        if self.exceptions is not None:
            start += [*self.exceptions.directives(), f"{self.exceptions.name}_0:"]
        return [*start, *super().body(fn), "\t.cfi_endproc"]

    def after_function(self, fn: Function) -> list[str]:
        return super().after_function(fn) + ([] if self.exceptions is None else self.exceptions.lines(self.label))

    def jump_table(self, fn: Function, table: JumpTable) -> list[str]:
        """An entry is a block's distance from the table; or, once compressed, its instructions from the first block."""
        size, start = function_info(fn).table_entry_sizes.get(table.number), self.label(fn, table)
        labels = [self.label(fn, block) for block in table.blocks]
        if not size:
            return ["\t.p2align\t2", f"{start}:", *[f"\t.word\t{label}-{start}" for label in labels]]
        members = set(table.blocks)
        first = self.label(fn, next(block for block in fn.blocks if block in members))
        directive = ".byte" if size == 1 else ".hword"
        entries = [f"\t{directive}\t({label}-{first})>>2" for label in labels]
        return [f"\t.p2align\t{size - 1}", f"{start}:", *entries]

    def header(self) -> list[str]:
        return (
            extension_directives(self.features, for_inline_asm=True) if self.module.assembly else []
        ) + super().header()

    def data(self) -> list[str]:
        if self.platform.emulates_tls:
            replace_variables(self.module)
        return super().data()

    def footer(self) -> list[str]:
        notes = [*variant_conventions(self.module), *property_note(self.module)]
        return [*personality_pointers(self.module), *notes, *super().footer()]

    def forwarder(self, name: str) -> list[str]:
        return [f"\thint\t#{BTI_C}", f"\tb\t{_unlike_register(name)}"]


def _unlike_register(reference: str) -> str:
    name = REGISTER_LIKE.match(reference)
    return reference if name is None else f'"{name[0]}"{reference[name.end() :]}'


def _immediate(value: int, style: str) -> str:
    if style == "arithmetic":
        return f"#{value}" if value < 1 << 12 else f"#{value >> 12}, lsl #12"
    if style.startswith("float"):
        return float_text(value, int(style.removeprefix("float")))
    return f"{OPTIONAL_PREFIXES[style]}{value}" if value else ""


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


def _move(name: str, value: int, bits: int) -> str:
    """The lines that put a constant in a general register."""
    value %= 1 << bits
    if not value >> 32:
        bits = 32
        name = "w" + name[1:]
    sequence = move_sequence(value, bits)
    lines = [f"\tmov\t{name}, #{signed(sequence.first, bits)}"]
    lines += [f"\tmovk\t{name}, #{halfword(value, shift)}, lsl #{shift}" for shift in sequence.shifts]
    return "\n".join(lines)
