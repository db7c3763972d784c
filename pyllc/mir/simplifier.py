"""The builder's simplifications. They fold constants, drop identities, and cancel the artifacts of legalization.

None makes more than a constant or one instruction, so they are safe at every stage before selection.
"""

from __future__ import annotations

from pyllc.mir import generic as G
from pyllc.mir import predicates
from pyllc.mir.arithmetic import compare
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.fold import constant_bits, evaluate, pack
from pyllc.mir.inserter import UNDEFINED, Inserter
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT, ones, vector


def _is_shift(op: Opcode) -> bool:
    return op is G.SHL or op is G.LSHR or op is G.ASHR


def _is_extension(op: Opcode) -> bool:
    return op is G.ANYEXT or op is G.ZEXT or op is G.SEXT


def _keeps_bits(op: Opcode) -> bool:
    return op is G.BITCAST or op is G.PTRTOINT or op is G.INTTOPTR


def _is_undefined(arg: Operand) -> bool:
    return isinstance(arg, Reg) and arg.undefined


def _reads_undefined(op: Opcode, first: Operand, last: Operand) -> bool:
    """Whether an undefined operand must become zero: an expansion may read it twice, and it could differ each time.

    A cast, and the arm of a select, pass it on instead.
    """
    if op is G.SELECT:
        return _is_undefined(first)
    return op.second != 0 and (_is_undefined(first) or _is_undefined(last))


class Simplifier(Inserter):
    def simplify(self, op: Opcode, ty: LLT, args: list[Operand]) -> Reg | None:
        """A simpler value for this operation, if one is plain to see. It may move a constant to the right."""
        if not op.pure or not args:
            return None
        first, last = args[0], args[-1]
        if op.lanewise and _reads_undefined(op, first, last):
            return self._with_zeros(op, ty, args)
        if op is G.ICMP:
            return self._compare(ty, args)
        if not isinstance(first, Reg) or first.inst is None:
            return None
        source = first.inst
        if source.op is G.CONSTANT:
            bits = evaluate(op, ty, args)
            if bits is not None:
                return self.bits(ty, bits)
            if op.commutes and isinstance(last, Reg):
                args[0], args[1] = last, first
                return self._identity(op, ty, last, first)
        if len(args) == 1:
            return self._cast(op, ty, first, source)
        if isinstance(last, Reg):
            return self._with_register(op, ty, args, first, last)
        return self._with_number(op, ty, first, last) if isinstance(last, int) else None

    def _with_zeros(self, op: Opcode, ty: LLT, args: list[Operand]) -> Reg:
        """The operation with zeros for its undefined operands, which an expansion may read twice."""
        return self.make(op, ty, [self.const(a.ty, 0) if isinstance(a, Reg) and a.undefined else a for a in args])

    def _with_register(self, op: Opcode, ty: LLT, args: list[Operand], first: Reg, last: Reg) -> Reg | None:
        """For an operation whose first and last operands are both registers."""
        if op is G.SELECT:
            if_true = args[1]
            assert isinstance(if_true, Reg)
            if first.constant:
                return if_true if first.value else last
            return last if if_true is last else None
        if op is G.BUILD_VECTOR or op is G.CONCAT_VECTORS or op is G.MERGE_VALUES:
            parts = [arg for arg in args if isinstance(arg, Reg)]
            whole = self._constant_join(ty, parts)
            if whole is None and op is G.MERGE_VALUES and any([part.undefined for part in parts]):
                return self._with_zeros(op, ty, args)
            return whole
        if not last.constant:
            return None
        if op is G.EXTRACT_VECTOR_ELT:
            return self._known_lanes(first, last.value, ty, 1)
        if op is G.INSERT_VECTOR_ELT:
            return first if last.value >= ty.lanes else None
        return self._identity(op, ty, first, last) if len(args) == 2 else None

    def _with_number(self, op: Opcode, ty: LLT, x: Reg, number: int) -> Reg | None:
        if op is G.EXTRACT_SUBVECTOR:
            return self._known_lanes(x, number, ty, ty.lanes)
        return x if op is G.SEXT_INREG and number >= ty.lane_bits else None

    def _identity(self, op: Opcode, ty: LLT, x: Reg, k: Reg) -> Reg | None:
        """`x + 0`, `x * 1`, `x & 0` and their like."""
        if not k.constant:
            return None
        if k.value == 0:
            if _is_shift(op) or op is G.ADD or op is G.PTR_ADD or op is G.SUB or op is G.OR or op is G.XOR:
                return x
            return k if op is G.AND or op is G.MUL or op is G.UMULH or op is G.SMULH else None
        if _is_shift(op) and k.value >= ty.lane_bits:  # All the way, as `fold` has it.
            return self.make(op, ty, [x, self.const(ty, ty.lane_bits - 1)]) if op is G.ASHR else self.const(ty, 0)
        if k.value == ty.mask and (op is G.AND or op is G.OR):
            return x if op is G.AND else k
        return x if k.value == 1 and (op is G.MUL or op is G.UDIV) else None

    def _compare(self, ty: LLT, args: list[Operand]) -> Reg | None:
        predicate, a, b = args
        assert isinstance(predicate, str) and isinstance(a, Reg) and isinstance(b, Reg)
        if (a.constant and b.constant) or a is b:
            return self.boolean(ty, bool(compare(predicate, a.ty.lane_bits, a.value, b.value)))
        if b.constant and b.value == 0 and predicate in ("ult", "uge"):
            return self.boolean(ty, predicate == "uge")
        if b.constant and b.value == b.ty.mask and predicate in ("ugt", "ule"):
            return self.boolean(ty, predicate == "ule")
        if a.constant:
            args[:] = [predicates.swapped(predicate), b, a]
        return None

    def _cast(self, op: Opcode, ty: LLT, x: Reg, source: Instr) -> Reg | None:
        """For any operation of one operand, `x`, which `source` defines."""
        if _keeps_bits(op):
            return self._reinterpretation(ty, x, source)
        if _is_extension(op) or op is G.TRUNC:
            return self._resize(op, ty, x, source)
        return self.const(ty, 0) if op is G.FREEZE and source.op is G.UNDEF else None

    def _reinterpretation(self, ty: LLT, x: Reg, source: Instr) -> Reg | None:
        if x.ty is ty:
            return x
        if source.op is G.CONSTANT:
            return self.bits(ty, source.imm(0))
        if source.op is G.UNDEF:
            return self.undef(ty)
        return source.reg(0) if _keeps_bits(source.op) and source.reg(0).ty is ty else None

    def _resize(self, op: Opcode, ty: LLT, x: Reg, source: Instr) -> Reg | None:
        inner = source.op
        if x.ty is ty:
            return x
        if inner is G.UNDEF:
            return self.undef(ty) if op is G.TRUNC or op is G.ANYEXT else self.const(ty, 0)
        if inner is G.TRUNC:
            undoes = op is G.ANYEXT or op is G.TRUNC
        else:
            undoes = op is G.TRUNC and (_is_extension(inner) or inner is G.MERGE_VALUES)
        return source.reg(0) if undoes and source.reg(0).ty is ty else None

    def _known_lanes(self, whole: Reg, start: int, ty: LLT, count: int) -> Reg | None:
        """`count` lanes of a vector from `start`, where its definition shows them."""
        source, lane_bits = whole.inst, whole.ty.lane_bits
        if source is None:
            return None
        if source.op is G.UNDEF or start + count > whole.ty.lanes:
            return self.undef(ty)
        if whole.ty is ty:
            return whole
        if source.op is G.CONSTANT:
            return self.bits(ty, source.imm(0) >> (start * lane_bits) & ones(count * lane_bits))
        if source.op is G.BUILD_VECTOR and count == 1 and source.reg(start).ty is ty:
            return source.reg(start)
        if source.op is G.CONCAT_VECTORS and source.reg(0).ty is ty and start % count == 0:
            return source.reg(start // count)
        return None

    def _constant_join(self, ty: LLT, parts: list[Reg]) -> Reg | None:
        """One constant from constant parts. An undefined part repeats a defined one, which keeps a splat a splat."""
        values, filler = [], UNDEFINED
        for part in parts:
            bits = UNDEFINED if part.undefined else constant_bits(part)
            if bits is None:
                return None
            values.append(bits)
            filler = max(filler, bits)
        if filler == UNDEFINED:
            return self.undef(ty)
        shape = vector(len(parts), ty.bits // len(parts))
        return self.bits(ty, pack([filler if value == UNDEFINED else value for value in values], shape))
