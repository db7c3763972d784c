"""A function as it stands between two passes. All the runs of it share what they have found out about its code."""

from __future__ import annotations

from pyllc.check.meaning.evaluate import Prepared
from pyllc.check.validate.addresses import CODE, READ_ONLY, Addresses
from pyllc.mir.code import Block, Instr, JumpTable, Operand
from pyllc.mir.function import Function
from pyllc.mir.numbers import join
from pyllc.mir.operands import PoolEntry, StackObject, Symbol
from pyllc.mir.types import ones


class Program:
    """It holds only until the function is changed."""

    def __init__(self, fn: Function, addresses: Addresses) -> None:
        self.fn = fn
        self.addresses = addresses
        self.prepared: dict[Instr, Prepared] = {}
        self.read_only: dict[int, int] = {}  # The bytes of its pool and its jump tables.
        self.following: dict[Block, Block] = {}  # What each block may fall into.
        if fn.stage.ordered:
            self.following = dict(zip(fn.blocks, fn.blocks[1:], strict=False))
        self.blocks_at: dict[int, Block] = {}
        for block in fn.blocks:
            self.blocks_at[self.address(block)] = block
            if block.address:
                self.blocks_at[self.address(Symbol(fn.name, block=block.address))] = block
        self._data_at: dict[PoolEntry | JumpTable, int] = {}
        for entry in fn.pool:
            self._place(entry, entry.size, entry.value if isinstance(entry.value, int) else self.address(entry.value))
        for table in fn.tables:
            entries = [self.address(block) for block in table.blocks]
            self._place(table, len(entries) * addresses.bits // 8, join(entries, addresses.bits))

    def _place(self, data: PoolEntry | JumpTable, size: int, value: int) -> None:
        start = self._data_at[data] = self.addresses.base + READ_ONLY + len(self.read_only)
        self.read_only.update(enumerate((value & ones(8 * size)).to_bytes(size, "little"), start))

    def address(self, operand: Operand) -> int:
        if isinstance(operand, Block):
            return self.addresses.base + CODE + 4 * operand.number
        if isinstance(operand, Symbol):
            return self.addresses.of_symbol(operand) & ones(self.addresses.bits)
        if isinstance(operand, StackObject):
            return self.addresses.of_slot(operand)
        assert isinstance(operand, PoolEntry | JumpTable)
        return self._data_at[operand]
