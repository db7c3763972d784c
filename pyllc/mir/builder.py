"""Makes instructions. It shares constants, folds operations on them, and cancels the artifacts of legalization."""

from __future__ import annotations

from pyllc.mir import generic as G
from pyllc.mir import predicates
from pyllc.mir.code import Block, Instr, Memory, Reg, StackObject
from pyllc.mir.fold import constant_bits, evaluate, pack
from pyllc.mir.function import BANKED, Function
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT, S1, ones, signed, vector


def note_constant(inst: Instr) -> None:
    """Tells a G_CONSTANT's register its value, if all lanes have the same."""
    reg, bits = inst.dest, inst.imm(0)
    ty = reg.ty
    reg.value = bits & ty.mask
    reg.constant = not ty.vector or bits >> ty.lane_bits == bits & ones(ty.bits - ty.lane_bits)


def _reads_undefined(op: Opcode, first: object, last: object) -> bool:
    """An expansion may read an operand twice, and an undefined one could differ each time: it becomes zero."""
    if op.second == 0 and op is not G.SELECT:
        return False
    return (isinstance(first, Reg) and first.undefined) or (
        op is not G.SELECT and isinstance(last, Reg) and last.undefined
    )


class Builder:
    """New instructions go into `block`, ahead of `before` or at its end. An integer operand stands for a constant."""

    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.machine = fn.machine
        self.block = fn.entry
        self.before: Instr | None = None
        self.place = ""
        self.origin = ""
        self.flags = 0

    def at(self, inst: Instr) -> None:
        self.block, self.before, self.place = inst.block, inst, inst.place

    def at_end(self, block: Block) -> None:
        self.block, self.before = block, None

    def insert(self, inst: Instr) -> None:
        """Every new instruction but a constant comes through here."""
        inst.place, inst.origin = self.place, self.origin
        self.block.insert(inst, self.before)

    def emit(self, op: Opcode, defs: list[Reg], args: list[object], mem: Memory | None = None) -> Instr:
        inst = Instr(op, defs, args, self.block)
        inst.mem, inst.flags = mem, self.flags
        self.insert(inst)
        return inst

    def make(self, op: Opcode, ty: LLT, args: list[object], mem: Memory | None = None) -> Reg:
        """An instruction with one result, unless its result is already at hand."""
        found = self.simplify(op, ty, args)
        if found is not None:
            return found
        reg = self.fn.new_reg(ty)
        self.emit(op, [reg], args, mem)
        return reg.current()

    def target(self, name: str, args: list[object], mem: Memory | None = None) -> Reg:
        """A target instruction with new registers for its results; gives the first."""
        op = self.machine.isa[name]
        defs = [self.fn.new_in_class(role.cls) for role in op.defs if role.cls is not None]
        return self.emit(op, defs, args, mem).dest

    # Constants live at the top of the entry block until selection.

    def bits(self, ty: LLT, bits: int) -> Reg:
        """The constant with these bits; -1 is the undefined value."""
        fn = self.fn
        known = fn.constants.get(ty)
        if known is None:
            known = fn.constants[ty] = {}
        reg = known.get(bits)
        if reg is not None and reg.inst is not None and reg.inst.live and fn.stage < BANKED:
            return reg
        reg = known[bits] = fn.new_reg(ty)
        entry = fn.blocks[0]
        if bits < 0:
            entry.insert(Instr(G.UNDEF, [reg], [], entry), entry.first)
        else:
            note_constant(entry.insert(Instr(G.CONSTANT, [reg], [bits], entry), entry.first))
        return reg

    def const(self, ty: LLT, value: int) -> Reg:
        """With this value in every lane."""
        return self.bits(ty, pack([value] * ty.lanes, ty) if ty.vector else value & ty.mask)

    def undef(self, ty: LLT) -> Reg:
        return self.bits(ty, -1)

    def boolean(self, ty: LLT, truth: bool) -> Reg:
        return self.const(ty, 0 if not truth else -1 if ty.vector else self.machine.true_value)

    def operand(self, value: Reg | int, ty: LLT) -> Reg:
        return value if isinstance(value, Reg) else self.const(ty, value)

    # Simplification.

    def simplify(self, op: Opcode, ty: LLT, args: list[object]) -> Reg | None:
        """A simpler value for this operation, if one is plain to see. It may move a constant to the right."""
        if not op.pure or not args:
            return None
        first, last = args[0], args[-1]
        if op.lanewise and _reads_undefined(op, first, last):
            return self.make(op, ty, [self.const(a.ty, 0) if isinstance(a, Reg) and a.undefined else a for a in args])
        if op is G.ICMP:
            return self._simplify_compare(ty, args)
        if not isinstance(first, Reg) or first.inst is None:
            return None
        source = first.inst
        if source.op is G.CONSTANT:
            bits = evaluate(op, ty, args)
            if bits is not None:
                return self.bits(ty, bits)
            if op.commutes:
                args[0], args[1] = last, first
                return self._identity(op, ty, last, first) if isinstance(last, Reg) else None
        if len(args) == 1:
            return self._simplify_cast(op, ty, first, source)
        if op is G.SELECT:
            chosen = (
                args[1] if args[1] is last or (first.constant and first.value) else last if first.constant else None
            )
            return chosen if isinstance(chosen, Reg) else None
        if op is G.SEXT_INREG and isinstance(last, int):
            return (
                self.const(ty, signed(first.value, last)) if first.constant else first if last >= ty.lane_bits else None
            )
        if op is G.EXTRACT_VECTOR_ELT and isinstance(last, Reg) and last.constant:
            return self._known_lanes(first, last.value, ty, 1)
        if op is G.INSERT_VECTOR_ELT and isinstance(last, Reg) and last.constant:
            return first if last.value >= ty.lanes else None
        if op is G.EXTRACT_SUBVECTOR and isinstance(last, int):
            return self._known_lanes(first, last, ty, ty.lanes)
        if op is G.BUILD_VECTOR or op is G.CONCAT_VECTORS or op is G.MERGE_VALUES:
            return self._constant_join(op, ty, [arg for arg in args if isinstance(arg, Reg)])
        return self._identity(op, ty, first, last) if len(args) == 2 and isinstance(last, Reg) else None

    def _identity(self, op: Opcode, ty: LLT, x: Reg, k: Reg) -> Reg | None:
        if not k.constant:
            return None
        shift = op is G.SHL or op is G.LSHR or op is G.ASHR
        if k.value == 0:
            if shift or op is G.ADD or op is G.PTR_ADD or op is G.SUB or op is G.OR or op is G.XOR:
                return x
            return k if op is G.AND or op is G.MUL or op is G.UMULH or op is G.SMULH else None
        if shift and k.value >= ty.lane_bits:  # All the way, as `fold` has it.
            return self.sign_mask(x) if op is G.ASHR else self.const(ty, 0)
        if k.value == ty.mask and (op is G.AND or op is G.OR):
            return x if op is G.AND else k
        return x if k.value == 1 and (op is G.MUL or op is G.UDIV) else None

    def _simplify_compare(self, ty: LLT, args: list[object]) -> Reg | None:
        predicate, a, b = args
        assert isinstance(predicate, str) and isinstance(a, Reg) and isinstance(b, Reg)
        if (a.constant and b.constant) or a is b:
            return self.boolean(ty, predicates.holds(predicate, a.value, b.value, a.ty.lane_bits))
        if b.constant and predicate[0] == "u" and b.value == (0 if predicate in ("ult", "uge") else b.ty.mask):
            return self.boolean(ty, predicate[2] == "e")
        if a.constant:
            args[:] = [predicates.swapped(predicate), b, a]
        return None

    def _simplify_cast(self, op: Opcode, ty: LLT, x: Reg, source: Instr) -> Reg | None:
        inner = source.op
        extends = op is G.ANYEXT or op is G.ZEXT or op is G.SEXT
        if op is G.BITCAST or op is G.PTRTOINT or op is G.INTTOPTR:
            if x.ty is ty:
                return x
            if inner is G.CONSTANT or inner is G.UNDEF:
                return self.bits(ty, source.imm(0) if inner is G.CONSTANT else -1)
            undone = inner is G.BITCAST or inner is G.PTRTOINT or inner is G.INTTOPTR
            return source.reg(0) if undone and source.reg(0).ty is ty else None
        if not extends and op is not G.TRUNC:
            return self.const(ty, 0) if inner is G.UNDEF and op is G.FREEZE else None
        if x.ty is ty:
            return x
        if inner is G.UNDEF:
            return self.undef(ty) if op is G.TRUNC or op is G.ANYEXT else self.const(ty, 0)
        if inner is G.TRUNC and (op is G.ANYEXT or op is G.TRUNC) and source.reg(0).ty is ty:
            return source.reg(0)
        if op is G.TRUNC and (inner is G.ANYEXT or inner is G.ZEXT or inner is G.SEXT or inner is G.MERGE_VALUES):
            return source.reg(0) if source.reg(0).ty is ty else None
        return None

    def _known_lanes(self, whole: Reg, start: int, ty: LLT, count: int) -> Reg | None:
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

    def _constant_join(self, op: Opcode, ty: LLT, parts: list[Reg]) -> Reg | None:
        """Undefined parts repeat a defined one, which keeps a splat a splat."""
        values, filler = [], -1
        for part in parts:
            bits = -1 if part.undefined else constant_bits(part)
            if bits is None:
                return None
            values.append(bits)
            filler = max(filler, bits)
        if filler < 0:
            return self.undef(ty)
        shape = vector(len(parts), ty.bits // len(parts))
        return self.bits(ty, pack([filler if value < 0 else value for value in values], shape))

    # Short forms.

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
        return x if x.ty.space < 0 else self.make(G.PTRTOINT, x.ty.plain, [x])

    def resize(self, extend: Opcode, x: Reg, ty: LLT) -> Reg:
        """Extends or truncates the lanes. Either type may be a pointer."""
        if x.ty is ty:
            return x
        x = self.make(extend if ty.lane_bits > x.ty.lane_bits else G.TRUNC, ty.plain, [self.to_int(x)])
        return x if ty.space < 0 else self.make(G.INTTOPTR, ty, [x])

    def zext(self, x: Reg, ty: LLT) -> Reg:
        return self.resize(G.ZEXT, x, ty)

    def sext(self, x: Reg, ty: LLT) -> Reg:
        return self.resize(G.SEXT, x, ty)

    def anyext(self, x: Reg, ty: LLT) -> Reg:
        return self.resize(G.ANYEXT, x, ty)

    def trunc(self, x: Reg, ty: LLT) -> Reg:
        return self.resize(G.ANYEXT, x, ty)

    def bitcast(self, x: Reg, ty: LLT) -> Reg:
        return x if x.ty is ty else self.zext(self.make(G.BITCAST, ty.plain, [self.to_int(x)]), ty)

    def join(self, ty: LLT, parts: list[Reg]) -> Reg:
        """Scalars into a scalar or a vector, or vectors into a vector; the lowest first."""
        if len(parts) == 1:
            return self.trunc(parts[0], ty)
        op = G.MERGE_VALUES if not ty.vector else G.CONCAT_VECTORS if parts[0].ty.vector else G.BUILD_VECTOR
        return self.make(op, ty, list(parts))

    def unmerge(self, x: Reg, ty: LLT) -> list[Reg]:
        """A scalar's parts of this type, the lowest first."""
        count, source = x.ty.bits // ty.bits, x.made_by(G.MERGE_VALUES)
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
        """-1 in the mask is an undefined lane."""
        ty, count = a.ty.with_lanes(len(mask)), a.ty.lanes
        if a.ty.vector and ty.vector:
            return self.make(G.SHUFFLE_VECTOR, ty, [a, b, tuple(mask)])
        lanes = [self.undef(ty.element) if n < 0 else self.lane(a if n < count else b, n % count) for n in mask]
        return self.join(ty, lanes)

    def offset(self, address: Reg, offset: Reg | int) -> Reg:
        if address.ty.space < 0:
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

    def phi(self, ty: LLT, incoming: list[object]) -> Instr:
        """Its value is `dest.current()`; add the operands of back edges with `add_arg`."""
        return self.emit(G.PHI, [self.fn.new_reg(ty)], incoming)

    def split(self) -> Block:
        """Moves what follows the insertion point to a new block, to which `resume` returns."""
        tail = self.fn.split_block(self.block, self.before)
        self.before = None
        return tail

    def resume(self, tail: Block) -> None:
        self.block, self.before = tail, tail.first
