"""A variable's location description: for each part of it, a register, an address, or code that computes the value."""

from __future__ import annotations

from pyllc.emit.debug.dwarf import codes as DW
from pyllc.emit.debug.dwarf.buffer import Buffer
from pyllc.emit.debug.variables.stack_code import StackCode, Surroundings, add_numbered
from pyllc.mir import generic as G
from pyllc.mir.debug.bindings import UNKNOWN, Term
from pyllc.mir.debug.terms import Computed, Constant, Held, computed, is_unknown, resized, same


class Part:
    """So many bits, which start at the bit `skipped` of what `code` describes. Without code, they are missing."""

    def __init__(self, bits: int, code: Buffer | None, skipped: int = 0) -> None:
        self.bits = bits
        self.code = code
        self.skipped = skipped
        self.base = UNKNOWN  # These two are the address of one that is in memory.
        self.offset = 0

    def runs_into(self, other: Part) -> bool:
        """Whether both are missing, or the other is its neighbour in the same register or in memory."""
        if self.code is None or other.code is None:
            return self.code is other.code
        if other.skipped:
            return self.code == other.code and self.skipped + self.bits == other.skipped
        return same(self.base, other.base) and 8 * self.offset + self.bits == 8 * other.offset


class Description:
    """`bits` is the variable's size, or 0 if that is not known. Its pieces are added from the lowest."""

    def __init__(self, surroundings: Surroundings, bits: int) -> None:
        self.surroundings = surroundings
        self.bits = bits
        self.parts: list[Part] = []
        self.reached = 0
        self.found = 0  # How many parts have been given a location.

    def add(self, term: Term, offset: int, bits: int) -> bool:
        """With `bits` at 0, the term is all of the variable. Gives whether any of it can be found."""
        if offset < self.reached:
            return False
        if offset > self.reached:
            self._append(Part(offset - self.reached, None))
        found = self.found
        self._add_bits(term, 0, bits or self.bits or term.bits)
        return self.found > found

    def code(self) -> Buffer | None:
        if not self.found:
            return None
        if self.reached < self.bits:
            self._append(Part(self.bits - self.reached, None))
        if len(self.parts) == 1 and not self.parts[0].skipped:
            return self.parts[0].code
        out = Buffer.empty()
        for part in self.parts:
            if part.code is not None:
                out.extend(part.code)
            if part.bits % 8 or part.skipped:
                out.byte(DW.OP_bit_piece)
                out.unsigned(part.bits)
                out.unsigned(part.skipped)
            else:
                out.byte(DW.OP_piece)
                out.unsigned(part.bits // 8)
        return out

    def _append(self, part: Part) -> None:
        self.reached += part.bits
        self.found += int(part.code is not None)
        if self.parts and self.parts[-1].runs_into(part):
            self.parts[-1].bits += part.bits
        else:
            self.parts.append(part)

    def _add_bits(self, term: Term, start: int, bits: int) -> None:
        """So many bits of a term, from the bit `start` on."""
        if is_unknown(term):
            self._append(Part(bits, None))
        elif term.bits == 1 and bits > 1:  # A truth value.
            self._add_bits(Computed(bits, G.ZEXT, [term]), start, bits)
        elif 0 < term.bits < start + bits:
            self._add_bits(term, start, term.bits - start)
            self._append(Part(start + bits - term.bits, None))
        elif isinstance(term, Constant) and bits > self.surroundings.word:
            self._add_wide_constant(Constant(bits, term.value >> start))
        elif not self._add_in_place(term, start, bits):
            self._add_computed(term, start, bits)

    def _add_in_place(self, term: Term, start: int, bits: int) -> bool:
        """Gives whether the bits stand somewhere as they are."""
        if isinstance(term, Held):
            return self._add_held(term, start, bits)
        if not isinstance(term, Computed):
            return False
        op, first, last = term.op, term.args[0], term.args[-1]
        if op is G.LOAD:
            self._add_memory(first, start, bits)
        elif op is G.MERGE_VALUES:
            self._add_merged(term.args, start, bits)
        elif op is G.LSHR and isinstance(last, Constant) and start + last.value + bits <= first.bits:
            self._add_bits(first, start + last.value, bits)
        elif len(term.args) == 1 and start + bits <= first.bits:  # A truncation, or the low part of an extension.
            self._add_bits(first, start, bits)
        elif op in (G.ZEXT, G.SEXT) and term.bits > self.surroundings.word:
            self._add_merged(_in_words(term, self.surroundings.word), start, bits)
        else:
            return False
        return True

    def _add_merged(self, terms: list[Term], start: int, bits: int) -> None:
        offset = 0
        for term in terms:
            low, high = max(start, offset), min(start + bits, offset + term.bits)
            if low < high:
                self._add_bits(term, low - offset, high - low)
            offset += term.bits

    def _add_held(self, term: Held, start: int, bits: int) -> bool:
        surroundings = self.surroundings
        locations = surroundings.locations(term, start + bits)
        if not locations:
            return False
        if locations[0] < 0:
            self._add_memory(surroundings.slot_address(locations[0]), start, bits)
        else:
            code = Buffer.empty()
            add_numbered(code, surroundings.target.register_number(locations[0]), DW.OP_reg0, DW.OP_regx)
            self._append(Part(bits, code, start))
        return True

    def _add_memory(self, address: Term, start: int, bits: int) -> None:
        stack, part = StackCode(self.surroundings), Part(bits, None)
        if start % 8 == 0 and stack.push(address, self.surroundings.word, start // 8):
            part.code = stack.code
            part.base, part.offset = self.surroundings.base_and_offset(address)
            part.offset += start // 8
        self._append(part)

    def _add_wide_constant(self, constant: Constant) -> None:
        code, size = Buffer.empty(), (constant.bits + 7) // 8
        code.byte(DW.OP_implicit_value)
        code.unsigned(size)
        code.add(constant.value.to_bytes(size, "little"))
        self._append(Part(constant.bits, code))

    def _add_computed(self, term: Term, start: int, bits: int) -> None:
        stack = StackCode(self.surroundings)
        if isinstance(term, Constant):
            term = Constant(bits, term.value >> start)
        elif start:
            term = Computed(term.bits, G.LSHR, [term, Constant(term.bits, start)])
        done = stack.push(term, bits)
        stack.code.byte(DW.OP_stack_value)
        self._append(Part(bits, stack.code if done else None))


def _in_words(extension: Computed, word: int) -> list[Term]:
    """The parts of an extension to more than the stack machine holds."""
    low = extension.args[0]
    low = resized(low, max(low.bits, word), extension.op)
    above = extension.bits - low.bits
    if extension.op is G.ZEXT:
        return [low, Constant(above, 0)]
    signs = computed(word, G.ASHR, [low, Constant(word, word - 1)]) if low.bits == word else Term(word)
    return [low, *[signs] * ((above + word - 1) // word)]
