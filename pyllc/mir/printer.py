"""Prints a function's machine IR."""

from __future__ import annotations

import re
from typing import Final

from pyllc.mir.code import FLAG_NAMES, Block, Clobbers, Instr, JumpTable, Memory, PoolEntry, Reg, StackObject, Symbol
from pyllc.mir.function import STAGES, Function
from pyllc.mir.machine import Registers

LARGEST_DECIMAL: Final = 1 << 64


def _string(text: str) -> str:
    import json

    return json.dumps(text)


def _name(name: str) -> str:
    return f"@{name if re.fullmatch(r'[A-Za-z_.][A-Za-z0-9_.$]*', name) else _string(name)}"


def operand_text(operand: object) -> str:
    if isinstance(operand, Symbol):
        block = f":{_string(operand.block)}" if operand.block else ""
        return f"{_name(operand.name)}{block}{f'{operand.offset:+}' if operand.offset else ''}"
    if isinstance(operand, StackObject):
        return f"stack.{operand.number}"
    if isinstance(operand, PoolEntry):
        return f"pool.{operand.number}"
    if isinstance(operand, JumpTable):
        return f"table.{operand.number}"
    if isinstance(operand, Clobbers):
        return f"clobbers.{operand.name}"
    if isinstance(operand, tuple):
        return f"[{', '.join([operand_text(item) for item in operand])}]"
    if isinstance(operand, str):
        return operand if operand.isidentifier() and operand.isascii() else _string(operand)
    if isinstance(operand, int):
        return hex(operand) if operand >= LARGEST_DECIMAL else str(operand + 0)
    return repr(operand)


def _register_text(reg: Reg, defines: bool, registers: Registers) -> str:
    if reg.unit >= 0:
        return repr(reg) if registers[reg.name] is reg else f"{reg!r}:{reg.regclass.name}"
    if not defines and reg.inst is not None and reg.inst.live:
        return repr(reg)
    home = reg.cls.name if reg.cls is not None else reg.bank.name if reg.bank is not None else "_"
    return f"{reg!r}:{home}({reg.ty.name})"


def _memory_text(mem: Memory) -> str:
    words = [str(mem.size), f"align {mem.align}"] + [f"addrspace {mem.space}"] * (mem.space != 0)
    words += ["volatile"] * mem.volatile + ["invariant"] * mem.invariant + [mem.ordering] * (mem.ordering != "")
    return f" :: ({', '.join(words)})"


def instruction_text(inst: Instr, fn: Function) -> str:
    registers = fn.machine.registers
    results = ", ".join([_register_text(reg, True, registers) for reg in inst.defs]) + " = " if inst.defs else ""
    flags = "".join([f"{name} " for name, bit in FLAG_NAMES.items() if inst.flags & bit])
    args = [_register_text(arg, False, registers) if isinstance(arg, Reg) else operand_text(arg) for arg in inst.args]
    text = f"{results}{flags}{inst.op.name} {', '.join(args)}".rstrip()
    return text + ("" if inst.mem is None else _memory_text(inst.mem)) + (f" {inst.place}" if inst.place else "")


def block_header(block: Block) -> str:
    notes = ["cold"] * block.cold + ["falls"] * block.falls_through
    notes += [f"odds {block.odds!r}"] * (block.odds >= 0) + [f"align {block.align}"] * (block.align > 0)
    if block.address:
        notes.append(f"address {_string(block.address)}")
    if block.pad is not None:
        notes.append(f"pad {operand_text(tuple(block.pad))}")
    return f"{block!r} ({', '.join(notes)}):" if notes else f"{block!r}:"


def function_text(fn: Function) -> str:
    lines = [f"function {_name(fn.name)} {STAGES[fn.stage]} {{"]
    lines += [f"  fact {name} = {operand_text(value)}" for name, value in fn.facts.items()]
    lines += [f"  stack.{s.number} = {s.kind}, size {s.size}, align {s.align}, offset {s.offset}" for s in fn.stack]
    lines += [f"  pool.{entry.number} = size {entry.size}, {operand_text(entry.value)}" for entry in fn.pool]
    present = set(fn.blocks)  # A table that nothing uses any more may name blocks that have gone.
    lines += [f"  table.{t.number} = {operand_text(tuple([b for b in t.blocks if b in present]))}" for t in fn.tables]
    for block in fn.blocks:
        lines.append(block_header(block))
        lines += [f"  {instruction_text(inst, fn)}" for inst in block.instrs()]
    return "\n".join([*lines, "}", ""])
