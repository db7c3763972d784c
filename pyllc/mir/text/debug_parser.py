"""Parses the debug information within a function, as `debug` prints it."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Note, Reg
from pyllc.mir.debug.bindings import UNKNOWN, Argument, Binding, DebugLoc, Piece, Term
from pyllc.mir.debug.salvage import note_parameters
from pyllc.mir.debug.terms import OPERATIONS, Address, Computed, Constant, Held
from pyllc.mir.function import Function
from pyllc.mir.operands import StackObject, Symbol
from pyllc.mir.text.operand_parser import OperandParser
from pyllc.mir.types import UNTYPED

DEEPEST_TERM: Final = 200


class DebugParser(OperandParser):
    def __init__(self, fn: Function) -> None:
        super().__init__(fn)
        self._bindings: Binding | None = None  # As of the lines so far.
        self._arguments: list[Argument] = []  # For the next instruction.

    def _debug_line(self) -> bool:
        """Gives whether the line is one of those that stand among the instructions."""
        debug = self.fn.debug
        if self.accept("DBG_VALUE"):
            piece = self._piece()
            self.expect(",")
            self._bindings = debug.bind(piece, self._term(0), self._bindings)
        elif self.accept("DBG_ARGUMENT"):
            register = self._location()
            if not isinstance(register, Reg):
                raise self.error("expected a physical register", 1)
            self.expect(",")
            self._arguments.append(Argument(register.name, self._term(0)))
            debug.arguments.append(self._arguments[-1])
        elif self.accept("DBG_HOLDS"):
            block = self.fn.blocks[-1]
            block.add_notes(block.last, [self._note()])
        else:
            return False
        return True

    def _debug_loc(self) -> DebugLoc | None:
        """What follows an instruction's operands and its access."""
        arguments, self._arguments = self._arguments, []
        if not self.peek().startswith("!"):
            return None
        location = DebugLoc(self.take(), self._bindings, self.accept("merged"))
        location.arguments = arguments
        return location

    def _home(self) -> None:
        slot = self._operand()
        if not isinstance(slot, StackObject):
            raise self.error("expected a stack object", 1)
        self.expect(",")
        self.fn.debug.homes[slot] = self._term(0)

    def _finish_debug(self) -> None:
        if self.fn.debug.has_values and not self.fn.stage.selected:
            note_parameters(self.fn)

    def _metadata(self, *kinds: str) -> str:
        reference = self.take()
        if self.fn.module.metadata[reference].kind not in kinds:
            raise self.error(f"expected a {' or a '.join(kinds)} of the module", 1)
        return reference

    def _piece(self) -> Piece:
        node = self._metadata("DILocalVariable", "DILabel")
        variable = self.fn.debug.variable(node, self._metadata("DILocation") if self.accept("at") else "")
        offset = bits = 0
        if self.accept("["):
            offset = self.count()
            self.expect(",")
            bits = self.count(1)
            self.expect("]")
        piece = variable.piece(offset, bits)
        if piece is None:
            raise self.error("this overlaps another piece of the variable", 1)
        return piece

    def _value(self) -> Reg:
        """After allocation, a virtual register has no definition: it only names a value."""
        word = self.peek()
        if not word.startswith("%") or not self.fn.stage.physical:
            return self._register()
        return self.regs.setdefault(word, Reg(self._numbered(self.take()[1:]), UNTYPED))

    def _location(self) -> Reg | StackObject:
        location = self._operand()
        if isinstance(location, StackObject) or (isinstance(location, Reg) and location.physical):
            return location
        raise self.error("expected a physical register or a stack object", 1)

    def _note(self) -> Note:
        dest = self._location()
        self.expect(",")
        source: Reg | StackObject | None = None
        if not self.accept("unknown"):
            source = self._value() if self.peek().startswith("%") else self._location()
        self.expect(",")
        return Note(dest, source, self.count())

    def _term(self, depth: int) -> Term:
        if depth == DEEPEST_TERM:
            raise self.error("this is nested too deeply")
        width = self.peek().removeprefix("s")
        bits = self._type().bits if width.isdecimal() and width != self.peek() else 0
        if self.accept("unknown"):
            return Term(bits)
        if not bits and self.peek() != G.LOAD.name:
            raise self.error("expected a type such as s32")
        if self.peek().startswith("G_"):
            return self._computed(bits, depth)
        if self.peek().startswith(("%", "$")):
            reg = self._value()
            return Held(bits, reg, self._term(depth + 1) if self.accept("or") else UNKNOWN)
        if self.accept("cfa"):
            return Address(bits, None)
        operand = self._operand()
        if isinstance(operand, int):
            return Constant(bits, operand)
        if isinstance(operand, Symbol | StackObject):
            return Address(bits, operand)
        raise self.error("expected a value", 1)

    def _computed(self, bits: int, depth: int) -> Term:
        op = G.BY_NAME[self.choice("operation", [each.name for each in OPERATIONS])]
        self.expect("(")
        args = [self._term(depth + 1)]
        while self.accept(","):
            args.append(self._term(depth + 1))
        if OPERATIONS[op] not in (0, len(args)):
            raise self.error(f"{op.name} takes {OPERATIONS[op]} operands")
        self.expect(")")
        return Computed(bits, op, args)
