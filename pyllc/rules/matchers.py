"""The nodes of a compiled pattern. Each matches one operand, and binds variables in the environment."""

from __future__ import annotations

from typing import Any, Final

from pyllc.mir.analysis.aliasing import may_conflict
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.opcodes import Bank, Opcode
from pyllc.mir.types import LLT, signed
from pyllc.rules.scope import ACCESS, FUNCTION, ROOT

FARTHEST_LOAD: Final = 12  # In instructions. A load from further away would lengthen its address's life too much.


class Matcher:
    """`_`, which matches anything."""

    def match(self, operand: object, env: list[object]) -> bool:
        return True


class Bind(Matcher):
    """`x` or `x@pattern`."""

    def __init__(self, index: int, inner: Matcher | None) -> None:
        self.index = index
        self.inner = inner

    def match(self, operand: object, env: list[object]) -> bool:
        env[self.index] = operand
        return self.inner is None or self.inner.match(operand, env)


class Same(Matcher):
    """A variable that is named again."""

    def __init__(self, index: int) -> None:
        self.index = index

    def match(self, operand: object, env: list[object]) -> bool:
        return bool(operand == env[self.index])


class Word(Matcher):
    """`'eq` or `'eq|ne`."""

    def __init__(self, words: list[str]) -> None:
        self.words = words

    def match(self, operand: object, env: list[object]) -> bool:
        return operand in self.words


class Number(Matcher):
    """`7`: that immediate, or a register with that value in every lane."""

    def __init__(self, value: int) -> None:
        self.value = value

    def match(self, operand: object, env: list[object]) -> bool:
        if isinstance(operand, Reg):
            return operand.constant and operand.value == self.value & operand.ty.mask
        return isinstance(operand, int) and operand == self.value


class Constant(Matcher):
    """`(const k)` or `(signed k)`."""

    def __init__(self, is_signed: bool, inner: Matcher) -> None:
        self.is_signed = is_signed
        self.inner = inner

    def match(self, operand: object, env: list[object]) -> bool:
        if not isinstance(operand, Reg) or not operand.constant:
            return False
        return self.inner.match(signed(operand.value, operand.ty.lane_bits) if self.is_signed else operand.value, env)


class Qualified(Matcher):
    """`x:s32` or `x:fpr`."""

    def __init__(self, types: list[LLT], bank: Bank | None, inner: Matcher) -> None:
        self.types = types
        self.bank = bank
        self.inner = inner

    def match(self, operand: object, env: list[object]) -> bool:
        if not isinstance(operand, Reg) or (self.bank is not None and operand.bank is not self.bank):
            return False
        return (not self.types or operand.ty.plain in self.types) and self.inner.match(operand, env)


class Operation(Matcher):
    """`(G_ADD a b)`: a register that this opcode defines.

    `alone` asks for one use, in the root's block. `size` is that of the access. `rest` allows more operands.
    """

    def __init__(self, op: Opcode, alone: bool, size: int, items: list[Matcher], rest: bool) -> None:
        self.op = op
        self.alone = alone
        self.size = size
        self.items = items
        self.rest = rest

    def match(self, operand: object, env: list[object]) -> bool:
        if not isinstance(operand, Reg):
            return False
        inst = operand.made_by(self.op)
        if inst is None:
            return False
        if self.alone or not self.op.pure:
            root = env[ROOT]
            assert isinstance(root, Instr)
            if operand.uses != 1 or inst.block is not root.block:
                return False
            if not self.op.pure:
                fn = env[FUNCTION]
                assert isinstance(fn, Function)
                if not _can_sink(fn, inst, root):
                    return False
                env[ACCESS] = inst.mem
        return self.match_operands(inst, env)

    def match_operands(self, inst: Instr, env: list[object]) -> bool:
        args, items = inst.args, self.items
        if (self.size and inst.memory.size != self.size) or (len(args) != len(items) and not self.rest):
            return False
        for index in range(len(items)):
            if not items[index].match(args[index], env):
                return False
        return True


def _can_sink(fn: Function, load: Instr, root: Instr) -> bool:
    """Whether a load could happen at the root: it is plain, and nothing between them changes what it reads."""
    inst = load.next
    for _ in range(FARTHEST_LOAD):
        if inst is root:
            return load.removable
        if inst is None or may_conflict(fn, load, inst):
            return False
        inst = inst.next
    return False


class Extractor(Matcher):
    """A helper that takes a value apart: it gives a tuple for the inner patterns, or None."""

    def __init__(self, function: Any, fixed: list[object], items: list[Matcher]) -> None:
        self.function = function
        self.fixed = fixed
        self.items = items

    def match(self, operand: object, env: list[object]) -> bool:
        parts = self.function(operand, *self.fixed) if self.fixed else self.function(operand)
        if parts is None:
            return False
        for index in range(len(self.items)):
            if not self.items[index].match(parts[index], env):
                return False
        return True
