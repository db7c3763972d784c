"""Where things lie while a function is interpreted. An address is the same in every run, before the frame and after."""

from __future__ import annotations

from typing import Final

from pyllc.ir.layout import align_up
from pyllc.ir.module import Global
from pyllc.mir.function import Function
from pyllc.mir.operands import StackObject, Symbol

# The start of each zone. All from `CODE` up to the stack pointer is the function's own.
GLOBALS: Final = 0x1000_0000
HEAP: Final = 0x5000_0000
CODE: Final = 0x6000_0000
READ_ONLY: Final = 0x6100_0000
OUTGOING: Final = 0x6200_0000
UNPLACED: Final = 0x6300_0000  # For stack objects that the finished function no longer has.
FRAME: Final = 0x7000_0000
HIGH_BITS: Final = 0x5500_0000_0000  # Where pointers have them, so that one which is cut to 32 bits shows.

GAP: Final = 0x1230  # Between neighbours. It is no multiple of a page, so the low bits of addresses differ.
ARGUMENT_BYTES: Final = 0x10000
STACK_ALIGNMENT: Final = 16


class Addresses:
    """`finished` is the function after all its passes: it says where frame layout will put each stack object."""

    def __init__(self, finished: Function) -> None:
        self.layout = finished.module.layout
        self.bits = finished.pointer.bits
        self.base = HIGH_BITS if self.bits > 32 else 0
        self.stack_pointer = self.base + FRAME + align_up(finished.frame.depth, STACK_ALIGNMENT)  # On entry.
        self.private = range(self.base + CODE, self.stack_pointer)
        self.stack = range(self.base + CODE, self.stack_pointer + ARGUMENT_BYTES)
        self.outgoing = self.base + OUTGOING  # Until the frame is built.
        objects = self.stack_pointer - finished.frame.depth
        self._slots = {slot.number: objects + slot.offset for slot in finished.frame.placed}
        self._symbols: dict[tuple[str, str], int] = {}
        self.symbols_at: dict[int, Symbol] = {}
        self._ends = {GLOBALS: self.base + GLOBALS, UNPLACED: self.base + UNPLACED}

    def _allot(self, zone: int, size: int, align: int) -> int:
        address = align_up(self._ends[zone] + GAP, align)
        self._ends[zone] = address + size
        return address

    def of_slot(self, slot: StackObject) -> int:
        if slot.kind == "fixed":
            return self.stack_pointer + slot.offset
        if slot.kind == "outgoing":
            return self.outgoing + slot.offset
        if slot.number not in self._slots:
            self._slots[slot.number] = self._allot(UNPLACED, slot.size, slot.align)
        return self._slots[slot.number]

    def of_symbol(self, symbol: Symbol) -> int:
        key = symbol.name, symbol.block
        if key not in self._symbols:
            target = symbol.target
            size, align = (0, 1) if target is None else (self._size(target), target.align)
            address = self._symbols[key] = self._allot(GLOBALS, size, max(align, STACK_ALIGNMENT))
            self.symbols_at[address] = symbol.plus(-symbol.offset)
        return self._symbols[key] + symbol.offset

    def _size(self, variable: Global) -> int:
        """One that is defined elsewhere may be larger than it is declared."""
        if variable.kind not in ("global", "constant"):
            return 0
        return self.layout.size(variable.type) if variable.defined else ARGUMENT_BYTES

    def extent(self, variable: StackObject | Global) -> range:
        if isinstance(variable, StackObject):
            return range(self.of_slot(variable), self.of_slot(variable) + variable.size)
        start = self.of_symbol(Symbol(variable.name, 0, variable))
        return range(start, start + self._size(variable))

    def describe(self, address: int) -> str:
        """With the name of the variable that it lies in, if there is one."""
        for start, symbol in self.symbols_at.items():
            if address == start or (symbol.target is not None and address in self.extent(symbol.target)):
                return f"@{symbol.name}{address - start:+}".removesuffix("+0")
        return f"{address:#x}"
