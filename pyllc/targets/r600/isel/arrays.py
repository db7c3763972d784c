"""Reads and writes the words of private arrays. An array lives in registers, so an address becomes an index."""

from __future__ import annotations

from typing import Final

from pyllc.isel.legalize.expander import Expander
from pyllc.mir import generic as G
from pyllc.mir.code import Operand, Reg
from pyllc.mir.memory import Memory
from pyllc.mir.types import log2, signed
from pyllc.targets.r600.memories import ARRAYS, LONGEST_ARRAY, STRIPES
from pyllc.targets.r600.registers import REGISTER_FILE_BYTES

WORD_SHIFT: Final = 2  # From an index to an address.
SCALE_BITS: Final = 11  # Private memory is smaller than 2 to this power, so no useful index is scaled by more.


class Element:
    """An array element that an address may name: it does if `condition` holds, or if there is none."""

    def __init__(self, array: int, index: Reg, condition: Reg | None = None) -> None:
        self.array = array  # The number of a stack object.
        self.index = index
        self.condition = condition

    def operands(self) -> list[Operand]:
        """As ARRAY_READ and ARRAY_WRITE name it. `r600-fold-operands` fills in the offset."""
        return [self.index, self.array, 0]


def _without_constant(x: Reg) -> tuple[Reg, int]:
    """`x` as the sum of a value and a constant that is too small to make an address in an array wrap around."""
    step = x.made_by(G.ADD)
    if step is not None and step.reg(1).constant:
        term = signed(step.reg(1).value, 32)
        if abs(term) <= REGISTER_FILE_BYTES:
            return step.reg(0), term
    return x, 0


def _word_index(b: Expander, address: Reg) -> Reg:
    """The address divided by four. A small constant term stays outside, where the instruction can take it:

        ((i + 1) << 3) + 4    =>    (i << 1) + 2 + 1

    The rest may then be negative. Addresses wrap around, so `i` counts only in the bits that its scaling kept.
    """
    rest, term = _without_constant(address)
    if term and term % 4 == 0:
        return b.add(_word_index(b, rest), term >> WORD_SHIFT)
    scaled = address.made_by(G.SHL)
    if scaled is None or not scaled.reg(1).constant or not WORD_SHIFT <= scaled.reg(1).value < SCALE_BITS:
        return b.ashr(address, WORD_SHIFT)
    shift = scaled.reg(1).value
    count, term = _without_constant(scaled.reg(0))
    count = b.extend_in_register(count, G.SEXT, 32 - shift)
    return b.add(b.shl(count, shift - WORD_SHIFT), term << (shift - WORD_SHIFT))


def _elements(b: Expander, address: Reg, mem: Memory) -> list[Element]:
    """The elements that an address may name: one, or one in each stripe of a long array."""
    array = mem.space - ARRAYS
    index = _word_index(b, address)
    if b.fn.stack[array].size <= LONGEST_ARRAY:
        return [Element(array, index)]
    first_stripe = array + 1
    stripe = b.and_(index, STRIPES - 1)
    row = b.lshr(index, log2(STRIPES))
    if stripe.constant:
        return [Element(first_stripe + stripe.value, row)]
    return [Element(first_stripe + number, row, b.icmp("eq", stripe, number)) for number in range(STRIPES)]


def read_word(b: Expander, address: Reg, mem: Memory) -> Reg:
    """The word that holds an address."""
    first, *others = _elements(b, address, mem)
    value = b.target("ARRAY_READ", first.operands(), mem)
    for element in others:
        assert element.condition is not None
        value = b.select(element.condition, b.target("ARRAY_READ", element.operands(), mem), value)
    return value


def write_word(b: Expander, address: Reg, mem: Memory, value: Reg) -> None:
    """Replaces the word that holds an address. The stripes that it is not in get their own words back."""
    for element in _elements(b, address, mem):
        word = value
        if element.condition is not None:
            word = b.select(element.condition, value, b.target("ARRAY_READ", element.operands(), mem))
        b.emit(b.machine.isa["ARRAY_WRITE"], [], [*element.operands(), word], mem)
