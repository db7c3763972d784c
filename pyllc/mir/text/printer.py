"""Prints a function's machine IR."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final

from pyllc.mir.code import UNKNOWN_PROBABILITY, Block, Instr, JumpTable, Operand, Reg
from pyllc.mir.flags import FLAG_NAMES
from pyllc.mir.function import Function
from pyllc.mir.machine import Registers
from pyllc.mir.memory import UNKNOWN_OFFSET, Memory
from pyllc.mir.operands import Clobbers, PoolEntry, StackObject, Symbol
from pyllc.mir.text.facts import facts_of

LARGEST_DECIMAL: Final = 1 << 64


def _string(text: str) -> str:
    import json

    return json.dumps(text)


def _name(name: str) -> str:
    return f"@{name if re.fullmatch(r'[A-Za-z_.][A-Za-z0-9_.$]*', name) else _string(name)}"


def _symbol_text(symbol: Symbol) -> str:
    block = f":{_string(symbol.block)}" if symbol.block else ""
    offset = f"{symbol.offset:+}" if symbol.offset else ""
    text = _name(symbol.name) + block + offset
    return f"{symbol.modifier}({text})" if symbol.modifier else text


def _list_text(items: Sequence[Operand]) -> str:
    return f"[{', '.join([operand_text(item) for item in items])}]"


def operand_text(operand: Operand) -> str:
    if isinstance(operand, Symbol):
        return _symbol_text(operand)
    if isinstance(operand, StackObject):
        return f"stack.{operand.number}"
    if isinstance(operand, PoolEntry):
        return f"pool.{operand.number}"
    if isinstance(operand, JumpTable):
        return f"table.{operand.number}"
    if isinstance(operand, Clobbers):
        return f"clobbers.{operand.name}"
    if isinstance(operand, tuple):
        return _list_text(operand)
    if isinstance(operand, str):
        return operand if operand.isidentifier() and operand.isascii() else _string(operand)
    if isinstance(operand, int):
        return hex(operand) if operand >= LARGEST_DECIMAL else str(int(operand))
    return repr(operand)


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
        words += ["in", operand_text(variable) if isinstance(variable, StackObject) else _name(variable.name)]
    if mem.offset != UNKNOWN_OFFSET:
        words += ["at", str(mem.offset)]
    if mem.tags is not None:
        for word, reference in (("tbaa", mem.tags.tbaa), ("scope", mem.tags.scopes), ("noalias", mem.tags.noalias)):
            if reference:
                words += [word, reference]
    return "".join([f" {word}" for word in words])


def instruction_text(inst: Instr, fn: Function) -> str:
    registers = fn.machine.registers
    results = ", ".join([_register_text(reg, True, registers) for reg in inst.defs]) + " = " if inst.defs else ""
    flags = "".join([f"{name} " for name, bit in FLAG_NAMES.items() if inst.flags & bit])
    args = [_register_text(arg, False, registers) if isinstance(arg, Reg) else operand_text(arg) for arg in inst.args]
    text = f"{results}{flags}{inst.op.name} {', '.join(args)}".rstrip()
    location = f" {inst.debug_loc}" if inst.debug_loc else ""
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
        notes.append(f"address {_string(block.address)}")
    if block.clauses is not None:
        notes.append(f"pad {_list_text(block.clauses)}")
    return f"{block!r} ({', '.join(notes)}):" if notes else f"{block!r}:"


def function_text(fn: Function) -> str:
    lines = [f"function {_name(fn.name)} {fn.stage.name} {{"]
    lines += [f"  fact {name} = {operand_text(value)}" for name, value in facts_of(fn).items()]
    lines += [f"  stack.{s.number} = {s.kind}, size {s.size}, align {s.align}, offset {s.offset}" for s in fn.stack]
    lines += [f"  pool.{entry.number} = size {entry.size}, {operand_text(entry.value)}" for entry in fn.pool]
    present = set(fn.blocks)  # A table that nothing uses any more may name blocks that have gone.
    lines += [f"  table.{t.number} = {_list_text([b for b in t.blocks if b in present])}" for t in fn.tables]
    for block in fn.blocks:
        lines.append(block_header(block))
        lines += [f"  {instruction_text(inst, fn)}" for inst in block.instrs()]
    return "\n".join([*lines, "}", ""])
