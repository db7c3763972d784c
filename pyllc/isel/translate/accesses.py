"""Translates the instructions that reserve and access memory."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.isel.aggregates import load_value, store_value
from pyllc.isel.translate.debug.addresses import keep_address
from pyllc.isel.translate.values import Values
from pyllc.mir import generic as G
from pyllc.mir.analysis.addresses import locate
from pyllc.mir.code import Operand, Reg
from pyllc.mir.memory import ORDERINGS, AliasTags, Memory
from pyllc.support.errors import unsupported


def _strongest(orderings: list[str]) -> str:
    """A cmpxchg has one ordering for success and one for failure. Its one access must give both."""
    if "seq_cst" in orderings:
        return "seq_cst"
    if "acq_rel" in orderings or ("acquire" in orderings and "release" in orderings):
        return "acq_rel"
    if "acquire" in orderings:
        return "acquire"
    return orderings[0] if orderings else ""


class Accesses:
    def __init__(self, values: Values) -> None:
        self.values = values
        self.b = values.b
        self.fn = values.fn
        self.target = values.target
        self.in_entry = True  # Whether the current instruction is in the IR's first block.
        self.keeps_alias_tags = True

    def _memory(self, i: ir.Instruction, address: Reg, ty: types.Type) -> Memory:
        mem = Memory(0 if ty.aggregate else self.values.low(ty).bytes, i.align, address.ty.space)
        locate(mem, address)
        if i.metadata is not None and self.keeps_alias_tags:
            tbaa, scopes, noalias = i.attached("tbaa"), i.attached("alias.scope"), i.attached("noalias")
            if tbaa or scopes or noalias:
                mem.tags = AliasTags(tbaa, scopes, noalias)
        if i.words:
            mem.volatile = "volatile" in i.words
            mem.ordering = _strongest([word for word in i.words if word in ORDERINGS])
        return mem

    def load(self, i: ir.Instruction) -> list[Reg] | None:
        address = self.values.one(i.operands[0])
        mem = self._memory(i, address, i.type)
        if i.type.aggregate:
            return load_value(self.b, i.type, address, mem)
        return [self.b.make(G.ATOMIC_LOAD if mem.ordering else G.LOAD, self.values.low(i.type), [address], mem)]

    def store(self, i: ir.Instruction) -> list[Reg] | None:
        ty, values, address = i.operands[0].type, self.values.all(i.operands[0]), self.values.one(i.operands[1])
        mem = self._memory(i, address, ty)
        if ty.aggregate:
            store_value(self.b, ty, values, address, mem)
        else:
            self.b.emit(G.ATOMIC_STORE if mem.ordering else G.STORE, [], [values[0], address], mem)
        return None

    def read_modify_write(self, i: ir.Instruction) -> list[Reg] | None:
        address, value = self.values.one(i.operands[0]), self.values.one(i.operands[1])
        operation = next(word for word in i.words if word != "volatile")
        if i.type.element is types.BFLOAT or (i.type.kind == types.VECTOR and operation != "xchg"):
            raise unsupported(f"atomicrmw on {i.type.text}")
        args: list[Operand] = [operation, address, self.b.bitcast(value, value.ty.plain)]
        old = self.b.make(G.ATOMICRMW, value.ty.plain, args, self._memory(i, address, i.type))
        return [self.b.bitcast(old, value.ty)]

    def compare_exchange(self, i: ir.Instruction) -> list[Reg] | None:
        b = self.b
        address, expected, new = [self.values.one(operand) for operand in i.operands]
        mem = self._memory(i, address, i.operands[1].type)
        old = b.make(G.ATOMIC_CMPXCHG, new.ty.plain, [address, b.to_int(expected), b.to_int(new)], mem)
        return [b.bitcast(old, new.ty), b.icmp("eq", old, b.to_int(expected))]

    def fence(self, i: ir.Instruction) -> list[Reg] | None:
        self.b.emit(G.FENCE, [], ["singlethread" if '"singlethread"' in i.words else i.words[-1]])
        return None

    def alloca(self, i: ir.Instruction) -> list[Reg] | None:
        """One of a fixed size in the entry block becomes a stack object, whose address `Values` makes when asked."""
        b, size = self.b, self.values.layout.size(i.subject)
        if "inalloca" in i.words or "swifterror" in i.words:
            raise unsupported(f"an alloca marked {i.words[0]}")
        count = b.zext(self.values.one(i.operands[0]), self.fn.word) if i.operands else b.const(self.fn.word, 1)
        if self.in_entry and count.constant:
            if i.align > self.target.convention.stack_align and not self.target.aligns_frames:  # It aligns itself.
                room = b.frame_address(self.fn.new_stack_object("local", size * count.value + i.align, 1))
                return [b.zext(b.and_(b.add(b.to_int(room), i.align - 1), -i.align), room.ty)]
            align = self.values.layout.placed_align(i.subject, i.align)
            self.values.slots[i.name] = self.fn.new_stack_object("local", max(1, size * count.value), align)
            return None
        self.fn.frame.dynamic = True
        address = b.make(G.DYN_STACKALLOC, self.values.low(i.type), [b.mul(count, size), i.align])
        keep_address(b, address)
        return [address]

    def va_arg(self, i: ir.Instruction) -> list[Reg] | None:
        address = self.target.convention.va_arg(self.b, self.values.one(i.operands[0]), i.type)
        align = min(self.values.layout.align(i.type), self.fn.word.bytes)
        return load_value(self.b, i.type, address, Memory(0, align))


ACCESS_HANDLERS: Final[dict[str, Callable[[Accesses, ir.Instruction], list[Reg] | None]]] = {
    "load": Accesses.load,
    "store": Accesses.store,
    "atomicrmw": Accesses.read_modify_write,
    "cmpxchg": Accesses.compare_exchange,
    "fence": Accesses.fence,
    "alloca": Accesses.alloca,
    "va_arg": Accesses.va_arg,
}
