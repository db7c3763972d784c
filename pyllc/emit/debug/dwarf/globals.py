"""The entries of a unit's global variables, with their locations."""

from __future__ import annotations

from pyllc.emit.debug.dwarf import codes as DW
from pyllc.emit.debug.dwarf.buffer import Buffer
from pyllc.emit.debug.dwarf.unit import Unit
from pyllc.emit.debug.variables.description import Description
from pyllc.emit.debug.variables.stack_code import Surroundings
from pyllc.ir import module as ir
from pyllc.ir.metadata import Node
from pyllc.mir.debug.bindings import Term
from pyllc.mir.debug.expressions import Expression
from pyllc.mir.debug.salvage import is_always_there
from pyllc.mir.debug.sizes import variable_bits
from pyllc.mir.debug.terms import Address
from pyllc.mir.operands import Symbol

Part = tuple[Expression, ir.Global | None]  # An optimiser may split a variable, or leave only its constant value.


class Globals:
    def __init__(self, module: ir.Module, surroundings: Surroundings) -> None:
        self.surroundings = surroundings
        self.parts: dict[Node, list[Part]] = {}  # By DIGlobalVariable: the variables of the IR that hold it.
        for item in module.globals.values():
            if not isinstance(item, ir.Function):
                for reference in item.described_by:
                    pair = module.metadata[reference]
                    self.parts.setdefault(pair.node("var"), []).append((_expression(pair), item))

    def add_to(self, unit: Unit) -> None:
        constants: dict[Node, list[Part]] = {}
        for pair in unit.node.node("globals").nodes():
            own, expression = constants.setdefault(pair.node("var"), []), _expression(pair)
            if expression.is_value:
                own.append((expression, None))
        for variable, own in constants.items():
            entry = unit.entry(variable)
            location = self._location(variable, self.parts.get(variable, own))
            if location is not None and entry is not unit.root:
                entry.expression(DW.AT_location, location)

    def _location(self, variable: Node, parts: list[Part]) -> Buffer | None:
        surroundings = self.surroundings
        description = Description(surroundings, variable_bits(variable, surroundings.word))
        for expression, item in sorted(parts, key=lambda part: part[0].offset):
            operands: list[Term] = []
            if item is not None:
                symbol = Symbol(item.name, 0, item)
                if item.defined and item.attributes.has("thread_local") and not expression.steps and len(parts) == 1:
                    return None if expression.bits else self._thread_local(item)
                if not is_always_there(symbol):
                    continue
                operands.append(Address(surroundings.word, symbol))
            description.add(expression.contents(operands, surroundings.word), expression.offset, expression.bits)
            if not expression.bits:
                break
        return description.code()

    def _thread_local(self, item: ir.Global) -> Buffer | None:
        return self.surroundings.target.thread_local_address(self.surroundings.format.name(item))


def _expression(pair: Node) -> Expression:
    return Expression(pair.written("expr").partition("(")[2].removesuffix(")"))
