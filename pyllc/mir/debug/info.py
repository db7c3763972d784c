"""The debug information of one function, apart from what its instructions carry."""

from __future__ import annotations

from pyllc.mir.code import Reg
from pyllc.mir.debug.bindings import Argument, Binding, Piece, Term, Variable
from pyllc.mir.debug.terms import add_registers
from pyllc.mir.operands import StackObject


class FunctionDebug:
    def __init__(self) -> None:
        self.variables: dict[tuple[str, str], Variable] = {}
        self.bindings: list[Binding] = []
        self.arguments: list[Argument] = []  # Of all calls.
        self.equivalents: dict[Reg, Term] = {}  # What some registers are, whatever becomes of their instructions.
        self.homes: dict[StackObject, Term] = {}  # The address of each object, once the frame is laid out.

    @property
    def has_values(self) -> bool:
        return bool(self.bindings) or bool(self.arguments)

    def variable(self, node: str, inlined_at: str) -> Variable:
        variable = self.variables.get((node, inlined_at))
        if variable is None:
            variable = self.variables[node, inlined_at] = Variable(node, inlined_at)
        return variable

    def bind(self, piece: Piece, term: Term, previous: Binding | None) -> Binding:
        self.bindings.append(Binding(piece, term, previous))
        return self.bindings[-1]

    def registers(self) -> dict[Reg, None]:
        """Those whose values a debugger may want."""
        found: dict[Reg, None] = {}
        for binding in self.bindings:
            add_registers(binding.term, found)
        for argument in self.arguments:
            add_registers(argument.term, found)
        for home in self.homes.values():
            add_registers(home, found)
        return found
