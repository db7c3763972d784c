"""The translator's map from IR values to registers, and the instructions that only compute a value."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.isel.aggregates import flatten
from pyllc.isel.softfloat import extend_bfloat, fit_in_float
from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Operand, Reg
from pyllc.mir.flags import CONTRACT, FLAG_NAMES, NNAN, NSZ
from pyllc.mir.opcodes import Opcode
from pyllc.mir.operands import StackObject, Symbol
from pyllc.mir.types import LLT, is_power_of_two, log2, low_level, signed
from pyllc.support.errors import unsupported

SIMPLE: Final = {
    name: G.BY_NAME[f"G_{name.upper()}"]
    for name in "add sub mul udiv sdiv urem srem shl lshr ashr and or xor trunc zext sext".split()
}
FLOATING: Final = {
    name: G.BY_NAME[f"G_{name.upper()}"]
    for name in "fadd fsub fmul fdiv fneg fptrunc fpext fptoui fptosi uitofp sitofp".split()
}
FLAGS: Final = {**FLAG_NAMES, "fast": NNAN | NSZ | CONTRACT}
FUSING: Final = (G.FMUL, G.FADD, G.FSUB)
ON_BITS: Final = (G.FNEG, G.FABS, G.FCOPYSIGN)


class Values:
    """An aggregate is the list of its scalars and vectors. Addresses are made anew in each block that needs them."""

    def __init__(self, b: Builder, target: Lowering) -> None:
        self.b = b
        self.fn = b.fn
        self.target = target
        self.layout = b.fn.module.layout
        self.locals = b.fn.locals
        self.slots: dict[str, StackObject] = {}
        self._contracts_all = b.machine.options.fp_contract == "fast"
        self._types: dict[types.Type, LLT] = {}
        self._addresses: dict[Symbol | StackObject, Reg] = {}
        self._addresses_block: Block | None = None

    def low(self, ty: types.Type) -> LLT:
        found = self._types.get(ty)
        if found is None:
            found = self._types[ty] = low_level(ty, self.layout)
        return found

    def leaf_types(self, ty: types.Type) -> list[LLT]:
        return [self.low(leaf) for leaf, _ in flatten(ty, self.layout)]

    def one(self, value: ir.Value) -> Reg:
        """The register for a value that is no aggregate."""
        if isinstance(value, ir.Bits):
            return self.b.bits(self.low(value.type), value.bits)
        return self.all(value)[0]

    def all(self, value: ir.Value) -> list[Reg]:
        """The registers for any value."""
        b = self.b
        if isinstance(value, ir.Local):
            found = self.locals.get(value.name)
            return found if found is not None else [self._address(self.slots[value.name], self.low(value.type))]
        if isinstance(value, ir.Bits):
            return [b.bits(ty, value.bits) for ty in self.leaf_types(value.type)]
        if isinstance(value, ir.Address):
            return [self._address(self.symbol(value), self.low(value.type))]
        if isinstance(value, ir.Undefined):
            return [b.undef(ty) for ty in self.leaf_types(value.type)]
        if isinstance(value, ir.Expression):
            return self.compute(value.instruction)
        if isinstance(value, ir.Data):
            return [b.const(self.low(value.type.element), byte) for byte in value.data]
        if not isinstance(value, ir.Aggregate):
            raise unsupported(f"an operand of type {value.type.text}")
        parts = [reg for item in value.items for reg in self.all(item)]
        return parts if value.type.aggregate else [b.join(self.low(value.type), [b.to_int(part) for part in parts])]

    def symbol(self, value: ir.Address) -> Symbol:
        return Symbol(value.name, 0, self.fn.module.globals[value.name], value.label)

    def forget_addresses(self) -> None:
        """The addresses made so far cannot be used if the builder goes back in its block."""
        self._addresses_block = None

    def _address(self, named: Symbol | StackObject, ty: LLT) -> Reg:
        b = self.b
        if b.block is not self._addresses_block:
            self._addresses, self._addresses_block = {}, b.block
        found = self._addresses.get(named)
        if found is None:
            if isinstance(named, StackObject):
                found = b.make(G.FRAME_INDEX, ty, [named])
            else:
                per_thread = named.target is not None and named.target.attributes.has("thread_local")
                found = self.target.address_of(b, named, ty)
                found = found or b.make(G.TLS_ADDRESS if per_thread else G.GLOBAL_VALUE, ty, [named])
            self._addresses[named] = found
        return found

    def flagged(self, op: Opcode, ty: LLT, args: list[Operand], i: ir.Instruction) -> Reg:
        """An operation with the flags of `i`, unless the builder has found an older value for it."""
        count = self.fn.reg_count
        reg = self.b.make(op, ty, args)
        inst = reg.inst
        if reg.number >= count and inst is not None and inst.op is op:
            for word in i.words:
                inst.flags |= FLAGS.get(word, 0)
            if self._contracts_all and op in FUSING:
                inst.flags |= CONTRACT
        return reg

    def floating(self, op: Opcode, i: ir.Instruction, words: list[Operand], operands: list[ir.Value]) -> Reg:
        """An operation on floats. No low-level type says bfloat, so that is computed as float."""
        args, ty = list(words), self.low(i.type)
        for operand in operands:
            promote = operand.type.element is types.BFLOAT and op not in ON_BITS
            args.append(extend_bfloat(self.b, self.one(operand)) if promote else self.one(operand))
        last = args[-1]
        assert isinstance(last, Reg)
        if i.type.element is not types.BFLOAT or op in ON_BITS:
            return last if op is G.FPEXT and last.ty is ty else self.flagged(op, ty, args, i)
        if op is G.SITOFP or op is G.UITOFP:
            last = self.b.make(op, ty.with_lane_bits(32), [fit_in_float(self.b, last, op is G.SITOFP)])
        elif op is not G.FPTRUNC:
            last = self.flagged(op, ty.with_lane_bits(32), args, i)
        return self.target.round_to_bfloat(self.b, last)

    def compute(self, i: ir.Instruction) -> list[Reg]:
        """An instruction or constant expression with no effect."""
        b, opcode, operands = self.b, i.opcode, i.operands
        op = SIMPLE.get(opcode)
        if op is not None:
            return [self.flagged(op, self.low(i.type), [self.one(operand) for operand in operands], i)]
        if opcode == "getelementptr":
            return [self._element_pointer(i)]
        if opcode == "icmp":
            return [b.make(G.ICMP, self.low(i.type), [i.words[-1], self.one(operands[0]), self.one(operands[1])])]
        if opcode == "select":
            condition = self.one(operands[0])
            pairs = zip(self.all(operands[1]), self.all(operands[2]), strict=True)
            return [self.flagged(G.SELECT, x.ty, [condition, x, y], i) for x, y in pairs]
        if opcode in FLOATING:
            return [self.floating(FLOATING[opcode], i, [], operands)]
        if opcode == "frem":
            return [self.floating(G.LIBM, i, ["fmod"], operands)]
        if opcode == "fcmp":
            if i.words[-1] in ("true", "false"):
                return [b.const(self.low(i.type), int(i.words[-1] == "true"))]
            return [self.floating(G.FCMP, i, [i.words[-1]], operands)]
        if opcode == "bitcast":
            return [b.bitcast(self.one(operands[0]), self.low(i.type))]
        if opcode in ("ptrtoint", "ptrtoaddr", "inttoptr", "addrspacecast"):
            return [b.zext(self.one(operands[0]), self.low(i.type))]
        if opcode == "freeze":
            return [self._frozen(x) for x in self.all(operands[0])]
        return self._member(i) if opcode.endswith("value") else [self._lanes(i)]

    def _frozen(self, x: Reg) -> Reg:
        """A compare has its operands frozen instead, so that it can still fold into a branch or a select."""
        b = self.b
        test = x.made_by(G.ICMP) or x.made_by(G.FCMP)
        if test is None:
            return b.unary(G.FREEZE, x)
        return b.make(test.op, x.ty, [test.word(0), b.unary(G.FREEZE, test.reg(1)), b.unary(G.FREEZE, test.reg(2))])

    def _member(self, i: ir.Instruction) -> list[Reg]:
        """`extractvalue` or `insertvalue`, which only pick among registers."""
        whole, ty, start = self.all(i.operands[0]), i.operands[0].type, 0
        inserts = i.opcode == "insertvalue"
        for index in i.operands[2 if inserts else 1 :]:
            assert isinstance(index, ir.Bits)
            if ty.kind == types.STRUCT:
                start += sum([len(flatten(field, self.layout)) for field in ty.fields[: index.bits]])
            else:
                start += index.bits * len(flatten(ty.element, self.layout))
            ty = ty.member(index.bits)
        end = start + len(flatten(ty, self.layout))
        return [*whole[:start], *self.all(i.operands[1]), *whole[end:]] if inserts else whole[start:end]

    def _lanes(self, i: ir.Instruction) -> Reg:
        """`extractelement`, `insertelement` or `shufflevector`. A vector of one lane is a scalar."""
        b = self.b
        ty = self.low(i.type)
        vector = self.one(i.operands[0])
        last = i.operands[-1]
        if i.opcode == "shufflevector":
            items = last.items if isinstance(last, ir.Aggregate) else [last] * last.type.count
            mask = [item.bits if isinstance(item, ir.Bits) else -1 for item in items]
            return b.shuffle(vector, self.one(i.operands[1]), mask)
        index = b.zext(self.one(last), self.fn.word)
        if i.opcode == "extractelement":
            return b.zext(b.make(G.EXTRACT_VECTOR_ELT, ty.plain, [vector, index]) if vector.ty.vector else vector, ty)
        lane = b.to_int(self.one(i.operands[1]))
        return b.make(G.INSERT_VECTOR_ELT, ty, [vector, lane, index]) if ty.vector else lane

    def _spread(self, x: Reg, ty: LLT) -> Reg:
        """A scalar operand of a vector `getelementptr`, in every lane."""
        return x if x.ty.lanes == ty.lanes else self.b.join(x.ty.with_lanes(ty.lanes), [self.b.to_int(x)] * ty.lanes)

    def _element_pointer(self, i: ir.Instruction) -> Reg:
        """`getelementptr`. The constant part is added last, where an addressing mode can take it."""
        b, ty = self.b, self.low(i.type)
        address = b.zext(self._spread(self.one(i.operands[0]), ty), ty)
        indexed, offset = i.subject, 0
        for position in range(1, len(i.operands)):
            index = i.operands[position]
            if position > 1 and indexed.kind == types.STRUCT:
                field = self.one(index).value
                offset += self.layout.offset(indexed, field)
                indexed = indexed.fields[field]
                continue
            if position > 1:
                indexed = indexed.element
            step = self.layout.size(indexed)
            if isinstance(index, ir.Bits):
                offset += step * signed(index.bits, index.type.element.bits)
                continue
            scaled = b.sext(self._spread(self.one(index), ty), ty.plain)
            if step != 1:
                scaled = b.shl(scaled, log2(step)) if is_power_of_two(step) else b.mul(scaled, step)
            address = b.offset(address, scaled)
        return b.offset(address, offset) if offset else address
