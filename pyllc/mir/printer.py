"""Prints a function's machine IR."""

from __future__ import annotations

import json

from pyllc.mir.code import FLAG_NAMES, Block, Clobbers, Instr, JumpTable, Memory, PoolEntry, Reg, StackObject, Symbol
from pyllc.mir.function import STAGES, Function


def operand_text(operand: object) -> str:
    if isinstance(operand, Symbol):
        block = f":{json.dumps(operand.block)}" if operand.block else ""
        return f"@{json.dumps(operand.name)}{block}{f'{operand.offset:+}' if operand.offset else ''}"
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
        return operand if operand.isidentifier() else json.dumps(operand)
    return repr(operand)


def _result_text(reg: Reg) -> str:
    if reg.unit >= 0:
        return repr(reg)
    home = reg.cls.name if reg.cls is not None else reg.bank.name if reg.bank is not None else "_"
    return f"{reg!r}:{home}({reg.ty.name})"


def _memory_text(mem: Memory) -> str:
    words = [str(mem.size), f"align {mem.align}"] + [f"addrspace {mem.space}"] * (mem.space != 0)
    words += ["volatile"] * mem.volatile + ["invariant"] * mem.invariant + [mem.ordering] * (mem.ordering != "")
    return f" :: ({', '.join(words)})"


def instruction_text(inst: Instr) -> str:
    results = ", ".join([_result_text(reg) for reg in inst.defs]) + " = " if inst.defs else ""
    flags = "".join([f"{name} " for name, bit in FLAG_NAMES.items() if inst.flags & bit])
    text = f"{results}{flags}{inst.op.name} {', '.join([operand_text(arg) for arg in inst.args])}".rstrip()
    return text + ("" if inst.mem is None else _memory_text(inst.mem)) + (f" {inst.place}" if inst.place else "")


def _block_header(block: Block) -> str:
    notes = (
        ["cold"] * block.cold
        + [f"odds {block.odds!r}"] * (block.odds >= 0)
        + [f"align {block.align}"] * (block.align > 0)
    )
    notes += [f"address {json.dumps(block.address)}"] * (block.address != "")
    if block.pad is not None:
        notes.append(f"pad {operand_text(tuple(block.pad))}")
    return f"{block!r} ({', '.join(notes)}):" if notes else f"{block!r}:"


def function_text(fn: Function) -> str:
    lines = [f"function @{json.dumps(fn.name)} {STAGES[fn.stage]} {{"]
    lines += [f"  fact {name} = {value}" for name, value in fn.facts.items()]
    lines += [f"  stack.{s.number} = {s.kind}, size {s.size}, align {s.align}, offset {s.offset}" for s in fn.stack]
    lines += [f"  pool.{entry.number} = size {entry.size}, {operand_text(entry.value)}" for entry in fn.pool]
    lines += [f"  table.{table.number} = {operand_text(tuple(table.blocks))}" for table in fn.tables]
    for block in fn.blocks:
        lines.append(_block_header(block))
        lines += [f"  {instruction_text(inst)}" for inst in block.instrs()]
    return "\n".join([*lines, "}", ""])
