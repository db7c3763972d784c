"""Compiles a rule's pattern into a tree of matchers."""

from __future__ import annotations

from itertools import product
from typing import Any, Final

from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.opcodes import Bank, Opcode
from pyllc.mir.types import LLT, signed
from pyllc.rules.scope import ACCESS, ROOT, Scope, type_named
from pyllc.rules.source import Term

FARTHEST_LOAD: Final = 12


class Matcher:
    """This base matches anything."""

    def match(self, operand: object, env: list[object]) -> bool:
        return True


class Bind(Matcher):
    def __init__(self, index: int, inner: Matcher | None) -> None:
        self.index = index
        self.inner = inner

    def match(self, operand: object, env: list[object]) -> bool:
        env[self.index] = operand
        return self.inner is None or self.inner.match(operand, env)


class Same(Matcher):
    def __init__(self, index: int) -> None:
        self.index = index

    def match(self, operand: object, env: list[object]) -> bool:
        return bool(operand == env[self.index])


class Word(Matcher):
    def __init__(self, words: list[str]) -> None:
        self.words = words

    def match(self, operand: object, env: list[object]) -> bool:
        return operand in self.words


class Number(Matcher):
    def __init__(self, value: int) -> None:
        self.value = value

    def match(self, operand: object, env: list[object]) -> bool:
        if isinstance(operand, Reg):
            return operand.constant and operand.value == self.value & operand.ty.mask
        return isinstance(operand, int) and operand == self.value


class Constant(Matcher):
    def __init__(self, is_signed: bool, inner: Matcher) -> None:
        self.is_signed = is_signed
        self.inner = inner

    def match(self, operand: object, env: list[object]) -> bool:
        if not isinstance(operand, Reg) or not operand.constant:
            return False
        return self.inner.match(signed(operand.value, operand.ty.lane_bits) if self.is_signed else operand.value, env)


class Qualified(Matcher):
    def __init__(self, types: list[LLT], bank: Bank | None, inner: Matcher) -> None:
        self.types = types
        self.bank = bank
        self.inner = inner

    def match(self, operand: object, env: list[object]) -> bool:
        if not isinstance(operand, Reg) or (self.bank is not None and operand.bank is not self.bank):
            return False
        return (not self.types or operand.ty.plain in self.types) and self.inner.match(operand, env)


class Operation(Matcher):
    """`alone` asks for one use, in the root's block. `size` is that of the access. `rest` allows more operands."""

    def __init__(self, op: Opcode, alone: bool, size: int, items: list[Matcher], rest: bool) -> None:
        self.op = op
        self.alone = alone
        self.size = size
        self.items = items
        self.rest = rest

    def match(self, operand: object, env: list[object]) -> bool:
        if not isinstance(operand, Reg):
            return False
        inst = operand.inst
        if inst is None or inst.op is not self.op:
            return False
        if self.alone or not self.op.pure:
            root = env[ROOT]
            assert isinstance(root, Instr)
            if operand.uses != 1 or inst.block is not root.block:
                return False
            if not self.op.pure:
                if not _can_sink(inst, root):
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


def _can_sink(load: Instr, root: Instr) -> bool:
    """Whether a load could happen at the root: it is plain, and nothing between them writes memory."""
    inst = load.next
    for _ in range(FARTHEST_LOAD):
        if inst is root:
            return load.removable
        if inst is None or not inst.removable:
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


def opcode_name(term: Term) -> str:
    return term.head.rstrip("!").partition(".")[0]


def _is_constant(term: Term) -> bool:
    return term.head in ("const", "signed") or term.head.lstrip("-")[:1].isdigit()


def _is_plain(term: Term) -> bool:
    return term.items is None and not term.qualifiers and not _is_constant(term)


def variants(term: Term, scope: Scope, text: str) -> list[Term]:
    """The pattern with the operands of commuting opcodes in each order that can match something new."""
    if term.items is None:
        return [term]
    found = [
        Term(term.word, list(items), term.name) for items in product(*[variants(i, scope, text) for i in term.items])
    ]
    if term.head[0].isupper() and scope.opcode(opcode_name(term)).commutes and len(term.items) == 2:
        a, b = term.items
        once = all([text.replace(")", " ").split().count(item.word) == 1 for item in term.items])
        if not _is_constant(b) and a.key != b.key and not (_is_plain(a) and _is_plain(b) and once):
            found += [Term(term.word, (each.items or [])[::-1], term.name) for each in found]
    return found


def compile_operation(term: Term, scope: Scope) -> Operation:
    op, items = scope.opcode(opcode_name(term)), term.items or []
    rest = bool(items) and items[-1].word == "..."
    if not op.generic or not (rest or "*" in op.arguments or len(items) == len(op.arguments)):
        raise scope.statement.error(f"{op.name} is not a generic opcode with {len(items)} operands")
    size = int(term.head.rstrip("!").partition(".")[2] or "0")
    inner = [compile_pattern(item, scope) for item in (items[:-1] if rest else items)]
    return Operation(op, term.head.endswith("!"), size, inner, rest)


def compile_pattern(term: Term, scope: Scope) -> Matcher:
    index = scope.bind(term.name) if term.name else -1
    matcher = _qualify(term, _unqualified(term, scope), scope)
    return Bind(index, matcher) if term.name else matcher


def _unqualified(term: Term, scope: Scope) -> Matcher:
    head = term.head
    if term.items is None:
        if head == "_":
            return Matcher()
        if head.startswith("'"):
            return Word(head[1:].split("|"))
        if _is_constant(term):
            return Number(int(head, 0))
        return Same(scope.variables[head]) if head in scope.variables else Bind(scope.bind(head), None)
    if head == "undef":
        return Operation(G.UNDEF, False, 0, [], False)
    if head[0].isupper():
        return compile_operation(term, scope)
    items = [compile_pattern(item, scope) for item in term.items]
    if _is_constant(term):
        return Constant(head == "signed", items[0])
    function, fixed = scope.helper(head)
    return Extractor(function, fixed, items)


def _qualify(term: Term, inner: Matcher, scope: Scope) -> Matcher:
    """Qualifiers are types, banks and classes; a class stands for its bank and its types."""
    registers = scope.isa.registers
    types: list[LLT] = []
    bank: Bank | None = None
    for qualifier in term.qualifiers:
        for word in qualifier.split("|"):
            ty = type_named(word)
            if ty is not None:
                types.append(ty)
            elif word in registers.banks:
                bank = registers.banks[word]
            elif word in registers.classes:
                cls = scope.classes[term.name or term.head] = registers.classes[word]
                bank, types = cls.bank, types + cls.types
            else:
                raise scope.statement.error(f"'{word}' is no type, bank or register class")
    return Qualified(types, bank, inner) if term.qualifiers else inner
