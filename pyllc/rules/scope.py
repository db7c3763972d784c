"""The names that one rule can use: opcodes, types, helpers and its own variables."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, Final

from pyllc.mir.machine import InstructionSet
from pyllc.mir.opcodes import Opcode, RegClass
from pyllc.mir.types import LLT, vector
from pyllc.rules.source import Statement

# A match fills a list. It starts with the root, its type, the machine, the function, the access and the lowering.
ROOT: Final = 0
TYPE: Final = 1
ACCESS: Final = 4
PREDEFINED: Final = ["I", "T", "M", "F", "MEM", "L"]
MOST_VARIABLES: Final = 32
TYPE_NAME: Final = re.compile(r"(?:v(\d+))?s(\d+)")
NAME: Final = re.compile(r"""(?<![\w.'"])[A-Za-z_]\w*""")


def type_named(word: str) -> LLT | None:
    match = TYPE_NAME.fullmatch(word)
    return None if match is None else vector(int(match[1] or 1), int(match[2]))


class Code:
    """A Python expression over a match, compiled when it is first needed."""

    def __init__(self, text: str, helpers: dict[str, Any]) -> None:
        self.text = text
        self.helpers = helpers
        self.function: Callable[[list[object]], object] | None = None

    def run(self, env: list[object]) -> object:
        if self.function is None:
            self.function = eval(f"lambda env_: ({self.text})", self.helpers)
        return self.function(env)


class Scope:
    def __init__(self, statement: Statement, isa: InstructionSet, helpers: dict[str, Any], ty: LLT | None) -> None:
        self.statement = statement
        self.isa = isa
        self.helpers = helpers
        self.ty = ty  # The rule's type, if it names just one.
        self.variables = {name: index for index, name in enumerate(PREDEFINED)}
        self.classes: dict[str, RegClass] = {}

    def bind(self, name: str) -> int:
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

    def helper(self, head: str) -> tuple[Any, list[object]]:
        """The function and the fixed arguments of `name` or `name{1, 2}`."""
        name, _, fixed = head.partition("{")
        if name not in self.helpers:
            raise self.statement.error(f"unknown helper '{name}'")
        return self.helpers[name], eval(f"[{fixed[:-1]}]", self.helpers) if fixed else []

    def code(self, text: str) -> Code:
        variables = self.variables
        return Code(NAME.sub(lambda m: f"env_[{variables[m[0]]}]" if m[0] in variables else m[0], text), self.helpers)
