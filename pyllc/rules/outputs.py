"""Compiles a rule's output into a tree of emitters, and infers the register classes of sub-register operations."""

from __future__ import annotations

from typing import Any, Final

from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Memory, Reg
from pyllc.mir.machine import SubregIndex
from pyllc.mir.opcodes import Opcode, RegClass
from pyllc.mir.types import LLT
from pyllc.rules.scope import ACCESS, TYPE, Code, Scope, type_named
from pyllc.rules.source import Term

SUBREG_OPCODES: Final = ("INSERT_SUBREG", "EXTRACT_SUBREG", "SUBREG_TO_REG", "COPY_TO_REGCLASS", "IMPLICIT_DEF")


class Emitter:
    """This base gives a fixed operand. `cls` is the class of the register that it gives, where that is known."""

    def __init__(self, value: object = None, cls: RegClass | None = None) -> None:
        self.value = value
        self.cls = cls

    def emit(self, b: Builder, env: list[object]) -> object:
        return self.value


class Variable(Emitter):
    def __init__(self, index: int, cls: RegClass | None) -> None:
        super().__init__(None, cls)
        self.index = index

    def emit(self, b: Builder, env: list[object]) -> object:
        return env[self.index]


class Computed(Emitter):
    def __init__(self, code: Code) -> None:
        super().__init__()
        self.code = code

    def emit(self, b: Builder, env: list[object]) -> object:
        return self.code.run(env)


class Named(Emitter):
    def __init__(self, index: int, inner: Emitter) -> None:
        super().__init__(None, inner.cls)
        self.index = index
        self.inner = inner

    def emit(self, b: Builder, env: list[object]) -> object:
        env[self.index] = self.inner.emit(b, env)
        return env[self.index]


class Call(Emitter):
    """A helper that gets the builder and the operands. With no helper, the value is the last operand."""

    def __init__(self, function: Any, items: list[Emitter]) -> None:
        super().__init__(None, items[-1].cls if function is None else None)
        self.function = function
        self.items = items

    def emit(self, b: Builder, env: list[object]) -> object:
        args = [item.emit(b, env) for item in self.items]
        return args[-1] if self.function is None else self.function(b, *args)


def _access(op: Opcode, env: list[object]) -> Memory | None:
    mem = env[ACCESS]
    return mem if isinstance(mem, Memory) and not op.pure else None


class Generic(Emitter):
    """Its type is `ty`, or else that of the variable `like`. Integers in the place of registers become constants."""

    def __init__(self, op: Opcode, ty: LLT | None, like: int, items: list[Emitter]) -> None:
        super().__init__()
        self.op = op
        self.ty = ty
        self.like = like
        self.items = items

    def emit(self, b: Builder, env: list[object]) -> object:
        op, model = self.op, self.ty or env[self.like]
        ty = model.ty if isinstance(model, Reg) else model
        assert isinstance(ty, LLT)
        args = [item.emit(b, env) for item in self.items]
        for index, arg in enumerate(args):
            if isinstance(arg, int) and op.letter(index) != "i":
                args[index] = b.const(self._type_of(op.letter(index), ty, args), arg)
        if not op.results:
            return b.emit(op, [], args, _access(op, env))
        return b.make(op, ty, args, _access(op, env))

    def _type_of(self, letter: str, ty: LLT, args: list[object]) -> LLT:
        for index, arg in enumerate(args):
            if isinstance(arg, Reg) and self.op.letter(index) == letter:
                return arg.ty
        return ty if letter == "a" else ty.plain


class Instruction(Emitter):
    """A target instruction; its value is result number `result`."""

    def __init__(self, op: Opcode, classes: list[RegClass], result: int, items: list[Emitter]) -> None:
        super().__init__(None, classes[result] if classes else None)
        self.op = op
        self.classes = classes
        self.result = result
        self.items = items

    def emit(self, b: Builder, env: list[object]) -> object:
        args = [item.emit(b, env) for item in self.items]
        defs = [b.fn.new_in_class(cls) for cls in self.classes]
        inst = b.emit(self.op, defs, args, _access(self.op, env))
        return defs[self.result] if defs else inst


def compile_output(term: Term, scope: Scope) -> Emitter:
    emitter = _leaf(term, scope) if term.items is None else _compound(term, term.items, scope)
    if term.name and emitter.cls is not None:
        scope.classes[term.name] = emitter.cls
    return Named(scope.bind(term.name), emitter) if term.name else emitter


def _leaf(term: Term, scope: Scope) -> Emitter:
    head, registers = term.head, scope.isa.registers
    if head.startswith("'"):
        return Emitter(term.word[1:])
    if head.startswith("{"):
        return Computed(scope.code(head[1:-1]))
    if head.startswith("%") and registers.has(head[1:]):
        return Emitter(registers[head[1:]], registers[head[1:]].cls)
    if head.lstrip("-")[:1].isdigit():
        return Emitter(int(head, 0))
    return Variable(scope.variable(head), scope.classes.get(head))


def _compound(term: Term, terms: list[Term], scope: Scope) -> Emitter:
    name, _, result = term.head.partition(".")
    if name in SUBREG_OPCODES:
        return _subregister(term, terms, scope)
    items = [compile_output(item, scope) for item in terms]
    if name == "do":
        return Call(None, items)
    if name[0].islower():
        function, fixed = scope.helper(term.head)
        return Call(function, [*[Emitter(value) for value in fixed], *items])
    op = scope.opcode(name)
    if op is G.REG_SEQUENCE:
        return Instruction(op, [_class_named(term.qualifiers[0] if term.qualifiers else "", scope)], 0, items)
    if op.generic:
        if "*" not in op.arguments and len(items) != len(op.arguments):
            raise scope.statement.error(f"{name} takes {len(op.arguments)} operands")
        ty = type_named(term.qualifiers[0]) if term.qualifiers else None
        return Generic(op, ty, scope.variable(term.qualifiers[0]) if term.qualifiers and ty is None else TYPE, items)
    if len(items) != len(op.uses):
        raise scope.statement.error(f"{name} takes {len(op.uses)} operands")
    emitter = Instruction(op, [role.cls for role in op.defs if role.cls is not None], int(result or "0"), items)
    if len(op.defs) > 1 and not result:
        emitter.cls = None
    return emitter


def _class_named(name: str, scope: Scope) -> RegClass:
    if name not in scope.isa.registers.classes:
        raise scope.statement.error(f"unknown register class '{name}'")
    return scope.isa.registers.classes[name]


def _in_class(value: Emitter, cls: RegClass) -> Emitter:
    return value if isinstance(value, Instruction) and value.cls is cls else Instruction(G.COPY, [cls], 0, [value])


def _subregister(term: Term, terms: list[Term], scope: Scope) -> Emitter:
    name, fail = term.head, scope.statement.error
    wanted = 0 if name == "IMPLICIT_DEF" else 3 if name == "INSERT_SUBREG" else 2
    if len(terms) != wanted:
        raise fail(f"{name} takes {wanted} operands")
    if name == "IMPLICIT_DEF":
        return Instruction(G.IMPLICIT_DEF, [_whole_class(term, None, None, scope)], 0, [])
    if name == "COPY_TO_REGCLASS":
        return _in_class(compile_output(terms[0], scope), _class_named(terms[1].word, scope))
    index = scope.isa.registers.subregs.get(terms[-1].word)
    if index is None:
        raise fail(f"unknown sub-register index '{terms[-1].word}'")
    label = Emitter(index.name)
    if name == "EXTRACT_SUBREG":
        source = compile_output(terms[0], scope)
        if source.cls is not None and not index.fits(source.cls):
            raise fail(f"the class {source.cls.name} has no sub-register {index.name}")
        return Instruction(G.EXTRACT_SUBREG, [index.cls], 0, [source, label])
    blank = name == "SUBREG_TO_REG" or terms[0].word == "IMPLICIT_DEF"
    outer = None if blank else compile_output(terms[0], scope)
    part = compile_output(terms[-2], scope)
    if isinstance(part, Instruction) and part.cls is None:
        raise fail(f"cannot infer a class: {part.op.name} does not have exactly one result")
    if part.cls is not None and (part.cls.bank is not index.cls.bank or part.cls.size != index.cls.size):
        raise fail(f"a value of class {part.cls.name} does not fit the sub-register {index.name}")
    whole = _whole_class(term, None if outer is None else outer.cls, index, scope)
    if name == "SUBREG_TO_REG":
        return Instruction(G.SUBREG_TO_REG, [whole], 0, [part, label])
    if not blank and index.cls.size * whole.width != whole.size:
        raise fail(f"writing {index.name} would not keep the rest of its register: insert it into an IMPLICIT_DEF")
    base = Instruction(G.IMPLICIT_DEF, [whole], 0, []) if outer is None else _in_class(outer, whole)
    return Instruction(G.INSERT_SUBREG, [whole], 0, [base, part, label])


def _whole_class(term: Term, given: RegClass | None, index: SubregIndex | None, scope: Scope) -> RegClass:
    """The class given, or else the largest that supports both the value's type and the index."""
    registers, word = scope.isa.registers, "".join(term.qualifiers)
    given = registers.classes.get(word, given)
    if given is not None:
        if index is not None and not index.fits(given):
            raise scope.statement.error(f"the class {given.name} has no sub-register {index.name}")
        return given
    ty = type_named(word) or scope.ty
    if ty is None:
        raise scope.statement.error(f"cannot infer a class: {term.head} has no single type")
    fitting = [cls for cls in registers.classes.values() if ty in cls.types and (index is None or index.fits(cls))]
    if not fitting:
        needs = "" if index is None else f" and has the sub-register {index.name}"
        raise scope.statement.error(f"cannot infer a class: none holds {ty.name}{needs}")
    return max(fitting, key=lambda cls: len(cls.order))
