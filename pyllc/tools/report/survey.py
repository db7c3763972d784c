"""Gathers the footprint of each function from its machine IR, and the definitions of a module."""

from __future__ import annotations

import re

from pyllc.emit.emitter import Emitter
from pyllc.emit.symbols import function_end
from pyllc.ir import module as ir
from pyllc.mc.elf.section import ElfSection
from pyllc.mir.code import Instr
from pyllc.mir.function import Function
from pyllc.mir.operands import PoolEntry, Symbol
from pyllc.mir.stages import SELECTED
from pyllc.pipeline.subtarget import Subtarget
from pyllc.support.footprints import Definition, Footprint, Unit


class Survey:
    """Follows one function through the passes."""

    def __init__(self, name: str) -> None:
        self.footprint = Footprint(name)
        self._has_calls = False

    def after_pass(self, fn: Function) -> None:
        """Calls are noted just after selection. None is added later, and none has yet been replaced by a copy."""
        if fn.stage is SELECTED and not self._has_calls:
            self._has_calls = True
            for inst in fn.instrs():
                if inst.op.call or inst in fn.callees:
                    self._note_call(inst, fn.callees.get(inst))

    def _note_call(self, inst: Instr, callee: Symbol | None) -> None:
        footprint = self.footprint
        if callee is None or callee.offset or callee.block:
            footprint.calls_indirectly = True
        elif inst.op.call:
            footprint.calls.append(callee.name)
        else:
            footprint.tail_calls.append(callee.name)

    def finish(self, fn: Function, subtarget: Subtarget) -> Footprint:
        footprint, backend = self.footprint, subtarget.backend
        footprint.frame, footprint.below_stack = fn.frame.size, fn.frame.below
        footprint.has_dynamic_alloca = fn.frame.dynamic
        footprint.has_assembly = fn.source.attributes.has("naked")
        names: dict[str, None] = {}
        for inst in fn.instrs():
            if inst.op.inline and re.search(rf"\b({backend.stack_words})\b", inst.word(0), re.IGNORECASE):
                footprint.has_assembly = True
            for arg in inst.args:
                value = arg.value if isinstance(arg, PoolEntry) else arg
                if isinstance(value, Symbol):
                    names[value.name] = None
        footprint.references = list(names)
        return footprint


def unit_of(module: ir.Module, emitter: Emitter, footprints: list[Footprint], addresses: dict[str, int]) -> Unit:
    """`addresses` has the offset of each label in its section."""
    unit = Unit([_definition(item, emitter) for item in module.globals.values() if item.defined])
    for footprint in footprints:
        function = module.globals[footprint.name]
        start, end = emitter.format.name(function), function_end(emitter.format, function)
        if end in addresses:
            footprint.code = addresses[end] - addresses[start]
        unit.definitions[footprint.name].footprint = footprint
    return unit


def _definition(item: ir.Global, emitter: Emitter) -> Definition:
    definition = Definition(item.name, "", "")
    if item.kind == "alias":
        definition.aliasee = _base_of(item.value)
    elif item.kind != "ifunc" and not item.name.startswith("llvm."):
        section = emitter.format.section(item)
        definition.section = section.name if isinstance(section, ElfSection) else ""
        definition.memory = emitter.memory_of(item)
    definition.internal, definition.weak = item.internal, item.weak
    definition.replaceable = item.attributes.has("weak") or item.attributes.has("linkonce")
    return definition


def _base_of(address: ir.Value | None) -> str:
    """The name of the global that a constant points into, if it is plain to see."""
    while isinstance(address, ir.Expression):
        address = address.instruction.operands[0]
    return address.name if isinstance(address, ir.Address) else ""
