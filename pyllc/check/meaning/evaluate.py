"""Runs one instruction: fetches its operands, applies its meaning, and cuts the results to size."""

from __future__ import annotations

from collections.abc import Callable

from pyllc.check.meaning.declared import compile_meaning, implicit, namespace_of
from pyllc.check.meaning.generic import MEANINGS, Meaning, bits_of
from pyllc.check.meaning.world import NoMeaning, World
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.flags import CONTRACT
from pyllc.mir.numbers import Number, choose, join
from pyllc.mir.opcodes import Opcode, OperandInfo
from pyllc.mir.operands import Symbol
from pyllc.mir.types import ones
from pyllc.rules.book import RuleBook

Read = Callable[[Reg], Number]  # Gives the value that a register holds, unsigned.


class Meanings:
    """Those of the generic opcodes, and of the instructions that a book declares."""

    def __init__(self, book: RuleBook) -> None:
        self.book = book
        self.registers = book.isa.registers
        self.namespace = namespace_of(book)
        self._known = dict(MEANINGS)

    def has(self, op: Opcode) -> bool:
        return op in self._known or bool(op.meaning)

    def of(self, op: Opcode) -> Meaning:
        """See `compile_meaning` for its arguments."""
        if op not in self._known:
            if not op.meaning:
                raise NoMeaning(op.name)
            self._known[op] = compile_meaning(op, self.book, self.namespace)
        return self._known[op]

    def run(self, world: World, inst: Instr, read: Read) -> list[tuple[Reg, Number]]:
        """Gives each register that the instruction writes, with its new value."""
        op, written = inst.op, inst.defs
        meaning = self.of(op)
        if op.generic:
            result = meaning(world, inst, *[operand_value(world, arg, read) for arg in inst.args])
            if inst.flags and (op is G.FADD or op is G.FSUB):
                result = self._perhaps_fused(world, inst, read, result)
            values = result if type(result) is list else [result]
        else:
            args = [_declared_value(world, arg, use, read) for arg, use in zip(inst.args, op.uses, strict=False)]
            if op.reads:
                args += [read(self.registers[name]) for name in implicit(op.reads, self.registers)]
            values = meaning(world, inst, *args)
            if op.writes:
                written = written[: len(op.defs)] + [self.registers[n] for n in implicit(op.writes, self.registers)]
        results = []
        for reg, value in zip(written, values, strict=False):
            bits = bits_of(reg)
            results.append((reg, world.anything(bits) if value is None else value & ones(bits)))
        return results

    def _perhaps_fused(self, world: World, inst: Instr, read: Read, result: Number) -> Number:
        """With `contract` on both, a sum and a product that it reads may be rounded only once."""
        ty = inst.ty
        signs = join([1 << (ty.lane_bits - 1)] * ty.lanes, ty.lane_bits)
        for position in (0, 1):
            product = inst.reg(position).made_by(G.FMUL)
            if product is None or not inst.flags & product.flags & CONTRACT:
                continue
            x, y, addend = read(product.reg(0)), read(product.reg(1)), read(inst.reg(1 - position))
            if inst.op is G.FSUB:
                x, addend = (x ^ signs, addend) if position else (x, addend ^ signs)
            fused = Instr(G.FMA, inst.defs, [*product.args, inst.args[1 - position]], inst.block)
            fused.flags = inst.flags
            result = choose(world.anything(1, 1), self.of(G.FMA)(world, fused, x, y, addend), result)
        return result


def operand_value(world: World, operand: Operand, read: Read) -> Number:
    if isinstance(operand, Reg):
        return 0 if operand.physical and operand.name == operand.regclass.zero else read(operand)
    if isinstance(operand, int | str | tuple):
        return operand
    return world.address(operand)


def _declared_value(world: World, operand: Operand, use: OperandInfo, read: Read) -> Number:
    """Until selection has copied it into its class, a register may have another size, or be an integer."""
    value = operand_value(world, operand, read)
    if use.cls is not None and use.cls.size:
        bits = 8 * use.cls.size
        if isinstance(operand, str):
            raise NoMeaning(f"the operand {operand}")
        if isinstance(operand, Reg):
            value = world.extended(value, bits_of(operand), bits)
        return value & ones(bits)
    if isinstance(operand, Symbol) and use.kind is not None:
        return use.kind.relocated(value)
    return value
