"""Reads a function's debug records, as assignments to its variables.

`#dbg_value` gives a value, and `#dbg_declare` an address. `#dbg_assign` gives both, and is linked to the store that it
describes: the variable is in memory from the later of the two on, and unknown between them or if the store has gone.
"""

from __future__ import annotations

import re
from typing import Final

from pyllc.ir import module as ir
from pyllc.ir.syntax import Cursor
from pyllc.mir.debug.bindings import Variable
from pyllc.mir.debug.expressions import Expression
from pyllc.mir.function import Function
from pyllc.support.errors import CompileError

EXPRESSION: Final = r"!DIExpression\(([^)]*)\)"
RECORD: Final = rf" *#dbg_(\w+)\((.*?), (!\d+), {EXPRESSION}, (?:(!\d+), (.*), {EXPRESSION}, )?(!\d+)\)"
LABEL: Final = r" *#dbg_label\((!\d+), (!\d+)\)"

Point = ir.Instruction | ir.BasicBlock  # Just ahead of an instruction, or at the end of a block.


class Source:
    """What a record says of its variable: an expression of values of the IR, which gives the value or the address."""

    def __init__(self, operands: list[ir.Value], expression: Expression, is_address: bool) -> None:
        self.operands = operands
        self.expression = expression
        self.is_address = is_address


class Assignment:
    """`bits` is 0 for all of the variable. Without a `source`, the value is unknown."""

    def __init__(self, point: Point, variable: Variable, offset: int, bits: int, source: Source | None) -> None:
        self.point = point
        self.variable = variable
        self.offset = offset
        self.bits = bits
        self.source = source
        self.reserves = False  # Whether it only says that a fixed place on the stack is the variable's.
        self.follows_store = False  # Whether it only says that this place has been written.

    def again(self, point: Point, source: Source | None) -> Assignment:
        return Assignment(point, self.variable, self.offset, self.bits, source)


class RecordReader:
    """`blocks` are those that can be reached, in reverse post-order."""

    def __init__(self, fn: Function, blocks: list[ir.BasicBlock]) -> None:
        self.fn = fn
        self.blocks = blocks
        self.cursor = Cursor(fn.module)
        self.fixed = {i.name for i in blocks[0].instructions if i.opcode == "alloca" and _has_fixed_size(i)}
        self.assignments: list[Assignment] = []
        self._expressions: dict[str, Expression] = {}
        self._stores: dict[str, list[ir.Instruction]] = {}  # By link: what follows each.
        self._passed: dict[str, ir.BasicBlock] = {}  # By link: the block of the latest store that has been read.
        self._reserving: set[str] = set()  # The links of allocas.

    def read(self) -> list[Assignment]:
        """Those at one point are in order."""
        for block in self.blocks:
            for i, following in zip(block.instructions, block.instructions[1:], strict=False):
                if i.attached("DIAssignID"):
                    self._stores.setdefault(i.attached("DIAssignID"), []).append(following)
        for block in self.blocks:
            for i in block.instructions:
                for record in i.records:
                    self._read_record(record, i, block)
                link = i.attached("DIAssignID")
                if link:
                    self._passed[link] = block
                    if i.opcode == "alloca":
                        self._reserving.add(link)
        return self.assignments

    def _variable(self, node: str, location: str) -> Variable:
        return self.fn.debug.variable(node, self.fn.module.metadata[location].written("inlinedAt"))

    def _expression(self, text: str) -> Expression:
        if text not in self._expressions:
            self._expressions[text] = Expression(text)
        return self._expressions[text]

    def _source(self, operands: str, expression: str, is_address: bool) -> Source | None:
        """None for an undefined operand, and for one that the compiler could not take either."""
        cursor = self.cursor
        try:
            if operands.startswith("!DIArgList("):
                cursor.start(operands.removeprefix("!DIArgList("))
                values = cursor.values_until(")")
            elif operands.startswith("!"):
                return None
            else:
                cursor.start(operands)
                values = [cursor.typed_value()]
        except CompileError:
            return None
        if any([isinstance(value, ir.Undefined) for value in values]):
            return None
        return Source(values, self._expression(expression), is_address)

    def _is_fixed(self, source: Source | None) -> bool:
        if source is None or len(source.operands) != 1:
            return False
        address = source.operands[0]
        return isinstance(address, ir.Local) and address.name in self.fixed

    def _read_record(self, text: str, i: ir.Instruction, block: ir.BasicBlock) -> None:
        match = re.fullmatch(RECORD, text)
        if match is None:
            self._read_label(text, i, block)
            return
        kind, expression = match[1], self._expression(match[4])
        assignment = Assignment(i, self._variable(match[3], match[8]), expression.offset, expression.bits, None)
        self.assignments.append(assignment)
        memory = self._source(match[6], match[7], True) if kind == "assign" else None
        if memory is not None:
            self._link(assignment, match[5], memory, block)
            return
        assignment.source = self._source(match[2], match[4], kind == "declare")
        assignment.reserves = kind == "declare" and self._is_fixed(assignment.source)

    def _read_label(self, text: str, i: ir.Instruction, block: ir.BasicBlock) -> None:
        """A label is a variable that has a value, any value, in the rest of its block."""
        match = re.fullmatch(LABEL, text)
        if match is not None:
            assignment = Assignment(i, self._variable(match[1], match[2]), 0, 0, self._source("i8 0", "", False))
            self.assignments += [assignment, assignment.again(block, None)]

    def _link(self, marker: Assignment, link: str, memory: Source, block: ir.BasicBlock) -> None:
        """For a `#dbg_assign` whose variable has a place in memory."""
        stored_in = self._passed.get(link)
        if stored_in is not None:
            marker.source = memory
            marker.reserves = link in self._reserving and self._is_fixed(memory)
            marker.follows_store = stored_in is block
        if stored_in is not block and link not in self._reserving:  # The store has been moved away.
            for following in self._stores.get(link, []):
                self.assignments.append(marker.again(following, memory if stored_in is None else None))


def _has_fixed_size(alloca: ir.Instruction) -> bool:
    return all([isinstance(operand, ir.Bits) for operand in alloca.operands])
