"""Prints the debug information within a function. `debug_parser` reads it, and docs/mir.md describes it."""

from __future__ import annotations

from pyllc.mir.code import Instr, Note, Reg
from pyllc.mir.debug.bindings import Environment, Piece, Term
from pyllc.mir.debug.salvage import Salvager
from pyllc.mir.debug.terms import Address, Computed, Constant, Held, is_unknown
from pyllc.mir.function import Function
from pyllc.mir.operands import StackObject
from pyllc.mir.text.operands import operand_text


def term_text(term: Term) -> str:
    if isinstance(term, Held):
        what = operand_text(term.reg)
        if not is_unknown(term.otherwise):
            what += f" or {term_text(term.otherwise)}"
    elif isinstance(term, Constant):
        what = operand_text(term.value)
    elif isinstance(term, Address):
        what = "cfa" if term.of is None else operand_text(term.of)
    elif isinstance(term, Computed):
        what = f"{term.op.name}({', '.join([term_text(arg) for arg in term.args])})"
    else:
        what = "unknown"
    return f"s{term.bits} {what}" if term.bits else what


def _piece_text(piece: Piece) -> str:
    variable = piece.variable
    inlined = f" at {variable.inlined_at}" if variable.inlined_at else ""
    bits = f" [{piece.offset}, {piece.bits}]" if piece.bits else ""
    return variable.node + inlined + bits


def _location_text(location: Reg | StackObject | None) -> str:
    return "unknown" if location is None else operand_text(location)


def note_lines(notes: list[Note]) -> list[str]:
    return [f"DBG_HOLDS {_location_text(note.dest)}, {_location_text(note.source)}, {note.size}" for note in notes]


def home_lines(fn: Function) -> list[str]:
    return [f"DBG_HOME {operand_text(slot)}, {term_text(home)}" for slot, home in fn.debug.homes.items()]


class BindingPrinter:
    """It is given the instructions in the order of the text, and says how each one's variables differ from the last."""

    def __init__(self, fn: Function) -> None:
        self.salvager = None if fn.stage.physical else Salvager(fn)
        self.environment = Environment()
        self.shown: dict[Piece, str] = {}

    def _text(self, term: Term) -> str:
        term = term if self.salvager is None else self.salvager.current(term)
        return "unknown" if is_unknown(term) else term_text(term)

    def lines_before(self, inst: Instr) -> list[str]:
        location, lines = inst.debug_loc, []
        if location is None:
            return []
        for binding in self.environment.move_to(location.bindings):
            piece = binding.piece
            text = self._text(self.environment.term(piece))
            if text != self.shown.get(piece, "unknown"):
                self.shown[piece] = text
                lines.append(f"DBG_VALUE {_piece_text(piece)}, {text}")
        if inst.op.call:
            lines += [f"DBG_ARGUMENT ${each.register}, {self._text(each.term)}" for each in location.arguments]
        return lines
