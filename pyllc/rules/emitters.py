"""The nodes of a compiled output. Each builds one operand from the environment of a match."""

from __future__ import annotations

from typing import Any, cast

from pyllc.mir.builder import Builder
from pyllc.mir.code import Operand, Reg
from pyllc.mir.memory import Memory
from pyllc.mir.opcodes import Opcode, RegClass
from pyllc.mir.types import LLT
from pyllc.rules.scope import ACCESS, Code


class Emitter:
    """A fixed operand. In every subclass, `cls` is the class of the register that it gives, where that is known."""

    def __init__(self, value: object = None, cls: RegClass | None = None) -> None:
        self.value = value
        self.cls = cls

    def emit(self, b: Builder, env: list[object]) -> object:
        return self.value


class Variable(Emitter):
    """`x`, as the pattern bound it."""

    def __init__(self, index: int, cls: RegClass | None) -> None:
        super().__init__(None, cls)
        self.index = index

    def emit(self, b: Builder, env: list[object]) -> object:
        return env[self.index]


class Computed(Emitter):
    """`{code}`."""

    def __init__(self, code: Code) -> None:
        super().__init__()
        self.code = code

    def emit(self, b: Builder, env: list[object]) -> object:
        return self.code.run(env)


class Named(Emitter):
    """`x@(...)`, whose value is used again."""

    def __init__(self, index: int, inner: Emitter) -> None:
        super().__init__(None, inner.cls)
        self.index = index
        self.inner = inner

    def emit(self, b: Builder, env: list[object]) -> object:
        env[self.index] = self.inner.emit(b, env)
        return env[self.index]


class Call(Emitter):
    """`(helper a b)`, which gets the builder and the operands; or with no function, `(do a b)`."""

    def __init__(self, function: Any, items: list[Emitter]) -> None:
        super().__init__(None, items[-1].cls if function is None else None)
        self.function = function
        self.items = items

    def emit(self, b: Builder, env: list[object]) -> object:
        args = [item.emit(b, env) for item in self.items]
        return args[-1] if self.function is None else self.function(b, *args)


def _operands(items: list[Emitter], b: Builder, env: list[object]) -> list[Operand]:
    return cast(list[Operand], [item.emit(b, env) for item in items])


def _access(op: Opcode, env: list[object]) -> Memory | None:
    """The match's access goes to each new instruction that touches memory."""
    mem = env[ACCESS]
    return mem if isinstance(mem, Memory) and not op.pure else None


class Generic(Emitter):
    """`(G_ADD a b)`. Its type is `ty`, or else that of the variable `like`. Integers for registers become constants."""

    def __init__(self, op: Opcode, ty: LLT | None, like: int, items: list[Emitter]) -> None:
        super().__init__()
        self.op = op
        self.ty = ty
        self.like = like
        self.items = items

    def emit(self, b: Builder, env: list[object]) -> object:
        op = self.op
        model = self.ty or env[self.like]
        ty = model.ty if isinstance(model, Reg) else model
        assert isinstance(ty, LLT)
        args = _operands(self.items, b, env)
        for index, arg in enumerate(args):
            if isinstance(arg, int) and op.letter(index) != "i":
                args[index] = b.const(self._type_of(op.letter(index), ty, args), arg)
        if not op.results:
            return b.emit(op, [], args, _access(op, env))
        return b.make(op, ty, args, _access(op, env))

    def _type_of(self, letter: str, ty: LLT, args: list[Operand]) -> LLT:
        """The type for a constant: that of another operand with its letter, or else the result's."""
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
        args = _operands(self.items, b, env)
        defs = [b.fn.new_in_class(cls) for cls in self.classes]
        inst = b.emit(self.op, defs, args, _access(self.op, env))
        return defs[self.result] if defs else inst
