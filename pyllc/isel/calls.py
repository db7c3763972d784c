"""Call lowering: moves arguments and results between values and the places that the convention gives them."""

from __future__ import annotations

from typing import Final

from pyllc.errors import CompileError, unsupported
from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.layout import DataLayout, align_up
from pyllc.ir.vocabulary import ATTRIBUTES
from pyllc.isel.target import Lowering, Parameter, Place
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Memory, Reg, StackObject, Symbol
from pyllc.mir.function import Function
from pyllc.mir.types import LLT, S8, low_level

LARGEST_VALUE: Final = 1 << 16
SRET: Final = ir.Attributes({"sret": ""})
PLAIN_CONVENTIONS: Final = ("ccc", "fastcc", "coldcc")


def flatten(ty: types.Type, layout: DataLayout, start: int = 0) -> list[tuple[types.Type, int]]:
    """The scalars and vectors in a type, with their offsets."""
    if not ty.aggregate:
        return [] if ty is types.VOID else [(ty, start)]
    count = len(ty.fields) if ty.kind == types.STRUCT else ty.count
    if max(count, layout.size(ty)) > LARGEST_VALUE:
        raise CompileError(f"a value of the type {ty.text[:80]} is over the limit of {LARGEST_VALUE} bytes")
    return [leaf for n in range(count) for leaf in flatten(ty.member(n), layout, start + layout.offset(ty, n))]


def load_value(b: Builder, ty: types.Type, address: Reg, mem: Memory) -> list[Reg]:
    """`mem` is that of the whole; its size is not read."""
    layout = b.fn.module.layout
    values = []
    for leaf, offset in flatten(ty, layout):
        low = low_level(leaf, layout)
        values.append(
            b.load(low, b.offset(address, offset) if offset else address, mem.part(offset, (low.bits + 7) // 8))
        )
    return values


def store_value(b: Builder, ty: types.Type, values: list[Reg], address: Reg, mem: Memory) -> None:
    for value, (_, offset) in zip(values, flatten(ty, b.fn.module.layout), strict=True):
        b.store(value, b.offset(address, offset) if offset else address, mem.part(offset, (value.ty.bits + 7) // 8))


def copy_memory(b: Builder, dest: Reg, source: Reg, size: int, align: int) -> None:
    b.emit(G.MEMCPY, [], [dest, source, b.const(b.fn.word, size), align], Memory(0, align))


class Calls:
    """For one function."""

    def __init__(self, b: Builder, target: Lowering) -> None:
        self.b = b
        self.fn: Function = b.fn
        self.layout = b.fn.module.layout
        self.plans = target.plans
        self.convention = target.convention
        self.result_address: Reg | None = None
        self.incoming_size = 0
        self._overwrites_arguments = False
        self.va_list: list[Reg] = []

    def _parameter(self, ty: types.Type, attributes: ir.Attributes, named: bool = True) -> Parameter:
        parameter = Parameter(ty, attributes, named)
        if attributes.words:
            for word in attributes.words:
                if ATTRIBUTES.refuses(word):
                    raise unsupported(f"the attribute '{word}'")
            if attributes.has("byval"):
                parameter.size = self.layout.size(attributes.type)
                parameter.align = int(attributes.get("align") or "0") or self.layout.align(attributes.type)
                return parameter
        for leaf, _ in flatten(ty, self.layout):
            for piece in self.plans.leaf_types(self.convention.carrier(self.fn, leaf)):
                parameter.pieces.append((piece, leaf))
        return parameter

    def _place(self, signature: ir.Signature, calling: bool) -> tuple[Parameter | None, list[Parameter], int]:
        """The result, or None if it goes through memory; the parameters; and the bytes of stack that they take."""
        others = self.convention.callable if calling else ()
        for word in signature.result_attributes.words:
            is_convention = not ATTRIBUTES.treatment(word) and not word.startswith('"')
            if is_convention and word not in PLAIN_CONVENTIONS and word not in others:
                raise unsupported(f"the calling convention '{word}'")
        result = self._parameter(signature.result, signature.result_attributes)
        fits = self.convention.place_result(self.fn, result, calling)
        parameters = [] if fits else [self._parameter(types.PTR, SRET)]
        for index, ty in enumerate(signature.types):
            parameters.append(self._parameter(ty, signature.attributes[index], not 0 <= signature.fixed <= index))
        return result if fits else None, parameters, self.convention.place_arguments(self.fn, parameters, calling)

    def _pieces(self, parameter: Parameter, values: list[Reg]) -> list[Reg]:
        attributes = parameter.attributes
        extend = G.SEXT if attributes.has("signext") else G.ZEXT if attributes.has("zeroext") else G.ANYEXT
        pieces: list[Reg] = []
        for value, (leaf, _) in zip(values, flatten(parameter.type, self.layout), strict=True):
            carried = self.b.bitcast(value, self.convention.carrier(self.fn, leaf))
            pieces += self.plans.disassemble(
                self.b, carried, G.ZEXT if leaf is types.I1 and extend is G.ANYEXT else extend
            )
        return pieces

    def _values(self, parameter: Parameter, pieces: list[Reg]) -> list[Reg]:
        values, at = [], 0
        for leaf, _ in flatten(parameter.type, self.layout):
            carrier = self.convention.carrier(self.fn, leaf)
            count = len(self.plans.leaf_types(carrier))
            value = self.plans.assemble(self.b, carrier, pieces[at : at + count])
            values.append(self.b.bitcast(value, low_level(leaf, self.layout)))
            at += count
        return values

    def _stack_access(self, ty: LLT, offset: int) -> Memory:
        return Memory(0, self.convention.stack_align).part(offset, ty.bits // 8)

    def _incoming_slot(self, size: int, offset: int) -> Reg:
        align = self._stack_access(S8, offset).align
        return self.b.frame_address(self.fn.new_stack_object("fixed", size, align, offset))

    def enter(self, starts_va_list: bool) -> list[list[Reg]]:
        """The values of the function's own parameters."""
        b = self.b
        received = self.convention.receive(b)
        if received is not None:
            return received
        result, parameters, self.incoming_size = self._place(self.fn.source.signature, False)
        self._overwrites_arguments = self.incoming_size > 0 and "musttail " in self.fn.source.body
        arrived = {
            place: b.read(place.reg, place.ty) for p in parameters for place in p.places if place.reg is not None
        }
        if starts_va_list:
            self.va_list = self.convention.save_variadics(b, parameters, self.incoming_size)
        values = []
        for parameter in parameters:
            pieces = [
                arrived[place] if place.reg is not None else self._load_incoming(place) for place in parameter.places
            ]
            if parameter.size >= 0:
                values.append([self._receive_copy(parameter, pieces)])
                continue
            ty, attributes = parameter.type, parameter.attributes
            promise = (
                G.ASSERT_SEXT if attributes.has("signext") else G.ASSERT_ZEXT if attributes.has("zeroext") else None
            )
            if promise is not None and self.convention.extends_arguments and 0 < ty.bits < pieces[0].ty.bits:
                pieces = [b.make(promise, pieces[0].ty, [pieces[0], ty.bits])]
            values.append(self._values(parameter, pieces))
        if result is None:
            self.result_address = values.pop(0)[0]
        return values

    def _load_incoming(self, place: Place) -> Reg:
        address = self._incoming_slot(place.ty.bits // 8, place.offset)
        mem = self._stack_access(place.ty, place.offset)
        mem.invariant = not self._overwrites_arguments
        return self.b.load(place.ty, address, mem)

    def _receive_copy(self, parameter: Parameter, words: list[Reg]) -> Reg:
        if not words:
            return self._incoming_slot(parameter.size, parameter.offset)
        step = words[0].ty.bits // 8
        slot = self.fn.new_stack_object("local", step * len(words), max(step, parameter.align))
        address = self.b.frame_address(slot)
        for index, word in enumerate(words):
            self.b.store(word, self.b.offset(address, index * step), Memory(step, step))
        return address

    def leave(self, values: list[Reg]) -> None:
        signature, uses = self.fn.source.signature, []
        if self.result_address is not None:
            store_value(
                self.b, signature.result, values, self.result_address, Memory(0, self.layout.align(signature.result))
            )
        elif values:
            result = self._parameter(signature.result, signature.result_attributes)
            self.convention.place_result(self.fn, result, False)
            uses = self._fill(list(zip(result.places, self._pieces(result, values), strict=True)))
        self.convention.ret(self.b, uses)

    def _fill(self, moves: list[tuple[Place, Reg]]) -> list[Reg]:
        uses = []
        for place, piece in moves:
            if place.reg is not None:
                self.b.copy(place.reg, piece)
                uses.append(place.reg)
        return uses

    def _send(self, parameters: list[Parameter], arguments: list[list[Reg]], tail: bool) -> list[Reg]:
        """Stack arguments go first, so that nothing stands between the argument registers and the call."""
        b = self.b
        moves: list[tuple[Place, Reg]] = []
        for parameter, values in zip(parameters, arguments, strict=True):
            if parameter.size < 0:
                moves += zip(parameter.places, self._pieces(parameter, values), strict=True)
                continue
            offset = 0
            for place in parameter.places:
                mem = Memory(0, parameter.align).part(offset, min(place.ty.bits // 8, parameter.size - offset))
                op = G.LOAD if 8 * mem.size == place.ty.bits else G.ZEXTLOAD
                moves.append((place, b.make(op, place.ty, [b.offset(values[0], offset)], mem)))
                offset += mem.size
            if not parameter.places:
                dest = self._outgoing_slot(parameter.size, parameter.offset, tail)
                align = min(parameter.align, self._stack_access(S8, parameter.offset).align)
                copy_memory(b, dest, values[0], parameter.size, align)
        for place, piece in moves:
            if place.reg is None:
                mem = self._stack_access(place.ty, place.offset)
                b.store(piece, self._outgoing_slot(mem.size, place.offset, tail), mem)
        return self._fill(moves)

    def _outgoing_slot(self, size: int, offset: int, tail: bool) -> Reg:
        if tail:
            return self._incoming_slot(size, offset)
        return self.b.frame_address(self.fn.new_stack_object("outgoing", size, 1, offset))

    def tail_call(self, callee: Reg | Symbol, signature: ir.Signature, arguments: list[list[Reg]], must: bool) -> bool:
        """Leaves the function through a call, if that can be done."""
        if not self.convention.can_tail_call(self.fn, callee):
            return False
        result, parameters, size = self._place(signature, True)
        if result is None and must and self.result_address is not None:
            arguments = [[self.result_address], *arguments]
        elif result is None or self.result_address is not None:
            return False
        copies = any([parameter.size >= 0 for parameter in parameters])
        if size > self.incoming_size or ((size or copies) and not must):
            return False
        for index, parameter in enumerate(parameters):
            if parameter.size >= 0:  # Through a temporary: its source may be where another argument goes.
                spare = self.b.frame_address(self.fn.new_stack_object("local", parameter.size, parameter.align))
                copy_memory(self.b, spare, arguments[index][0], parameter.size, parameter.align)
                arguments[index] = [spare]
        self.convention.tail_call(self.b, callee, self._send(parameters, arguments, True))
        return True

    def call(
        self, callee: Reg | Symbol, signature: ir.Signature, arguments: list[list[Reg]], pad: Block | None = None
    ) -> list[Reg]:
        """With a landing pad, the call ends its block and the results arrive in a new one."""
        b, fn = self.b, self.fn
        self.convention.check_call(callee)
        result, parameters, size = self._place(signature, True)
        slot: StackObject | None = None
        if result is None:
            slot = fn.new_stack_object("local", self.layout.size(signature.result), self.layout.align(signature.result))
            arguments = [[b.frame_address(slot)], *arguments]
        if size > fn.fact("outgoing"):
            fn.facts["outgoing"] = align_up(size, self.convention.stack_align)
        places = [] if result is None else result.places
        defs = [place.reg for place in places if place.reg is not None]
        inst = self.convention.call(b, callee, self._send(parameters, arguments, False), defs, signature)
        if pad is not None:
            inst.add_arg(pad)
            after = fn.new_block()
            b.jump(after)
            b.at_end(after)
        if result is not None:
            return self._values(result, [b.read(reg, place.ty) for reg, place in zip(defs, places, strict=True)])
        assert slot is not None
        return load_value(b, signature.result, b.frame_address(slot), Memory(0, slot.align))

    def library(self, name: str, result: types.Type, parameters: list[types.Type], arguments: list[Reg]) -> list[Reg]:
        signature = ir.Signature(result)
        for ty in parameters:
            signature.add(ty)
        return self.call(self.fn.symbol(name), signature, [[argument] for argument in arguments])
