"""Parses the operands of machine IR, and keeps the registers and blocks that they name."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final

from pyllc.mir.code import Block, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import Symbol
from pyllc.mir.text.scanner import Scanner
from pyllc.mir.types import LLT, UNTYPED, pointer, vector
from pyllc.support.errors import CompileError

HIGHEST_NUMBER: Final = 10_000_000
MOST_BITS: Final = 4096


class OperandParser(Scanner):
    def __init__(self, fn: Function) -> None:
        super().__init__()
        self.fn = fn
        self.registers = fn.machine.registers
        self.regs: dict[str, Reg] = {}
        self.blocks: dict[str, Block] = {}
        self.undefined: dict[object, CompileError] = {}  # What to say of each register and block, unless it is defined.

    def _numbered_items(self, kind: str) -> Sequence[Operand]:
        """What `stack.N`, `pool.N` or `table.N` is one of."""
        if kind == "stack":
            return self.fn.stack
        if kind == "pool":
            return self.fn.pool
        return self.fn.tables if kind == "table" else []

    def _numbered(self, digits: str) -> int:
        """The number of a register or a block; -1 for a name, which is numbered at the end."""
        if digits.isdecimal() and (len(digits) > 9 or int(digits) > HIGHEST_NUMBER):
            raise self.error("this number is out of range", 1)
        return int(digits) if digits.isdecimal() else -1

    def _block(self, word: str) -> Block:
        if word not in self.blocks:
            self.blocks[word] = Block(self._numbered(word[3:]))
            self.undefined[self.blocks[word]] = self.error(f"{word} is not defined", min(self.at, 1))
        return self.blocks[word]

    def _type(self) -> LLT:
        lanes, is_vector = 1, self.accept("<")
        if is_vector:
            lanes = self.count(1)
            self.expect("x")
        match = re.fullmatch(r"([sp])([0-9]{1,4})", self.take())
        if match is None or max(lanes, int(match[2])) > MOST_BITS or (is_vector and match[1] == "p"):
            raise self.error("expected a type such as s32, p0 or <4 x s32>", 1)
        if is_vector:
            self.expect(">")
        number = int(match[2])
        return vector(lanes, number) if match[1] == "s" else pointer(number, self.fn.module.layout.pointer_bits(number))

    def _register(self) -> Reg:
        word = self.take()
        if word.startswith("$"):
            return self._physical_register(word[1:])
        if not word.startswith("%") or word == "%":
            raise self.error("expected a register", 1)
        return self._virtual_register(word)

    def _physical_register(self, name: str) -> Reg:
        """`$name`, or `$name:class` where several classes have that name for it."""
        registers = self.registers
        if not registers.has(name):
            raise self.error(f"unknown register '${name}'", 1)
        if not self.accept(":"):
            return registers[name]
        views = [cls.name for cls in registers.classes.values() if name in cls.names]
        return registers.physical(registers.classes[self.choice("class", views)], registers[name].unit)

    def _virtual_register(self, word: str) -> Reg:
        """`%name`, perhaps with `:bank` or `:class`, and with `(type)`."""
        registers, reg = self.registers, self.regs.get(word)
        if reg is None:
            reg = self.regs[word] = Reg(self._numbered(word[1:]), UNTYPED)
            self.undefined[reg] = self.error(f"{word} is not defined, or has no type", 1)
        if self.accept(":"):
            home = self.choice("bank or class", ["_", *registers.banks, *registers.classes])
            reg.cls = registers.classes.get(home)
            reg.bank = registers.banks.get(home) if reg.cls is None else reg.cls.bank
            if reg.cls is not None and reg.cls.types:
                reg.ty = reg.cls.types[0]
        if self.accept("("):
            reg.ty = self._type()
            self.expect(")")
        if reg.cls is not None or reg.ty is not UNTYPED:
            self.undefined.pop(reg, None)
        return reg

    def _symbol(self) -> Symbol:
        symbol = self.fn.symbol(self.string())
        block = self.string() if self.accept(":") else ""
        return Symbol(symbol.name, self.integer() if self.peek().startswith(("+", "-")) else 0, symbol.target, block)

    def _modified_symbol(self) -> Symbol:
        """Such as `got(@table)`."""
        modifier = self.take()
        self.expect("(")
        symbol = self._symbol()
        self.expect(")")
        return symbol.modified(modifier)

    def _list(self) -> list[Operand]:
        self.expect("[")
        items: list[Operand] = []
        while not self.accept("]"):
            items.append(self._operand())
            self.accept(",")
        return items

    def _tuple(self) -> tuple[int | Symbol, ...]:
        self.expect("[")
        items: list[int | Symbol] = []
        while not self.accept("]"):
            items.append(self._symbol() if self.peek().startswith("@") else self.integer())
            self.accept(",")
        return tuple(items)

    def _operand(self) -> Operand:
        word = self.peek()
        if word.startswith(("%", "$")):
            return self._register()
        if word.startswith("@"):
            return self._symbol()
        if word == "[":
            return self._tuple()
        if word.lstrip("+-")[:1].isdigit():
            return self.integer()
        if word.isidentifier() and self.tokens[self.at + 1] == "(":
            return self._modified_symbol()
        if word.startswith('"') or word.isidentifier() or not word:
            return self.string()
        if "." not in word:
            raise self.error("expected an operand")
        return self._reference(self.take())

    def _reference(self, word: str) -> Operand:
        """`bb.1`, `stack.0`, `clobbers.call0` and their like."""
        kind, _, name = word.partition(".")
        if kind == "bb":
            return self._block(word)
        if kind == "clobbers" and name in self.registers.clobbers:
            return self.registers.clobbers[name]
        items, index = self._numbered_items(kind), self._numbered(name)
        if not 0 <= index < len(items):
            raise self.error(f"{word} is not defined", 1)
        return items[index]
