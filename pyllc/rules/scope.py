"""The names that one rule can use: opcodes, types, helpers and its own variables."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import Final

from pyllc.mir.machine import InstructionSet
from pyllc.mir.opcodes import Opcode, RegClass
from pyllc.mir.types import LLT, vector
from pyllc.rules.helpers import BUILTINS, Helper, Helpers
from pyllc.rules.source import Statement

# A match fills a list, its environment. That starts with these, and goes on with the pattern's variables.
ROOT: Final = 0
TYPE: Final = 1
MACHINE: Final = 2
FUNCTION: Final = 3
ACCESS: Final = 4
LOWERING: Final = 5
PREDEFINED: Final = ["I", "T", "M", "F", "MEM", "L"]
MOST_VARIABLES: Final = 32
TYPE_NAME: Final = re.compile(r"(?:v(\d+))?s(\d+)")
NAME: Final = re.compile(r"""(?<![\w.'"])[A-Za-z_]\w*""")


@cache
def type_named(word: str) -> LLT | None:
    """The type for `s32` or `v4s32`."""
    match = TYPE_NAME.fullmatch(word)
    return None if match is None else vector(int(match[1] or 1), int(match[2]))


class Code:
    """A Python expression over a match, compiled when it is first needed."""

    def __init__(self, text: str, scope: Scope) -> None:
        self.text = text
        self.statement = scope.statement
        self.helpers = scope.helpers
        self.variables = dict(scope.variables)
        self.function: Callable[[list[object]], object] | None = None

    def run(self, env: list[object]) -> object:
        if self.function is None:
            self.function = eval(f"lambda env_: ({NAME.sub(self._resolved, self.text)})", self.helpers.namespace)
        try:
            return self.function(env)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise self.statement.error(f"'{self.text.strip()}' fails: {type(error).__name__}: {error}") from error

    def _resolved(self, name: re.Match[str]) -> str:
        if name[0] in self.variables:
            return f"env_[{self.variables[name[0]]}]"
        self.helpers.find(name[0])
        return name[0]

    def check(self) -> None:
        """Refuses a name that is neither a variable nor a declared helper, and a call with the wrong arguments."""
        import ast

        try:
            nodes = list(ast.walk(ast.parse(self.text.strip(), mode="eval")))
        except SyntaxError:
            raise self.statement.error(f"'{self.text}' is not a Python expression") from None
        names = [node for node in nodes if isinstance(node, ast.Name)]
        known = {*self.variables, *BUILTINS, "G", *[name.id for name in names if isinstance(name.ctx, ast.Store)]}
        for name in names:
            helper = self.helpers.find(name.id)
            if name.id not in known and (helper is None or helper.kind == "emitter"):
                raise self.statement.error(f"'{name.id}' is not bound, nor a helper that an expression may use")
        for node in nodes:
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                helper = self.helpers.find(node.func.id)
                if helper is not None and not helper.takes(len(node.args)):
                    raise self.statement.error(f"{helper.name} takes ({', '.join(helper.parameters)})")


class Scope:
    def __init__(self, statement: Statement, isa: InstructionSet, helpers: Helpers, ty: LLT | None) -> None:
        self.statement = statement
        self.isa = isa
        self.helpers = helpers
        self.ty = ty  # The rule's type, if it names just one.
        self.variables = {name: index for index, name in enumerate(PREDEFINED)}
        self.classes: dict[str, RegClass] = {}  # Of the variables whose class is known.
        self.codes: list[Code] = []

    def bind(self, name: str) -> int:
        """The index in the environment of a variable, which may be new."""
        return self.variables.setdefault(name, len(self.variables))

    def variable(self, name: str) -> int:
        if name not in self.variables:
            raise self.statement.error(f"'{name}' is not bound")
        return self.variables[name]

    def opcode(self, name: str) -> Opcode:
        opcode = self.isa.find(name)
        if opcode is None:
            raise self.statement.error(f"unknown opcode '{name}'")
        return opcode

    def helper(self, head: str, kind: str, operands: int) -> tuple[Helper, list[object]]:
        """The helper and the fixed arguments of `name` or `name{1, 2}`, which also gets this many operands."""
        name, _, rest = head.partition("{")
        helper = self.helpers.find(name)
        if helper is None or helper.kind != kind:
            raise self.statement.error(f"no {kind} '{name}' is declared")
        fixed = self.code(f"[{rest[:-1]}]").run([]) if rest else []
        assert isinstance(fixed, list)
        if not helper.takes(len(fixed) + operands):
            raise self.statement.error(f"{name} takes ({', '.join(helper.parameters)})")
        return helper, fixed

    def code(self, text: str) -> Code:
        self.codes.append(Code(text, self))
        return self.codes[-1]
