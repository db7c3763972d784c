"""Prints a function's machine IR."""

from __future__ import annotations

from pyllc.mir.code import UNKNOWN_PROBABILITY, Block, Instr, Reg
from pyllc.mir.debug.bindings import DebugLoc
from pyllc.mir.flags import FLAG_NAMES
from pyllc.mir.function import Function
from pyllc.mir.machine import Registers
from pyllc.mir.memory import UNKNOWN_OFFSET, Memory
from pyllc.mir.operands import StackObject
from pyllc.mir.text.debug import BindingPrinter, home_lines, note_lines
from pyllc.mir.text.facts import facts_of
from pyllc.mir.text.operands import list_text, name_text, operand_text, string_text


def _register_text(reg: Reg, defines: bool, registers: Registers) -> str:
    """A virtual register shows its class and type where it is defined, and wherever its definition has gone."""
    if reg.physical:
        return repr(reg) if registers[reg.name] is reg else f"{reg!r}:{reg.regclass.name}"
    if not defines and reg.inst is not None and reg.inst.attached:
        return repr(reg)
    home = reg.cls or reg.bank
    return f"{reg!r}:{'_' if home is None else home.name}({reg.ty.name})"


def _memory_text(mem: Memory) -> str:
    words = [str(mem.size), f"align {mem.align}"]
    if mem.space:
        words.append(f"addrspace {mem.space}")
    if mem.volatile:
        words.append("volatile")
    if mem.invariant:
        words.append("invariant")
    if mem.ordering:
        words.append(mem.ordering)
    return f" :: ({', '.join(words)})"


def _aliasing_text(mem: Memory) -> str:
    variable, words = mem.variable, []
    if variable is not None:
        words += ["in", operand_text(variable) if isinstance(variable, StackObject) else name_text(variable.name)]
    if mem.offset != UNKNOWN_OFFSET:
        words += ["at", str(mem.offset)]
    if mem.tags is not None:
        for word, reference in (("tbaa", mem.tags.tbaa), ("scope", mem.tags.scopes), ("noalias", mem.tags.noalias)):
            if reference:
                words += [word, reference]
    return "".join([f" {word}" for word in words])


def _location_text(location: DebugLoc | None) -> str:
    if location is None:
        return ""
    return f" {location.reference} merged" if location.merged else f" {location.reference}"


def instruction_text(inst: Instr, fn: Function) -> str:
    registers = fn.machine.registers
    results = ", ".join([_register_text(reg, True, registers) for reg in inst.defs]) + " = " if inst.defs else ""
    flags = "".join([f"{name} " for name, bit in FLAG_NAMES.items() if inst.flags & bit])
    args = [_register_text(arg, False, registers) if isinstance(arg, Reg) else operand_text(arg) for arg in inst.args]
    text = f"{results}{flags}{inst.op.name} {', '.join(args)}".rstrip()
    location = _location_text(inst.debug_loc)
    if inst.mem is None:
        return text + location
    return text + _memory_text(inst.mem) + location + _aliasing_text(inst.mem)


def block_header(block: Block) -> str:
    notes = []
    if block.cold:
        notes.append("cold")
    if block.falls_through:
        notes.append("falls")
    if block.taken_probability != UNKNOWN_PROBABILITY:
        notes.append(f"odds {block.taken_probability!r}")
    if block.align:
        notes.append(f"align {block.align}")
    if block.address:
        notes.append(f"address {string_text(block.address)}")
    if block.clauses is not None:
        notes.append(f"pad {list_text(block.clauses)}")
    return f"{block!r} ({', '.join(notes)}):" if notes else f"{block!r}:"


def function_text(fn: Function) -> str:
    lines = [f"function {name_text(fn.name)} {fn.stage.name} {{"]
    lines += [f"  fact {name} = {operand_text(value)}" for name, value in facts_of(fn).items()]
    lines += [f"  stack.{s.number} = {s.kind}, size {s.size}, align {s.align}, offset {s.offset}" for s in fn.stack]
    lines += [f"  pool.{entry.number} = size {entry.size}, {operand_text(entry.value)}" for entry in fn.pool]
    present = set(fn.blocks)  # A table that nothing uses any more may name blocks that have gone.
    lines += [f"  table.{t.number} = {list_text([b for b in t.blocks if b in present])}" for t in fn.tables]
    lines += [f"  {line}" for line in home_lines(fn)]
    bindings = BindingPrinter(fn)
    for block in fn.blocks:
        body = note_lines(block.notes)
        for inst in block.instrs():
            body += [*bindings.lines_before(inst), instruction_text(inst, fn), *note_lines(inst.notes)]
        lines += [block_header(block), *[f"  {line}" for line in body]]
    return "\n".join([*lines, "}", ""])
