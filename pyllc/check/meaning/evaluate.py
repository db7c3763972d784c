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
        return Prepared(self, world, inst).run(world, read)


class Prepared:
    """An instruction that is ready to be run many times, in worlds that have the same addresses as the one given."""

    def __init__(self, meanings: Meanings, world: World, inst: Instr) -> None:
        op, registers = inst.op, meanings.registers
        self.inst = inst
        self.meaning = meanings.of(op)
        self.may_fuse = op is G.FADD or op is G.FSUB
        self.args: list[Number] = []  # With None in the places of registers.
        self.sources: list[tuple[int, Reg]] = []  # The place of each register among `args`.
        self.resized: list[tuple[int, int, int]] = []  # The place, the size and the wanted size of those that differ.
        written = inst.defs
        if op.generic:
            for arg in inst.args:
                self._add_operand(world, arg, None)
        else:
            for arg, use in zip(inst.args, op.uses, strict=False):
                self._add_operand(world, arg, use)
            for name in implicit(op.reads, registers):
                self._add_operand(world, registers[name], None)
            written = written[: len(op.defs)] + [registers[name] for name in implicit(op.writes, registers)]
        self.results = [(reg, ones(bits_of(reg))) for reg in written]

    def _add_operand(self, world: World, operand: Operand, use: OperandInfo | None) -> None:
        """Until selection has copied it into its class, a register may have another size, or be an integer."""
        bits = 0 if use is None or use.cls is None else 8 * use.cls.size
        if isinstance(operand, Reg) and not reads_as_zero(operand):
            self.sources.append((len(self.args), operand))
            if bits and bits != bits_of(operand):
                self.resized.append((len(self.args), bits_of(operand), bits))
            self.args.append(None)
            return
        if bits and isinstance(operand, str):
            raise NoMeaning(f"the operand {operand}")
        value = operand_value(world, operand, lambda zero: 0)
        if bits:
            value &= ones(bits)
        elif isinstance(operand, Symbol) and use is not None and use.kind is not None:
            value = use.kind.relocated(value)
        self.args.append(value)

    def run(self, world: World, read: Read) -> list[tuple[Reg, Number]]:
        """Gives each register that the instruction writes, with its new value."""
        args = self.args.copy()
        for place, reg in self.sources:
            args[place] = read(reg)
        for place, have, want in self.resized:
            args[place] = world.extended(args[place], have, want) & ones(want)
        values = self.meaning(world, self.inst, *args)
        if not self.results:
            return []
        if self.may_fuse and self.inst.flags:
            values = self._perhaps_fused(world, read, values)
        if type(values) is not list:
            reg, mask = self.results[0]
            return [(reg, values & mask)]
        results = []
        for (reg, mask), value in zip(self.results, values, strict=False):
            results.append((reg, world.anything(bits_of(reg)) if value is None else value & mask))
        return results

    def _perhaps_fused(self, world: World, read: Read, result: Number) -> Number:
        """With `contract` on both, a sum and a product that it reads may be rounded only once."""
        inst, ty = self.inst, self.inst.ty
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
            result = choose(world.anything(1, 1), MEANINGS[G.FMA](world, fused, x, y, addend), result)
        return result


def reads_as_zero(reg: Reg) -> bool:
    return reg.physical and reg.name == reg.regclass.zero


def operand_value(world: World, operand: Operand, read: Read) -> Number:
    if isinstance(operand, Reg):
        return 0 if reads_as_zero(operand) else read(operand)
    if isinstance(operand, int | str | tuple):
        return operand
    return world.address(operand)
