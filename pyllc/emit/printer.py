"""Prints laid-out functions, and joins them with the data into one assembly file. Each target has a subclass."""

from __future__ import annotations

import re
from typing import Final

from pyllc.emit.data import DIRECTIVES, DataPrinter, number_lines, stub_label
from pyllc.emit.debug.lines import LineTable
from pyllc.emit.notes import metadata_lines
from pyllc.emit.sections import companion, section, settle_sections
from pyllc.emit.symbols import binding, block_address, labels, name_of, reference, settle_names, string_literal
from pyllc.ir import module as ir
from pyllc.mir import generic as G
from pyllc.mir.asm import ASM_FIELD
from pyllc.mir.code import Block, Instr, JumpTable, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.opcodes import Opcode
from pyllc.mir.operands import PoolEntry, Symbol
from pyllc.mir.types import log2
from pyllc.support.errors import unsupported
from pyllc.support.options import Options

FIELD: Final = re.compile(r"\{(\w+)(?::(\w+))?\}")


class Syntax:
    """An opcode's text: `pieces` has literal text around each field, `{operand}` or `{operand:style}`."""

    def __init__(self, op: Opcode) -> None:
        lines = ["\t".join(line.strip().split(" ", 1)) for line in op.syntax.split("\\n")]
        parts = FIELD.split("\t" + "\n\t".join(lines))
        names = [role.name for role in op.defs + op.uses]
        self.pieces: list[str] = parts[::3]
        self.operands = [names.index(name) for name in parts[1::3]]
        self.styles: list[str] = [style or "" for style in parts[2::3]]


class Printer:
    def __init__(self, module: ir.Module, options: Options) -> None:
        self.module = module
        self.options = options
        self.comment = "#"
        self.function_alignment = 4
        self._statements = 0  # Of inline assembly, in this function.
        self.lines = LineTable(module)
        self._syntaxes: dict[Opcode, Syntax] = {}
        settle_names(module, options.pic)
        settle_sections(module, options.pic)

    def label(self, fn: Function, item: Block | PoolEntry | JumpTable) -> str:
        kind = "BB"
        if not isinstance(item, Block):
            kind = "CPI" if isinstance(item, PoolEntry) else "JTI"
        return f".L{kind}{fn.source.number}_{item.number}"

    def operand(self, fn: Function, operand: Operand, style: str) -> str:
        """An operand's text. A target adds the styles that its syntax names."""
        if isinstance(operand, Reg):
            return operand.name
        if isinstance(operand, Symbol):
            return reference(operand)
        if isinstance(operand, Block | PoolEntry | JumpTable):
            return self.label(fn, operand)
        return hex(operand) if style == "hex" and isinstance(operand, int) else str(operand)

    def instruction(self, fn: Function, inst: Instr) -> str:
        op = inst.op
        if op is G.DIRECTIVE:
            return f"\t{inst.word(0)}"
        if op.inline:
            return self._inline_asm(fn, inst)
        syntax = self._syntaxes.get(op)
        if syntax is None:
            syntax = self._syntaxes[op] = Syntax(op)
        text, results = [syntax.pieces[0]], len(op.defs)
        for index, position in enumerate(syntax.operands):
            operand = inst.defs[position] if position < results else inst.args[position - results]
            text.append(self.operand(fn, operand, syntax.styles[index]))
            text.append(syntax.pieces[index + 1])
        return "".join(text)

    def asm_operand(self, fn: Function, operand: Operand, modifier: str) -> str | None:
        """An operand of inline assembly; None for a modifier that does not apply. `m` stands for a memory operand."""
        if modifier == "n" and isinstance(operand, int):
            return str(-operand)
        return self.operand(fn, operand, "") if modifier in ("", "c", "l") else None

    def _inline_asm(self, fn: Function, inst: Instr) -> str:
        self._statements += 1
        operands: list[Operand] = [*inst.defs, *inst.args]
        specials = {"uid": f"{fn.source.number}_{self._statements}", "comment": self.comment, "private": ".L"}
        parts = ASM_FIELD.split(inst.word(0))
        text = [parts[0]]
        for position, modifier, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            found = self.asm_operand(fn, operands[int(position)], modifier) if position else specials.get(modifier)
            if found is None and (position or modifier):
                raise unsupported(f"the modifier '{modifier}' on this operand of inline assembly")
            text += ["$" if found is None else found, after]
        return f"\t{self.comment}APP\n\t{''.join(text)}\n\t{self.comment}NO_APP"

    def function(self, fn: Function) -> str:
        source, name, self._statements = fn.source, name_of(fn.source), 0
        lines = [*self.before_function(fn), *binding(source)]
        debugged = source.attributes.get("!dbg")
        lines += [
            f"\t.p2align\t{log2(max(source.align, self.function_alignment))}",
            f"\t.type\t{name},@function",
            *[f"\t.long\t{word}" for word in self.module.attached(source, "func_sanitize").numbers()],
            f"{name}:\t{self.comment} @{name}" if self.options.asm_verbose else f"{name}:",
            *labels(source)[1:],
        ]
        if debugged:
            lines += [f".Lfunc_begin{source.number}:", *self.lines.directive(debugged)]
        lines += self.body(fn)
        end = f".Lfunc_end{source.number}"
        lines += [f"{end}:", f"\t.size\t{name}, {end}-{name}", *self.after_function(fn), "", ""]
        return "\n".join(lines)

    def body(self, fn: Function) -> list[str]:
        lines: list[str] = []
        debug_loc, named = "", _named_blocks(fn)
        for block in fn.blocks:
            if block.align > 1:
                lines.append(f"\t.p2align\t{log2(block.align)}")
            if block.address:
                lines.append(f"{block_address(fn.source, block.address)}:")
            if block in named:
                lines.append(f"{self.label(fn, block)}:")
            elif self.options.asm_verbose:
                lines.append(f"{self.comment} %bb.{block.number}:")
            inst = block.first
            while inst is not None:
                if inst.debug_loc and inst.debug_loc != debug_loc:
                    debug_loc = inst.debug_loc
                    lines += self.lines.directive(debug_loc)
                text = self.instruction(fn, inst)
                if not text.isspace():
                    explained = self.options.explain and inst.origin
                    lines.append(f"{text}\t{self.comment} {inst.origin}" if explained else text)
                inst = inst.next
        return lines

    def code(self, functions: list[str]) -> str:
        """The texts of the functions as one."""
        return "".join(functions)

    def tables(self, fn: Function) -> dict[str, list[list[str]]]:
        """Other views of a finished function, for the page: by title, rows of cells, with the headings first."""
        return {}

    def before_function(self, fn: Function) -> list[str]:
        """The lines ahead of a function's symbol: by default, its section."""
        return [section(self.module, fn.source, ".text", self.options.function_sections)]

    def after_function(self, fn: Function) -> list[str]:
        """The lines after a function: by default, its pool and its jump tables, in a read-only section."""
        pool, tables = used_data(fn)
        lines = [self.data_section(fn)] if pool or tables else []
        for entry in sorted(pool, key=lambda entry: -entry.size):
            lines += [f"\t.p2align\t{log2(entry.size & -entry.size)}", f"{self.label(fn, entry)}:"]
            value = entry.value
            lines += (
                number_lines(value, entry.size)
                if isinstance(value, int)
                else [f"\t{DIRECTIVES[entry.size]}\t{reference(value)}"]
            )
        for table in tables:
            lines += self.jump_table(fn, table)
        return lines

    def data_section(self, fn: Function) -> str:
        """The section for read-only data that belongs to a function, and is discarded with it."""
        return section(self.module, companion(fn.source), ".rodata", self.options.function_sections)

    def jump_table(self, fn: Function, table: JumpTable) -> list[str]:
        size = fn.word.bits // 8
        entries = [f"\t{DIRECTIVES[size]}\t{self.label(fn, block)}" for block in table.blocks]
        return [f"\t.p2align\t{log2(size)}", f"{self.label(fn, table)}:", *entries]

    def forwarder(self, name: str) -> list[str]:
        """The code of a stub that jumps to a function of another library; none where there are no libraries."""
        return []

    def data(self) -> list[str]:
        printer = DataPrinter(self.module, self.options)
        printer.forwards = bool(self.forwarder("function"))
        for item in self.module.globals.values():
            printer.item(item)
        for function in printer.stubs:
            printer.lines += ["\t.text", f"\t.p2align\t{log2(self.function_alignment)}", f"{stub_label(function)}:"]
            printer.lines += self.forwarder(name_of(function))
        return printer.lines

    def header(self) -> list[str]:
        source = self.module.source_name.encode(errors="surrogateescape").rpartition(b"/")[2]
        named = [f"\t.file\t{string_literal(source)}"] if source not in (b"", b"<string>") else []
        return [*named, "\t.text", *self.lines.files(), *self.module.assembly]

    def footer(self) -> list[str]:
        return [*metadata_lines(self.module), '\t.section\t".note.GNU-stack","",@progbits']

    def file(self, functions: list[str]) -> str:
        """The whole file, from the text of each function in the module's order."""
        code = self.code(functions)
        return "\n".join([*self.header(), code, *self.data(), *self.lines.unit(), *self.footer(), ""])


def _named_blocks(fn: Function) -> set[Block]:
    """The blocks that need a label."""
    named = {block for table in fn.tables for block in table.blocks}
    for inst in fn.instrs():
        if inst.op.effects:
            named.update([arg for arg in inst.args if isinstance(arg, Block)])
    return named


def used_data(fn: Function) -> tuple[list[PoolEntry], list[JumpTable]]:
    """The pooled constants and the jump tables that the code still refers to."""
    args = [arg for inst in fn.instrs() for arg in inst.args] if fn.pool or fn.tables else []
    pool = dict.fromkeys([arg for arg in args if isinstance(arg, PoolEntry)])
    return list(pool), list(dict.fromkeys([arg for arg in args if isinstance(arg, JumpTable)]))
