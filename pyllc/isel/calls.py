"""Call lowering: moves arguments and results between values and the places that the convention gives them."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.layout import align_up
from pyllc.ir.vocabulary import ATTRIBUTES
from pyllc.isel.aggregates import copy_memory, flatten, load_value, store_value
from pyllc.isel.convention import Assignment, Convention, Parameter
from pyllc.isel.small_structs import SmallStruct, small_struct
from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.memory import Memory
from pyllc.mir.opcodes import Opcode
from pyllc.mir.operands import StackObject, Symbol
from pyllc.mir.types import LLT, S8, low_level
from pyllc.support.errors import unsupported

SRET: Final = ir.Attributes({"sret": ""})
PLAIN_CONVENTIONS: Final = ("ccc", "fastcc", "coldcc")


def _extension(attributes: ir.Attributes) -> Opcode:
    if attributes.has("signext"):
        return G.SEXT
    return G.ZEXT if attributes.has("zeroext") else G.ANYEXT


def _name(callee: Reg | Symbol) -> str:
    return callee.name if isinstance(callee, Symbol) else ""


class Calls:
    """Lowers one function's own parameters and result, and the calls that it makes."""

    def __init__(self, b: Builder, target: Lowering) -> None:
        self.b = b
        self.fn: Function = b.fn
        self.layout = b.fn.module.layout
        self.target = target
        self.plans = target.plans
        self.convention = target.convention
        self.result_address: Reg | None = None
        self._own_struct: tuple[SmallStruct, Reg] | None = None  # A result for registers, and the local that holds it.
        self.incoming_size = 0
        self._overwrites_arguments = False
        self.va_list: list[Reg] = []

    def _parameter(self, ty: types.Type, attributes: ir.Attributes, named: bool = True) -> Parameter:
        """Describes an argument or a result for the convention, which has yet to assign it."""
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

    def _convention_of(self, signature: ir.Signature) -> Convention:
        for word in signature.result_attributes.words:
            if not ATTRIBUTES.treatment(word) and not word.startswith('"') and word not in PLAIN_CONVENTIONS:
                variant = self.convention.variant(word, signature)
                if variant is None:
                    raise unsupported(f"the calling convention '{word}'")
                return variant
        return self.convention

    def _promoted(self, signature: ir.Signature, arguments: list[list[Reg]]) -> tuple[ir.Signature, list[list[Reg]]]:
        """A call's signature and arguments, with those in the place of `...` as they are passed."""
        if signature.fixed < 0:
            return signature, arguments
        passed = ir.Signature(signature.result)
        passed.result_attributes, passed.fixed = signature.result_attributes, signature.fixed
        passed.function_attributes = signature.function_attributes
        values = list(arguments)
        for index, ty in enumerate(signature.types):
            attributes = signature.attributes[index]
            if index >= signature.fixed and not ty.aggregate:
                ty, value = self.convention.promote(self.b, ty, attributes.has("signext"), values[index][0])
                values[index] = [value]
            passed.add(ty, attributes)
        return passed, values

    def _assign(self, signature: ir.Signature, calling: bool) -> tuple[Parameter | None, list[Parameter], int]:
        """The result, or None if it goes through memory; the parameters; and the bytes of stack that they take."""
        convention = self._convention_of(signature)
        result = self._parameter(signature.result, signature.result_attributes)
        fits = convention.place_result(self.fn, result, calling)
        parameters = [] if fits else [self._parameter(types.PTR, SRET)]
        for index, ty in enumerate(signature.types):
            named = signature.fixed < 0 or index < signature.fixed
            parameters.append(self._parameter(ty, signature.attributes[index], named))
        return result if fits else None, parameters, convention.place_arguments(self.fn, parameters, calling)

    def _pieces(self, parameter: Parameter, values: list[Reg]) -> list[Reg]:
        """The registers that carry a parameter's values, extended as its attributes ask."""
        extend = _extension(parameter.attributes)
        pieces: list[Reg] = []
        for value, (leaf, _) in zip(values, flatten(parameter.type, self.layout), strict=True):
            is_flag = leaf is types.I1 and extend is G.ANYEXT  # The other side may read it as a whole byte.
            carried = self.b.bitcast(value, self.convention.carrier(self.fn, leaf))
            pieces += self.plans.disassemble(self.b, carried, G.ZEXT if is_flag else extend)
        return pieces

    def _values(self, parameter: Parameter, pieces: list[Reg]) -> list[Reg]:
        """The reverse of `_pieces`."""
        values, at = [], 0
        for leaf, _ in flatten(parameter.type, self.layout):
            carrier = self.convention.carrier(self.fn, leaf)
            count = len(self.plans.leaf_types(carrier))
            value = self.plans.assemble(self.b, carrier, pieces[at : at + count])
            values.append(self.b.bitcast(value, low_level(leaf, self.layout)))
            at += count
        return values

    def _stack_access(self, ty: LLT, offset: int) -> Memory:
        """The access to a stack argument."""
        return Memory(0, self.convention.stack_align).part(offset, ty.bits // 8)

    def _incoming_slot(self, size: int, offset: int) -> Reg:
        align = self._stack_access(S8, offset).align
        return self.b.frame_address(self.fn.new_stack_object("fixed", size, align, offset))

    def enter(self, body: ir.Body) -> list[list[Reg]]:
        """The values of the function's own parameters."""
        b = self.b
        received = self.convention.receive(b)
        if received is not None:
            return received
        signature = self.fn.source.signature
        small = self._small_struct(self.fn.name, signature)
        if small is None:
            return self._receive(signature, body)
        values, local = self._receive(small.signature, body), small.new_local(b)
        self._own_struct = small, local
        values.insert(small.position, [local])
        return values

    def _small_struct(self, name: str, signature: ir.Signature) -> SmallStruct | None:
        """`name` is empty for an indirect call."""
        self.convention.check_signature(self.fn, name, signature)
        return small_struct(self.fn, signature, self.convention.largest_in_registers)

    def _receive(self, signature: ir.Signature, body: ir.Body) -> list[list[Reg]]:
        b = self.b
        result, parameters, self.incoming_size = self._assign(signature, False)
        self._overwrites_arguments = self.incoming_size > 0 and body.has_musttail
        arrived: dict[Assignment, Reg] = {}  # All registers are read first, before anything can overwrite one.
        for parameter in parameters:
            for assignment in parameter.assignments:
                if assignment.reg is not None:
                    arrived[assignment] = b.read(assignment.reg, assignment.ty)
        if body.starts_va_list:
            self.va_list = self.convention.save_variadics(b, parameters, self.incoming_size)
        values = []
        for parameter in parameters:
            pieces = [arrived.get(each) or self._load_incoming(each) for each in parameter.assignments]
            if parameter.byval:
                values.append([self._receive_copy(parameter, pieces)])
            else:
                values.append(self._values(parameter, self._with_promise(parameter, pieces)))
        if result is None:
            self.result_address = values.pop(0)[0]
        return values

    def _with_promise(self, parameter: Parameter, pieces: list[Reg]) -> list[Reg]:
        """Records that the caller has extended a narrow argument, where the convention says so."""
        extend, bits = _extension(parameter.attributes), parameter.type.bits
        if extend is G.ANYEXT or not self.convention.extends_arguments or not 0 < bits < pieces[0].ty.bits:
            return pieces
        if not self.plans.holds(pieces[0].ty):  # It was packed on the stack.
            return pieces
        return [self.b.make(G.ASSERT_SEXT if extend is G.SEXT else G.ASSERT_ZEXT, pieces[0].ty, [pieces[0], bits])]

    def _load_incoming(self, assignment: Assignment) -> Reg:
        address = self._incoming_slot(assignment.ty.bits // 8, assignment.offset)
        mem = self._stack_access(assignment.ty, assignment.offset)
        mem.invariant = not self._overwrites_arguments
        return self.b.load(assignment.ty, address, mem)

    def _receive_copy(self, parameter: Parameter, words: list[Reg]) -> Reg:
        """The address of a `byval` parameter. One that came in registers is put together on the stack."""
        if not words:
            return self._incoming_slot(parameter.size, parameter.offset)
        step = words[0].ty.bits // 8
        slot = self.fn.new_stack_object("local", step * len(words), max(step, parameter.align))
        address = self.b.frame_address(slot)
        for index, word in enumerate(words):
            self.b.store(word, self.b.offset(address, index * step), Memory(step, step))
        return address

    def leave(self, values: list[Reg]) -> None:
        """Returns these values from the function."""
        signature, uses = self.fn.source.signature, []
        if self._own_struct is not None:
            small, local = self._own_struct
            signature, values = small.signature, small.load(self.b, local)
        if self.result_address is not None:
            store_value(
                self.b, signature.result, values, self.result_address, Memory(0, self.layout.align(signature.result))
            )
        elif values:
            result = self._parameter(signature.result, signature.result_attributes)
            self.convention.place_result(self.fn, result, False)
            uses = self._fill(list(zip(result.assignments, self._pieces(result, values), strict=True)))
        self.convention.ret(self.b, uses)

    def _fill(self, moves: list[tuple[Assignment, Reg]]) -> list[Reg]:
        """Copies the pieces that travel in registers, and gives those registers."""
        uses = []
        for assignment, piece in moves:
            if assignment.reg is not None:
                self.b.copy(assignment.reg, piece)
                uses.append(assignment.reg)
        return uses

    def _send(self, parameters: list[Parameter], arguments: list[list[Reg]], tail: bool) -> list[Reg]:
        """Stack arguments go first, so that nothing stands between the argument registers and the call."""
        b = self.b
        moves: list[tuple[Assignment, Reg]] = []
        for parameter, values in zip(parameters, arguments, strict=True):
            if not parameter.byval:
                moves += zip(parameter.assignments, self._pieces(parameter, values), strict=True)
                continue
            offset = 0
            for assignment in parameter.assignments:
                mem = Memory(0, parameter.align).part(offset, min(assignment.ty.bits // 8, parameter.size - offset))
                op = G.LOAD if 8 * mem.size == assignment.ty.bits else G.ZEXTLOAD
                moves.append((assignment, b.make(op, assignment.ty, [b.offset(values[0], offset)], mem)))
                offset += mem.size
            if not parameter.assignments:
                dest = self._outgoing_slot(parameter.size, parameter.offset, tail)
                align = min(parameter.align, self._stack_access(S8, parameter.offset).align)
                copy_memory(b, dest, values[0], parameter.size, align)
        for assignment, piece in moves:
            if assignment.reg is None:
                mem = self._stack_access(assignment.ty, assignment.offset)
                b.store(piece, self._outgoing_slot(mem.size, assignment.offset, tail), mem)
        return self._fill(moves)

    def _outgoing_slot(self, size: int, offset: int, tail: bool) -> Reg:
        if tail:
            return self._incoming_slot(size, offset)
        return self.b.frame_address(self.fn.new_stack_object("outgoing", size, 1, offset))

    def tail_call(self, callee: Reg | Symbol, signature: ir.Signature, arguments: list[list[Reg]], must: bool) -> bool:
        """Leaves the function through a call, if that can be done."""
        convention = self._convention_of(signature)
        if not convention.can_tail_call(self.fn, callee):
            return False
        small = self._small_struct(_name(callee), signature)
        if small is not None or self._own_struct is not None:
            # Any other argument may point into the local, so only a call that must is passed the result to make.
            if not must or small is None or self._own_struct is None:
                return False
            if arguments[small.position][0] is not self._own_struct[1]:
                return False
            signature, arguments = small.signature, small.other_arguments(arguments)
        signature, arguments = self._promoted(signature, arguments)
        result, parameters, size = self._assign(signature, True)
        if result is None and must and self.result_address is not None:
            arguments = [[self.result_address], *arguments]
        elif result is None or self.result_address is not None:
            return False
        copies = any([parameter.byval for parameter in parameters])
        if size > self.incoming_size or ((size or copies) and not must):
            return False
        for index, parameter in enumerate(parameters):
            if parameter.byval:  # Through a temporary: its source may be where another argument goes.
                spare = self.b.frame_address(self.fn.new_stack_object("local", parameter.size, parameter.align))
                copy_memory(self.b, spare, arguments[index][0], parameter.size, parameter.align)
                arguments[index] = [spare]
        convention.tail_call(self.b, callee, self._send(parameters, arguments, True))
        self._note_callee(self.b.block.last, callee)
        return True

    def _note_callee(self, call: Instr | None, callee: Reg | Symbol) -> None:
        if call is not None and self.fn.machine.options.report:
            self.fn.callees[call] = callee if isinstance(callee, Symbol) else None

    def call(
        self, callee: Reg | Symbol, signature: ir.Signature, arguments: list[list[Reg]], pad: Block | None = None
    ) -> list[Reg]:
        """Makes a call, and gives its result's values. With a landing pad, they arrive in a new block."""
        small = self._small_struct(_name(callee), signature)
        if small is None:
            return self._call(callee, signature, arguments, pad)
        words = self._call(callee, small.signature, small.other_arguments(arguments), pad)
        small.store(self.b, words, arguments[small.position][0])
        return []

    def _call(
        self, callee: Reg | Symbol, signature: ir.Signature, arguments: list[list[Reg]], pad: Block | None
    ) -> list[Reg]:
        b, fn = self.b, self.fn
        convention = self._convention_of(signature)
        convention.check_call(callee)
        signature, arguments = self._promoted(signature, arguments)
        result, parameters, size = self._assign(signature, True)
        slot: StackObject | None = None
        if result is None:
            slot = fn.new_stack_object("local", self.layout.size(signature.result), self.layout.align(signature.result))
            arguments = [[b.frame_address(slot)], *arguments]
        if size > fn.frame.outgoing_size:
            fn.frame.outgoing_size = align_up(size, self.convention.stack_align)
        assignments = [] if result is None else result.assignments
        defs = [assignment.reg for assignment in assignments if assignment.reg is not None]
        inst = convention.call(b, callee, self._send(parameters, arguments, False), defs, signature)
        self._note_callee(inst, callee)
        if pad is not None:
            convention.let_unwind(inst)
            inst.add_arg(pad)
            after = fn.new_block()
            b.jump(after)
            b.at_end(after)
        if result is not None:
            return self._values(
                result, [b.read(reg, assignment.ty) for reg, assignment in zip(defs, assignments, strict=True)]
            )
        assert slot is not None
        return load_value(b, signature.result, b.frame_address(slot), Memory(0, slot.align))

    def library(self, name: str, result: types.Type, parameters: list[types.Type], arguments: list[Reg]) -> list[Reg]:
        """Calls a function of libgcc or of the C library."""
        signature = ir.Signature(result)
        for ty in parameters:
            signature.add(ty)
        callee = self.fn.symbol(self.target.library_name(name, result))
        return self.call(callee, signature, [[argument] for argument in arguments])
