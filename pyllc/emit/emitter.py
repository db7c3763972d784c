"""Turns laid-out functions into fragments, and joins them with the data. Each target has a subclass."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyllc.emit.data import DataEmitter, number
from pyllc.emit.debug.exceptions import ExceptionTable, needs_unwinding, personality_pointers
from pyllc.emit.debug.marks import Marks
from pyllc.emit.outlining import Movable
from pyllc.emit.symbols import block_address, function_end, function_start, reference
from pyllc.ir import module as ir
from pyllc.mc import fragments as F
from pyllc.mc.dialect import PLAIN_NAME, quoted
from pyllc.mc.expressions import Ref, Term, distance
from pyllc.mc.format import Attachment, ObjectFormat
from pyllc.mc.forms import FormTable
from pyllc.mc.kinds import Kind
from pyllc.mir import generic as G
from pyllc.mir.asm import ASM_FIELD
from pyllc.mir.code import Block, Instr, JumpTable, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.machine import Machine
from pyllc.mir.operands import PoolEntry, Symbol
from pyllc.support.errors import unsupported

if TYPE_CHECKING:
    from pyllc.emit.debug.module import ModuleDebug
    from pyllc.emit.debug.target import DebugTarget


class Emitter:
    """`machine` is the module's own, which its functions may add features to."""

    def __init__(self, module: ir.Module, machine: Machine, format: ObjectFormat) -> None:
        self.module = module
        self.machine = machine
        self.options = machine.options
        self.forms: FormTable = machine.isa  # How instructions are spelled.
        self.format = format
        self.function_alignment = 4
        self.describes_frames = False  # Whether functions get call-frame information and exception tables.
        self.debug = self._module_debug()
        self._marks = Marks()  # This function's.
        self._statements = 0  # Of inline assembly, in this function.
        self._exceptions: ExceptionTable | None = None  # This function's.

    # Debug information.

    def debug_target(self) -> DebugTarget:
        """It is asked for only if the machine and the module have debug information."""
        raise NotImplementedError

    def _module_debug(self) -> ModuleDebug | None:
        units = self.module.metadata["!llvm.dbg.cu"].nodes()
        units = [unit for unit in units if unit.written("emissionKind") != "NoDebug"]
        if not units or not self.machine.has_debug_info:
            return None
        from pyllc.emit.debug.module import ModuleDebug

        return ModuleDebug(self.module, units, self.format, self.debug_target(), self.options)

    def add_marks(self, fn: Function, marks: Marks) -> None:
        """For a function of a module that has debug information."""
        if self.debug is not None:
            self.debug.describe(fn, marks)

    # Operands and instructions.

    def label(self, fn: Function, item: Block | PoolEntry | JumpTable) -> str:
        numbers = f"{fn.source.number}_{item.number}"
        if isinstance(item, Block):
            return self.format.label(f"BB{numbers}")
        return self.format.piece_label(f"CPI{numbers}" if isinstance(item, PoolEntry) else f"JTI{numbers}")

    def term(self, fn: Function, operand: Operand, modifier: str = "") -> Term:
        """For a number, or anything that has an address."""
        if isinstance(operand, int):
            return operand
        if isinstance(operand, Symbol):
            return reference(self.format, operand, modifier)
        assert isinstance(operand, (Block, PoolEntry, JumpTable)), f"{operand} has no address"
        return Ref(self.label(fn, operand), 0, modifier)

    def address(self, fn: Function, inst: Instr, operand: Operand, kind: Kind) -> Term:
        """An instruction's operand that is no register, number or word."""
        return self.term(fn, operand, kind.modifiers[0])

    def instruction(self, fn: Function, inst: Instr) -> F.Fragment:
        op = inst.op
        form = op.form
        if form is None:
            return self._undeclared(fn, inst)
        operands: list[F.Operand] = []
        results = len(op.defs)
        for position in op.shown:
            operand = inst.defs[position] if position < results else inst.args[position - results]
            if isinstance(operand, Reg):
                operands.append(operand.unit)
            elif isinstance(operand, (int, str)):
                operands.append(operand)
            else:
                operands.append(self.address(fn, inst, operand, form.kinds[len(operands)]))
        return F.Instruction(op.name, operands, inst.origin if self.options.explain else "")

    def _undeclared(self, fn: Function, inst: Instr) -> F.Fragment:
        if inst.op is G.CFI:
            return F.Cfi(inst.word(0), [self.term(fn, arg) for arg in inst.args[1:]])
        if inst.op is G.DIRECTIVE:
            return F.Assembly(f"\t{inst.word(0)}", fn.machine.features)
        assert inst.op.inline, f"{inst.op.name} has not been expanded"
        return F.Assembly(self._asm_text(fn, inst), fn.machine.features, fn.name)

    def asm_operand(self, fn: Function, operand: Operand, modifier: str) -> str | None:
        """An operand of inline assembly; None for a modifier that does not apply. `m` stands for a memory operand."""
        if modifier == "n" and isinstance(operand, int):
            return str(-operand)
        if modifier not in ("", "c", "l"):
            return None
        return operand.name if isinstance(operand, Reg) else self.forms.dialect.operand(self.term(fn, operand))

    def _asm_text(self, fn: Function, inst: Instr) -> str:
        self._statements += 1
        operands: list[Operand] = [*inst.defs, *inst.args]
        specials = {
            "uid": f"{fn.source.number}_{self._statements}",
            "comment": self.forms.dialect.comment,
            "private": self.format.label(""),
        }
        parts = ASM_FIELD.split(inst.word(0))
        text = [parts[0]]
        for position, modifier, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            found = self.asm_operand(fn, operands[int(position)], modifier) if position else specials.get(modifier)
            if found is None and (position or modifier):
                raise unsupported(f"the modifier '{modifier}' on this operand of inline assembly")
            text += ["$" if found is None else found, after]
        return "".join(text)

    # Functions.

    def function(self, fn: Function) -> list[F.Fragment]:
        source, name = fn.source, self.format.name(fn.source)
        has_landing_pad = any([block.clauses is not None for block in fn.blocks])
        self._exceptions = ExceptionTable(fn, self.format) if has_landing_pad and self.describes_frames else None
        self._statements = 0

        out = [*self.before_function(fn), *self.format.binding(source)]
        out += [F.Align(max(source.align, self.function_alignment)), *self.format.typed(name, F.Trait.FUNCTION)]
        prefix = self.prefix(fn)
        if prefix:
            out += [F.Label(self.prefix_label(fn)), *prefix, *self.format.in_same_piece(name)]
        shown = source.name if PLAIN_NAME.fullmatch(source.name) else quoted(name)
        out += self.format.labels(source, f"@{shown}" if self.options.asm_verbose else "")
        marks = self._marks = Marks()
        if self.debug is not None:
            self.add_marks(fn, marks)
        if self.needs_start_label(fn):
            out += [F.Label(function_start(self.format, source)), *marks.at_start]
        if self.describes_frames and needs_unwinding(fn):
            out += [*self.start_frame(fn), *self.body(fn), F.Cfi("endproc", [])]
        else:
            out += self.body(fn)
        end = function_end(self.format, source)
        out += [F.Label(end), *self.format.sized(name, distance(name, end)), *self.after_function(fn)]
        if self._exceptions is not None:
            out += self._exceptions.fragments(self.label)
        if self.options.stack_size_section:
            out += self._stack_size(fn)
        return [*out, F.Comment(""), *marks.last]

    def _stack_size(self, fn: Function) -> list[F.Fragment]:
        """As in llc, a function with a dynamic alloca has no entry."""
        section = self.format.stack_size_section(fn.source)
        if section is None or fn.frame.dynamic:
            return []
        return [section, F.Value(fn.word.bytes, Ref(function_start(self.format, fn.source))), F.Leb(fn.frame.size)]

    def memory_of(self, item: ir.Global) -> str:
        """The name of the memory that its section stands for, if code there must do without the rest."""
        return ""

    def before_function(self, fn: Function) -> list[F.Fragment]:
        """What is ahead of a function's symbol: by default, its section."""
        return [self.format.section(fn.source)]

    def prefix(self, fn: Function) -> list[F.Fragment]:
        """What lies just ahead of a function's symbol, and must stay there."""
        return [F.Value(4, word) for word in self.module.attached(fn.source, "func_sanitize").numbers()]

    def prefix_label(self, fn: Function) -> str:
        return self.format.piece_label(f"func_prefix{fn.source.number}")

    def needs_start_label(self, fn: Function) -> bool:
        """For what must name this very function, even if the linker prefers another definition."""
        return self.debug is not None or self.options.stack_size_section

    def start_frame(self, fn: Function) -> list[F.Fragment]:
        """Opens a function's call-frame information."""
        start: list[F.Fragment] = [F.Cfi("startproc", [])]
        return start if self._exceptions is None else start + self._exceptions.start()

    def body(self, fn: Function) -> list[F.Fragment]:
        out: list[F.Fragment] = []
        marks, named = self._marks, _named_blocks(fn)
        for block in fn.blocks:
            if block.align > 1:
                out.append(F.Align(block.align))
            if block.address:
                out.append(F.Label(block_address(self.format, fn.source, block.address)))
            if block in named:
                out.append(F.Label(self.label(fn, block)))
            elif self.options.asm_verbose:
                out.append(F.Comment(f"%bb.{block.number}:"))
            inst = block.first
            while inst is not None:
                if inst in marks.before:
                    out += marks.before[inst]
                pad = inst.target if inst.op.call else None
                if pad is not None and self._exceptions is not None:
                    out += self._exceptions.site(pad, self.instruction(fn, inst))
                elif inst in fn.movable:
                    out.append(self._movable(fn, inst))
                else:
                    out.append(self.instruction(fn, inst))
                if inst.op.inline:
                    out += self.after_assembly(fn, inst)
                if inst in marks.labels_after:
                    out.append(F.Label(marks.labels_after[inst]))
                inst = inst.next
        return out

    def _movable(self, fn: Function, inst: Instr) -> Movable:
        instruction = self.instruction(fn, inst)
        assert isinstance(instruction, F.Instruction)
        code = self.forms.form(instruction.name).text(instruction.operands, self.forms.dialect)
        return Movable(instruction, code, inst.prev in fn.movable, needs_unwinding(fn))

    def after_assembly(self, fn: Function, inst: Instr) -> list[F.Fragment]:
        """Undoes what a statement of inline assembly may have told the assembler."""
        return []

    def after_function(self, fn: Function) -> list[F.Fragment]:
        """What follows a function: by default, its pool and its jump tables, in a read-only section."""
        pool, tables = self.own_data(fn)
        out: list[F.Fragment] = []
        if pool or tables:
            out.append(self.constants_section(fn))
        for entry in sorted(pool, key=lambda entry: -entry.size):
            out += [F.Align(entry.size & -entry.size), F.Label(self.label(fn, entry))]
            value = entry.value
            out += number(value, entry.size) if isinstance(value, int) else [F.Value(entry.size, self.term(fn, value))]
        for table in tables:
            out += self.jump_table(fn, table)
        return out

    def constants_section(self, fn: Function) -> F.Fragment:
        return self.format.attached_section(fn.source, Attachment.CONSTANTS)

    def own_data(self, fn: Function) -> tuple[list[PoolEntry], list[JumpTable]]:
        """The pooled constants and the jump tables that the code still refers to."""
        args = [arg for inst in fn.instrs() for arg in inst.args] if fn.pool or fn.tables else []
        pool = dict.fromkeys([arg for arg in args if isinstance(arg, PoolEntry)])
        return list(pool), list(dict.fromkeys([arg for arg in args if isinstance(arg, JumpTable)]))

    def jump_table(self, fn: Function, table: JumpTable) -> list[F.Fragment]:
        size = fn.word.bytes
        entries = [F.Value(size, self.term(fn, block)) for block in table.blocks]
        return [F.Align(size), F.Label(self.label(fn, table)), *entries]

    def tables(self, fn: Function) -> dict[str, list[list[str]]]:
        """Other views of a finished function, for the page: by title, rows of cells, with the headings first."""
        return {}

    # The whole file.

    def file(self, functions: list[list[F.Fragment]], features: frozenset[str]) -> list[F.Fragment]:
        """From the fragments of each function, in the module's order. `features` are those that any of them has."""
        debug_sections = [] if self.debug is None else self.debug.sections(functions)
        return [*self.header(features), *self.code(functions), *self.data(), *debug_sections, *self.footer()]

    def header(self, features: frozenset[str]) -> list[F.Fragment]:
        out = [*self.format.heading(), self.format.default_section()]
        if self.debug is not None:
            out += self.debug.files.fragments()
        if self.module.assembly:
            out.append(F.Assembly("\n".join(self.module.assembly), features))
        return out

    def code(self, functions: list[list[F.Fragment]]) -> list[F.Fragment]:
        """The functions as one. A target settles its placeholders and deferred operands here."""
        return [fragment for function in functions for fragment in function]

    def forwarder(self, name: str) -> list[F.Fragment]:
        """The code of a stub that jumps to a function of another library; none where there are no libraries."""
        return []

    def data_emitter(self) -> DataEmitter:
        return DataEmitter(self.module, self.format)

    def data(self) -> list[F.Fragment]:
        emitter = self.data_emitter()
        emitter.forwards = bool(self.forwarder("function"))
        for item in self.module.globals.values():
            emitter.item(item)
        out = emitter.out
        for function, stub in emitter.stubs.items():
            out += [self.format.default_section(), F.Align(self.function_alignment), F.Label(stub)]
            out += self.forwarder(self.format.name(function))
        return out

    def footer(self) -> list[F.Fragment]:
        pointers = personality_pointers(self.module, self.format) if self.describes_frames else []
        return [*pointers, *self.format.notes(), *self.format.ending()]


def _named_blocks(fn: Function) -> set[Block]:
    """The blocks that need a label."""
    named = {block for table in fn.tables for block in table.blocks}
    for inst in fn.instrs():
        for arg in inst.args:
            if isinstance(arg, Block):
                named.add(arg)
    return named
