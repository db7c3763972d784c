"""The builder that the legalizer's expansions use."""

from __future__ import annotations

from pyllc.isel.calls import Calls
from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.analysis.knownbits import possible_bits, sign_bits
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT, ones


class Expander(Builder):
    """An expansion may build anything, of any type: the legalizer sees to it that the result is legal.

    It gets an instruction to read, and gives the value for its first result; it replaces any others itself.
    """

    def __init__(self, fn: Function, target: Lowering) -> None:
        super().__init__(fn)
        self.lowering = target
        self.legality = target.legality
        self.plans = target.plans
        self.calls = Calls(self, target)

    def parts(self, x: Reg) -> list[Reg]:
        """The next smaller or wider values that carry one whose type no register holds."""
        return self.plans.parts(self, x)

    def widened(self, x: Reg, extend: Opcode, ty: LLT) -> Reg:
        """The value with wider lanes; the mask or shifts are left out where the bits are right already."""
        if self.plans.holds(x.ty) or self.plans.of(x.ty).part is not ty or x.made_by(G.CONSTANT) or x.undefined:
            return self.resize(extend, x, ty)
        return self.extend_in_register(self.parts(x)[0], extend, x.ty.lane_bits)

    def extend_in_register(self, x: Reg, extend: Opcode, bits: int) -> Reg:
        """Extends the low `bits` of a register, unless the upper bits are known to be right."""
        if extend is G.ZEXT and possible_bits(x, self.machine) >> bits:
            return self.and_(x, ones(bits))
        if extend is G.SEXT and sign_bits(x, self.machine) <= x.ty.lane_bits - bits:
            return self.sext_inreg(x, bits)
        return x

    def again(self, inst: Instr, ty: LLT, args: list[Operand]) -> Reg:
        """The same operation at another type or on other operands."""
        return self.make(inst.op, ty, args, inst.mem)

    def splat(self, ty: LLT, lane: Reg) -> Reg:
        return self.join(ty, [lane] * ty.lanes)

    def tree(self, op: Opcode, values: list[Reg]) -> Reg:
        """Combines values in pairs, and those results in pairs again."""
        while len(values) > 1:
            pairs = [self.binary(op, values[n], values[n + 1]) for n in range(0, len(values) - 1, 2)]
            values = pairs + values[2 * len(pairs) :]
        return values[0]
