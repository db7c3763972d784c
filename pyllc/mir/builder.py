"""Makes instructions. The layers below it, `inserter` and `simplifier`, share constants and fold what they can."""

from __future__ import annotations

from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr, Operand, Reg
from pyllc.mir.memory import Memory
from pyllc.mir.opcodes import Opcode
from pyllc.mir.operands import StackObject
from pyllc.mir.simplifier import Simplifier
from pyllc.mir.types import LLT, S1


class Builder(Simplifier):
    """A short form for each common operation. An integer in the place of a register stands for a constant."""

    def unary(self, op: Opcode, x: Reg) -> Reg:
        return self.make(op, x.ty, [x])

    def binary(self, op: Opcode, a: Reg, b: Reg | int) -> Reg:
        return self.make(op, a.ty, [a, self.operand(b, a.ty)])

    def add(self, a: Reg, b: Reg | int) -> Reg:
        return self.binary(G.ADD, a, b)

    def sub(self, a: Reg, b: Reg | int) -> Reg:
        return self.binary(G.SUB, a, b)

    def mul(self, a: Reg, b: Reg | int) -> Reg:
        return self.binary(G.MUL, a, b)

    def and_(self, a: Reg, b: Reg | int) -> Reg:
        return self.binary(G.AND, a, b)

    def or_(self, a: Reg, b: Reg | int) -> Reg:
        return self.binary(G.OR, a, b)

    def xor(self, a: Reg, b: Reg | int) -> Reg:
        return self.binary(G.XOR, a, b)

    def shl(self, a: Reg, b: Reg | int) -> Reg:
        return self.binary(G.SHL, a, b)

    def lshr(self, a: Reg, b: Reg | int) -> Reg:
        return self.binary(G.LSHR, a, b)

    def ashr(self, a: Reg, b: Reg | int) -> Reg:
        return self.binary(G.ASHR, a, b)

    def neg(self, x: Reg) -> Reg:
        return self.sub(self.const(x.ty, 0), x)

    def not_(self, x: Reg) -> Reg:
        return self.xor(x, -1)

    def sign_mask(self, x: Reg) -> Reg:
        """All ones where `x` is negative, and else zero."""
        return self.ashr(x, x.ty.lane_bits - 1)

    def sext_inreg(self, x: Reg, bits: int) -> Reg:
        return self.make(G.SEXT_INREG, x.ty, [x, bits])

    def flag_type(self, ty: LLT) -> LLT:
        """The type for the result of comparing two values of this type."""
        return ty.with_lane_bits(1) if ty.vector else S1

    def icmp(self, predicate: str, a: Reg, b: Reg | int) -> Reg:
        return self.make(G.ICMP, self.flag_type(a.ty), [predicate, a, self.operand(b, a.ty)])

    def fcmp(self, predicate: str, a: Reg, b: Reg) -> Reg:
        return self.make(G.FCMP, self.flag_type(a.ty), [predicate, a, b])

    def select(self, condition: Reg, a: Reg, b: Reg | int) -> Reg:
        return self.make(G.SELECT, a.ty, [condition, a, self.operand(b, a.ty)])

    def to_int(self, x: Reg) -> Reg:
        return self.make(G.PTRTOINT, x.ty.plain, [x]) if x.ty.is_pointer else x

    def resize(self, extend: Opcode, x: Reg, ty: LLT) -> Reg:
        """Extends or truncates the lanes. Either type may be a pointer."""
        if x.ty is ty:
            return x
        x = self.make(extend if ty.lane_bits > x.ty.lane_bits else G.TRUNC, ty.plain, [self.to_int(x)])
        return self.make(G.INTTOPTR, ty, [x]) if ty.is_pointer else x

    def zext(self, x: Reg, ty: LLT) -> Reg:
        return self.resize(G.ZEXT, x, ty)

    def sext(self, x: Reg, ty: LLT) -> Reg:
        return self.resize(G.SEXT, x, ty)

    def anyext(self, x: Reg, ty: LLT) -> Reg:
        return self.resize(G.ANYEXT, x, ty)

    def trunc(self, x: Reg, ty: LLT) -> Reg:
        """Like `anyext`, it goes either way; the name says which is expected."""
        return self.resize(G.ANYEXT, x, ty)

    def bitcast(self, x: Reg, ty: LLT) -> Reg:
        return x if x.ty is ty else self.zext(self.make(G.BITCAST, ty.plain, [self.to_int(x)]), ty)

    def join(self, ty: LLT, parts: list[Reg]) -> Reg:
        """Joins scalars into a scalar or a vector, or vectors into a vector; the lowest first."""
        if len(parts) == 1:
            return self.trunc(parts[0], ty)
        if not ty.vector:
            return self.make(G.MERGE_VALUES, ty, list(parts))
        return self.make(G.CONCAT_VECTORS if parts[0].ty.vector else G.BUILD_VECTOR, ty, list(parts))

    def unmerge(self, x: Reg, ty: LLT) -> list[Reg]:
        """A scalar's parts of this type, the lowest first."""
        count = x.ty.bits // ty.bits
        source = x.made_by(G.MERGE_VALUES)
        if count == 1:
            return [x]
        if source is not None and source.reg(0).ty is ty:
            return source.regs()
        if x.constant or x.undefined:
            return [self.const(ty, x.value >> (n * ty.bits)) if x.constant else self.undef(ty) for n in range(count)]
        parts = [self.fn.new_reg(ty) for _ in range(count)]
        self.emit(G.UNMERGE_VALUES, parts, [x])
        return [part.current() for part in parts]

    def lane(self, x: Reg, index: int) -> Reg:
        if not x.ty.vector:
            return x
        return self.make(G.EXTRACT_VECTOR_ELT, x.ty.element, [x, self.const(self.fn.word, index)])

    def lanes(self, x: Reg) -> list[Reg]:
        return [self.lane(x, index) for index in range(x.ty.lanes)]

    def subvector(self, x: Reg, start: int, count: int) -> Reg:
        return self.lane(x, start) if count == 1 else self.make(G.EXTRACT_SUBVECTOR, x.ty.with_lanes(count), [x, start])

    def shuffle(self, a: Reg, b: Reg, mask: list[int]) -> Reg:
        """Lanes of `a` and then `b`, by their numbers; -1 is an undefined lane."""
        ty = a.ty.with_lanes(len(mask))
        count = a.ty.lanes
        if a.ty.vector and ty.vector:
            return self.make(G.SHUFFLE_VECTOR, ty, [a, b, tuple(mask)])
        lanes = [self.undef(ty.element) if n < 0 else self.lane(a if n < count else b, n % count) for n in mask]
        return self.join(ty, lanes)

    def offset(self, address: Reg, offset: Reg | int) -> Reg:
        if not address.ty.is_pointer:
            return self.add(address, offset)
        return self.make(G.PTR_ADD, address.ty, [address, self.operand(offset, address.ty.plain)])

    def frame_address(self, slot: StackObject) -> Reg:
        return self.make(G.FRAME_INDEX, self.fn.pointer, [slot])

    def load(self, ty: LLT, address: Reg, mem: Memory) -> Reg:
        return self.make(G.LOAD, ty, [address], mem)

    def store(self, value: Reg, address: Reg, mem: Memory) -> None:
        self.emit(G.STORE, [], [value, address], mem)

    def copy(self, dest: Reg, source: Reg) -> None:
        self.emit(G.COPY, [dest], [source])

    def read(self, physical: Reg, ty: LLT) -> Reg:
        """A copy of a physical register."""
        reg = self.fn.new_reg(ty)
        self.copy(reg, physical)
        return reg

    # Control flow.

    def jump(self, target: Block) -> None:
        self.emit(G.BR, [], [target])

    def branch(self, condition: Reg, taken: Block, otherwise: Block) -> None:
        if taken is not otherwise:
            self.emit(G.BRCOND, [], [condition, taken])
        self.jump(otherwise)

    def phi(self, ty: LLT, incoming: list[Operand]) -> Instr:
        """A new phi. Its value is `dest.current()`; add the operands of back edges with `add_arg`."""
        return self.emit(G.PHI, [self.fn.new_reg(ty)], incoming)

    def split(self) -> Block:
        """Moves what follows the insertion point to a new block, to which `resume` returns."""
        tail = self.fn.split_block(self.block, self.before)
        self.before = None
        return tail

    def resume(self, tail: Block) -> None:
        self.block, self.before = tail, tail.first
