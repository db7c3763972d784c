"""The Python functions that rules may call. A `.rules` file declares each one, with its types:

    helpers pyllc.mir.types
      function  log2(int) -> int

A `function` is for guards and `{code}`, as is a `constant`. An `extractor` takes a register apart in a pattern, and
gives a tuple or None. An `emitter` builds in an output, and gets the builder ahead of its declared arguments.
"""

from __future__ import annotations

import os
import re
import sys
from importlib import import_module
from typing import Any, Final

from pyllc.mir import generic as G
from pyllc.rules.source import Statement

KINDS: Final = ("function", "extractor", "emitter", "constant")
TYPES: Final = frozenset(
    "reg int bool word type opcode symbol inst operand mask access function machine lowering table".split()
)
DECLARATION: Final = re.compile(r"(\w+)\s+(\w+)\s*(?:\((.*)\))?\s*->\s*(.+)")
BUILTINS: Final[dict[str, object]] = {
    "abs": abs, "all": all, "any": any, "enumerate": enumerate, "len": len, "max": max, "min": min, "range": range,
}  # fmt: skip


class Helper:
    """A type that ends in `?` is that of an argument which may be left out, or of a result which may be None."""

    def __init__(self, module: str, statement: Statement) -> None:
        match = DECLARATION.fullmatch(statement.text)
        if match is None or not module:
            raise statement.error("expected, under `helpers MODULE`: KIND NAME(TYPES) -> TYPES")
        self.kind, self.name = match[1], match[2]
        self.parameters: list[str] = (match[3] or "").replace(",", " ").split()
        self.results: list[str] = match[4].replace(",", " ").split()
        for word in self.parameters + self.results:
            if word.rstrip("?") not in TYPES:
                raise statement.error(f"unknown type '{word}'")
        self.value: Any = getattr(import_module(module), self.name, None)
        if self.value is None:
            raise statement.error(f"{module} has no '{self.name}'")

    def takes(self, count: int) -> bool:
        required = [word for word in self.parameters if not word.endswith("?")]
        return len(required) <= count <= len(self.parameters)


class Helpers:
    """The declared helpers by name. A declaration is parsed, and its module imported, when a rule first needs it."""

    def __init__(self) -> None:
        self.declared: dict[str, tuple[str, Statement]] = {}
        self.namespace: dict[str, Any] = {"__builtins__": BUILTINS, "G": G}  # All that a guard can see.
        self._loaded: dict[str, Helper] = {}

    def declare(self, module: str, statement: Statement) -> None:
        name = statement.text.split(None, 1)[-1].partition("(")[0].partition(" ")[0]
        if name in self.declared:
            raise statement.error(f"the helper '{name}' is declared twice")
        self.declared[name] = module, statement

    def load(self, names: list[str], beside: str) -> None:
        """Imports the helpers of a user's file now. Their modules may lie in its folder."""
        folder = os.path.dirname(os.path.abspath(beside))
        sys.path.insert(0, folder)
        try:
            for name in names:
                try:
                    self.find(name)
                except (ImportError, SyntaxError) as error:
                    raise self.declared[name][1].error(f"its module cannot be imported: {error}") from None
        finally:
            sys.path.remove(folder)

    def find(self, name: str) -> Helper | None:
        if name in self.declared and name not in self._loaded:
            helper = self._loaded[name] = Helper(*self.declared[name])
            if helper.kind != "emitter":
                self.namespace[name] = helper.value
        return self._loaded.get(name)
