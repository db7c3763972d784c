"""Checks what must hold of a function at its stage. A fault is an AssertionError that quotes the instruction."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from pyllc.mc.kinds import Kind
from pyllc.mir import generic as G
from pyllc.mir.analysis.dominators import dominators
from pyllc.mir.code import Block, Instr, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import StackObject, Symbol
from pyllc.mir.stages import Stage
from pyllc.mir.text.operands import operand_text
from pyllc.mir.text.printer import instruction_text
from pyllc.mir.types import LLT


def verify(fn: Function, is_legal: Callable[[Instr], bool]) -> None:
    stage, blocks = fn.stage, set(fn.blocks)
    if not stage.ordered:
        dominators(fn.blocks)
    positions = {inst: position for position, inst in enumerate(fn.instrs())}
    for inst in positions:
        fault = _placement_fault(inst, stage, blocks) or _stage_fault(inst, stage) or _operand_fault(inst, stage)
        if not fault and inst.op.form is not None and inst.op.form.missing_feature(fn.machine.features):
            fault = f"it needs the feature {inst.op.form.missing_feature(fn.machine.features)}"
        if not fault and stage.ssa:
            fault = _ssa_fault(inst, positions)
        if not fault and stage.legal and not stage.selected and not is_legal(inst):
            fault = "it is not legal"
        if fault:
            raise AssertionError(f"bad machine IR in {inst.block}: {fault}: {instruction_text(inst, fn)}")
    if stage.ssa:
        for reg, count in Counter([reg for inst in positions for reg in inst.regs() if not reg.physical]).items():
            assert reg.uses == count, f"bad machine IR: {reg} counts {reg.uses} uses but has {count}"
    if not stage.ordered:
        for block in fn.blocks:
            current = set(block.succs) == set(block.targets())
            assert current, f"bad machine IR: the successors of {block} are out of date"


def _placement_fault(inst: Instr, stage: Stage, blocks: set[Block]) -> str:
    """Phis come first in a block and terminators last, and both name the right blocks."""
    prev, op = inst.prev, inst.op
    if op is G.PHI and (not stage.ssa or (prev is not None and prev.op is not G.PHI)):
        return "a phi is out of place"
    if op is G.PHI and Counter(inst.args[1::2]) != Counter(inst.block.preds):
        return "its blocks are not the predecessors"
    if not stage.expanded and prev is not None and (prev.op.barrier or (prev.terminator and not inst.terminator)):
        return "it follows a terminator"
    if not stage.ordered and inst.next is None and inst.terminator and not op.barrier:
        return "its block does not say where to go otherwise"
    if any([isinstance(arg, Block) and arg not in blocks for arg in inst.args]):
        return "it names a block that is not in the function"
    return ""


def _stage_fault(inst: Instr, stage: Stage) -> str:
    """What an earlier pass should have removed or supplied."""
    op = inst.op
    if stage.selected and op.name.startswith("G_"):
        return "it is not selected"
    is_pseudo = op.generic and op is not G.DIRECTIVE and op is not G.CFI
    if stage.expanded and (is_pseudo or any([isinstance(arg, StackObject) for arg in inst.args])):
        return "it should have gone with frame layout"
    for reg in inst.defs + inst.regs():
        if not reg.physical and stage.physical:
            return f"{reg} is virtual"
        if (reg.cls is None and stage.selected) or (reg.bank is None and stage.banked):
            return f"{reg} has no bank or class"
    return ""


def _operand_fault(inst: Instr, stage: Stage) -> str:
    """The operands must fit the opcode's signature or its declaration."""
    op = inst.op
    if op.generic:
        return type_fault(inst) if op.name.startswith("G_") else ""
    if len(inst.defs) < len(op.defs) or len(inst.args) < len(op.uses):
        return "it lacks operands"
    if not stage.selected:
        return ""
    declared: list[Operand] = [*inst.defs[: len(op.defs)], *inst.args]
    for operand, info in zip(declared, op.defs + op.uses, strict=False):
        cls = info.cls
        if cls is None or not isinstance(operand, Reg):
            continue
        if operand.bank is not cls.bank or operand.regclass.size != cls.size:
            return f"{operand} is not of class {cls.name}"
    if any([isinstance(arg, StackObject) for arg in inst.args]):  # Frame layout will make its offset fit.
        return ""
    return _range_fault(inst, declared)


def _range_fault(inst: Instr, operands: list[Operand]) -> str:
    """Each operand must be one that its kind accepts, and together they must satisfy the declaration's guard."""
    op = inst.op
    for operand, info in zip(operands, op.defs + op.uses, strict=False):
        if info.kind is not None and not _fits(operand, info.kind, info.cls is not None):
            return f"{operand_text(operand)} is out of range for the operand '{info.name}' ({info.kind.name})"
    form = op.form
    if form is None or form.guard is None:
        return ""
    shown = [operands[position] for position in op.shown]
    values = [each.unit if isinstance(each, Reg) else each for each in shown if not _is_unknown(each)]
    known = [value for value in values if isinstance(value, int | str)]
    return "the operands do not go together" if len(known) == len(shown) and not form.compute(form.guard, known) else ""


def _is_unknown(operand: Operand) -> bool:
    return isinstance(operand, Reg) and not operand.physical


def _fits(operand: Operand, kind: Kind, is_register: bool) -> bool:
    if isinstance(operand, Reg):
        return is_register and (not operand.physical or kind.accepts(operand.unit))
    if isinstance(operand, int | str):
        return not is_register and kind.accepts(operand)
    if isinstance(operand, Symbol) and operand.modifier:
        return operand.modifier in kind.modifiers
    return bool(kind.modifiers)


def type_fault(inst: Instr) -> str:
    """Operands with the same letter in a generic opcode's signature must have the same type."""
    op = inst.op
    arguments_fit = "*" in op.arguments or len(inst.args) == len(op.arguments)
    results_fit = op.results == "?" or len(inst.defs) == len(op.results)
    if not arguments_fit or not results_fit:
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


def _ssa_fault(inst: Instr, positions: dict[Instr, int]) -> str:
    """Each register has one definition, which dominates its uses. A phi uses its operand at the end of that block."""
    if any([not reg.physical and reg.inst is not inst for reg in inst.defs]):
        return "its result has another definition"
    for index, arg in enumerate(inst.args):
        if isinstance(arg, Reg) and not arg.physical:
            source = arg.inst
            block = inst.label(index + 1) if inst.op is G.PHI else inst.block
            if source is None or source not in positions:
                return f"{arg} is not defined"
            early = source.block is not block or inst.op is G.PHI or positions[source] < positions[inst]
            if not early or not source.block.dominates(block):
                return f"the definition of {arg} does not dominate it"
    return ""
