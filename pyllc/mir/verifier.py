"""Checks what must hold of a function at its stage. A fault is an AssertionError that quotes the instruction."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from pyllc.mir import generic as G
from pyllc.mir.cfg import dominators
from pyllc.mir.code import Block, Instr, Reg, StackObject
from pyllc.mir.function import ALLOCATED, BANKED, FRAMED, LAID_OUT, LEGALIZED, SELECTED, Function
from pyllc.mir.printer import instruction_text
from pyllc.mir.types import LLT


def verify(fn: Function, is_legal: Callable[[Instr], bool]) -> None:
    blocks = set(fn.blocks)
    if fn.stage < LAID_OUT:
        dominators(fn)
    places = {inst: place for place, inst in enumerate(fn.instrs())}
    for inst in places:
        fault = _shape_fault(inst, fn, blocks) or _operand_fault(inst, fn)
        if not fault and fn.stage < ALLOCATED:
            fault = _ssa_fault(inst, places)
        if not fault and LEGALIZED <= fn.stage < SELECTED and not is_legal(inst):
            fault = "it is not legal"
        if fault:
            raise AssertionError(f"bad machine IR in {inst.block}: {fault}: {instruction_text(inst, fn)}")
    if fn.stage < ALLOCATED:
        for reg, count in Counter([reg for inst in places for reg in inst.regs() if reg.unit < 0]).items():
            assert reg.uses == count, f"bad machine IR: {reg} counts {reg.uses} uses but has {count}"
    for block in fn.blocks if fn.stage < LAID_OUT else []:
        assert set(block.succs) == set(block.targets()), f"bad machine IR: the successors of {block} are out of date"


def _shape_fault(inst: Instr, fn: Function, blocks: set[Block]) -> str:
    prev, op = inst.prev, inst.op
    if op is G.PHI and (fn.stage >= ALLOCATED or (prev is not None and prev.op is not G.PHI)):
        return "a phi is out of place"
    if op is G.PHI and Counter(inst.args[1::2]) != Counter(inst.block.preds):
        return "its blocks are not the predecessors"
    if fn.stage < FRAMED and prev is not None and (prev.op.barrier or (prev.terminator and not inst.terminator)):
        return "it follows a terminator"
    if fn.stage < LAID_OUT and inst.next is None and inst.terminator and not op.barrier:
        return "its block does not say where to go otherwise"
    if any([isinstance(arg, Block) and arg not in blocks for arg in inst.args]):
        return "it names a block that is not in the function"
    if fn.stage >= SELECTED and op.name.startswith("G_"):
        return "it is not selected"
    if fn.stage >= FRAMED and (
        (op.generic and op is not G.DIRECTIVE) or any([isinstance(arg, StackObject) for arg in inst.args])
    ):
        return "it should have gone with frame layout"
    return ""


def _operand_fault(inst: Instr, fn: Function) -> str:
    op = inst.op
    for reg in inst.defs + inst.regs():
        if reg.unit < 0 and fn.stage >= ALLOCATED and not fn.fact("variables"):
            return f"{reg} is virtual"
        if (reg.cls is None and fn.stage >= SELECTED) or (reg.bank is None and fn.stage >= BANKED):
            return f"{reg} has no bank or class"
    if op.generic:
        return _type_fault(inst) if op.name.startswith("G_") else ""
    if len(inst.defs) < len(op.defs) or len(inst.args) < len(op.uses):
        return "it lacks operands"
    pairs: list[tuple[object, object]] = [
        *zip(inst.defs, op.defs, strict=False),
        *zip(inst.args, op.uses, strict=False),
    ]
    for (operand, _), role in zip(pairs, op.defs + op.uses, strict=True):
        cls = role.cls
        if cls is not None and isinstance(operand, Reg) and fn.stage >= SELECTED:
            if operand.bank is not cls.bank or operand.regclass.size != cls.size:
                return f"{operand} is not of class {cls.name}"
    return ""


def _type_fault(inst: Instr) -> str:
    op = inst.op
    if ("*" not in op.arguments and len(inst.args) != len(op.arguments)) or (
        op.results != "?" and len(inst.defs) != len(op.results)
    ):
        return "it has the wrong number of operands"
    if (op.loads or op.stores) and inst.mem is None and op.results != "?":
        return "it does not say what it accesses"
    types: dict[str, LLT] = {op.results.lower(): inst.ty.plain} if inst.defs else {}
    for index, arg in enumerate(inst.args):
        letter = op.letter(index)
        if letter != "?" and (letter == "i") == isinstance(arg, Reg):
            return f"operand {index} is of the wrong kind"
        if letter != "?" and isinstance(arg, Reg):
            if types.setdefault(letter, arg.ty.plain) is not arg.ty.plain:
                return "its types do not agree"
            if op.lanewise and arg.ty.lanes != inst.ty.lanes and not (op is G.SELECT and index == 0):
                return "its lanes do not agree"
    return ""


def _ssa_fault(inst: Instr, places: dict[Instr, int]) -> str:
    if any([reg.unit < 0 and reg.inst is not inst for reg in inst.defs]):
        return "its result has another definition"
    for index, arg in enumerate(inst.args):
        if isinstance(arg, Reg) and arg.unit < 0:
            source, block = arg.inst, inst.label(index + 1) if inst.op is G.PHI else inst.block
            if source is None or source not in places:
                return f"{arg} is not defined"
            early = source.block is not block or inst.op is G.PHI or places[source] < places[inst]
            if not early or not source.block.dominates(block):
                return f"the definition of {arg} does not dominate it"
    return ""
