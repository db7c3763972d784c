"""Turns a DIExpression, which is a program for a stack machine, into a term.

Its arithmetic came from instructions of the IR, and so has the width of its operands, not that of an address.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.debug.bindings import UNKNOWN, Term
from pyllc.mir.debug.terms import Constant, computed, part, plus, resized, stored_at

BINARY: Final = {
    "plus": G.ADD, "minus": G.SUB, "mul": G.MUL, "div": G.SDIV, "and": G.AND, "or": G.OR, "xor": G.XOR, "shl": G.SHL,
    "shr": G.LSHR, "shra": G.ASHR,
}  # fmt: skip
MOST_STEPS: Final = 40  # A longer program would make a term too deep.
LITERAL_BITS: Final = 64


class Expression:
    """`text` is what stands between its brackets. `offset` and `bits` are those of its fragment, if it has one."""

    def __init__(self, text: str) -> None:
        self.steps: list[list[str]] = []  # Each has a name, without `DW_OP_`, and its operands.
        for word in text.replace(",", " ").split():
            if word.startswith("DW_OP_"):
                self.steps.append([word.removeprefix("DW_OP_")])
            elif self.steps:
                self.steps[-1].append(word)
        self.offset = self.bits = 0
        if self._ends_with("LLVM_fragment"):
            _, offset, bits = self.steps.pop()
            self.offset, self.bits = int(offset), int(bits)
        self.is_value = self._ends_with("stack_value")
        if self.is_value:
            self.steps.pop()
        self.names_operands = any([step[0] == "LLVM_arg" for step in self.steps])

    def _ends_with(self, name: str) -> bool:
        return bool(self.steps) and self.steps[-1][0] == name

    def value(self, operands: list[Term], word: int) -> Term:
        """For a record that gives a variable's value. `word` is the bits of an address."""
        is_plain = not self.steps or (len(self.steps) == 1 and self.names_operands)
        if self.is_value or is_plain:
            return StackMachine(operands, word).run(self.steps, self.names_operands)
        steps = self.steps[:-1] if self._ends_with("deref") else self.steps
        return stored_at(StackMachine(operands, word).run(steps, self.names_operands))

    def contents(self, operands: list[Term], word: int) -> Term:
        """For a record that gives its address."""
        result = StackMachine(operands, word).run(self.steps, self.names_operands)
        return result if self.is_value else stored_at(result)


class StackMachine:
    """A literal on its stack has no width until it meets another operand."""

    def __init__(self, operands: list[Term], word: int) -> None:
        self.operands = operands
        self.word = word
        self.stack: list[Term | int] = []
        self.extension = G.ZEXT  # What the latest conversion has said of the sign.

    def run(self, steps: list[list[str]], names_operands: bool) -> Term:
        if not names_operands:
            self.stack += self.operands[:1]
        if len(steps) > MOST_STEPS:
            return UNKNOWN
        for step in steps:
            if not self._push(step) and not (self.stack and self._apply(step)):
                return UNKNOWN
        return self._pop(LITERAL_BITS) if self.stack else UNKNOWN

    def _pop(self, literal_bits: int) -> Term:
        top = self.stack.pop()
        return Constant(literal_bits, top) if isinstance(top, int) else top

    def _push(self, step: list[str]) -> bool:
        name = step[0]
        if name == "LLVM_arg" and int(step[1]) < len(self.operands):
            self.stack.append(self.operands[int(step[1])])
        elif name in ("constu", "consts"):
            self.stack.append(int(step[1]))
        elif name.startswith("lit"):
            self.stack.append(int(name.removeprefix("lit")))
        else:
            return name == "LLVM_tag_offset"
        return True

    def _apply(self, step: list[str]) -> bool:
        """Gives whether it knows the operation."""
        name = step[0]
        if (name in BINARY or name == "mod") and len(self.stack) > 1:
            result = self._binary(name)
        elif name == "plus_uconst":
            result = plus(self._pop(self.word), int(step[1]))
        elif name == "not":
            x = self._pop(self.word)
            result = computed(x.bits, G.XOR, [x, Constant(x.bits, -1)])
        elif name in ("deref", "deref_size"):
            address = self._pop(self.word)
            loaded = computed(8 * int(step[1]) if step[1:] else self.word, G.LOAD, [address])
            result = resized(loaded, self.word, G.ZEXT)
        elif name == "LLVM_convert":
            result = resized(self._pop(int(step[1])), int(step[1]), self.extension)
            self.extension = G.SEXT if step[2] == "DW_ATE_signed" else G.ZEXT
        elif name.startswith("LLVM_extract_bits_"):
            field = part(self._pop(self.word), int(step[1]), int(step[2]))
            result = resized(field, max(self.word, field.bits), G.SEXT if name.endswith("sext") else G.ZEXT)
        else:
            return False
        self.stack.append(result)
        return True

    def _binary(self, name: str) -> Term:
        widths = {each.bits for each in self.stack[-2:] if isinstance(each, Term)}
        bits = max(widths, default=LITERAL_BITS)
        right, left = self._pop(bits), self._pop(bits)
        if len(widths) > 1:  # It does not say how the narrower one is extended.
            return Term(bits)
        if name == "mod":  # LLVM means the signed remainder.
            quotient = computed(bits, G.SDIV, [left, right])
            product = computed(bits, G.MUL, [quotient, right])
            return computed(bits, G.SUB, [left, product]) if isinstance(right, Constant) else Term(bits)
        return computed(bits, BINARY[name], [left, right])
