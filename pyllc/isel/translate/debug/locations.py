"""Gives the translator a debug location for each instruction, and afterwards gives the bindings their terms."""

from __future__ import annotations

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.isel.translate.debug.flow import BindingFlow, Content
from pyllc.isel.translate.debug.records import RecordReader, Source
from pyllc.isel.translate.values import Values
from pyllc.mir import generic as G
from pyllc.mir.code import Instr
from pyllc.mir.debug.bindings import UNKNOWN, Argument, Binding, DebugLoc, Piece, Term
from pyllc.mir.debug.salvage import is_always_there, note_parameters
from pyllc.mir.debug.terms import Address, Constant, held, part, plus
from pyllc.mir.function import Function


class Locations:
    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.bindings: dict[ir.Instruction, Binding | None] = {}
        self.contents: dict[Binding, Content | None] = {}

    def follow_variables(self, reachable: list[ir.BasicBlock]) -> None:
        assignments = RecordReader(self.fn, reachable).read()
        if assignments:
            flow = BindingFlow(self.fn, reachable, assignments)
            self.bindings, self.contents = flow.at, flow.contents

    def of(self, i: ir.Instruction) -> DebugLoc | None:
        reference = i.attached("dbg")
        return DebugLoc(reference, self.bindings.get(i)) if reference else None

    def finish(self, values: Values, body: ir.Body) -> None:
        """Once every value has its registers."""
        fn, terms = self.fn, Terms(values, body)
        for binding, content in self.contents.items():
            if content is not None:
                binding.term = terms.of_piece(binding.piece, content)
        if "DIFlagAllCallsDescribed" in fn.module.attached(fn.source, "dbg").written("flags"):
            for inst in fn.instrs():
                if inst.op.call:
                    _note_arguments(fn, inst)
        if fn.debug.has_values:
            note_parameters(fn)


def _note_arguments(fn: Function, call: Instr) -> None:
    """With them, a debugger can show a parameter that its function has overwritten."""
    location, copy = call.debug_loc, call.prev
    arguments: list[Argument] = []
    while copy is not None and copy.op is G.COPY and copy.dest.physical:
        if call.reads(copy.dest):
            arguments.append(Argument(copy.dest.name, held(copy.reg(0))))
        copy = copy.prev
    if location is not None and arguments:
        own = call.debug_loc = DebugLoc(location.reference, location.bindings)
        own.arguments = arguments[::-1]
        fn.debug.arguments += arguments


class Terms:
    """It builds no instruction, and takes no register's number."""

    def __init__(self, values: Values, body: ir.Body) -> None:
        self.values = values
        self.hosts = body.hosts
        self.word = values.fn.word.bits

    def of_piece(self, piece: Piece, content: Content) -> Term:
        whole = self._of_source(content.source)
        if not piece.bits or (not content.offset and 0 < whole.bits < piece.bits):
            return whole
        return part(whole, content.offset, piece.bits)

    def _of_source(self, source: Source) -> Term:
        operands = [self._of_value(operand) for operand in source.operands]
        if source.is_address:
            return source.expression.contents(operands, self.word)
        return source.expression.value(operands, self.word)

    def _of_value(self, value: ir.Value) -> Term:
        ty = value.type
        if isinstance(value, ir.Local):
            return self._of_local(self.hosts.get(value.name, value.name))
        if isinstance(value, ir.Address):
            symbol = self.values.symbol(value)
            return Address(self.word, symbol) if is_always_there(symbol) else UNKNOWN
        if isinstance(value, ir.Bits) and ty.kind in (types.INT, types.FLOAT, types.POINTER):
            return Constant(ty.bits or self.word, value.bits)
        if isinstance(value, ir.Expression) and value.instruction.opcode == "getelementptr":
            return self._of_byte_offset(value.instruction)
        return UNKNOWN

    def _of_local(self, name: str) -> Term:
        regs = self.values.locals.get(name)
        if regs is not None:
            return held(regs[0]) if len(regs) == 1 else UNKNOWN
        slot = self.values.slots.get(name)
        return UNKNOWN if slot is None else Address(self.word, slot)

    def _of_byte_offset(self, i: ir.Instruction) -> Term:
        offset = i.operands[-1]
        if i.subject.text == "i8" and len(i.operands) == 2 and isinstance(offset, ir.Bits):
            return plus(self._of_value(i.operands[0]), offset.bits) if offset.type.bits >= self.word else UNKNOWN
        return UNKNOWN
