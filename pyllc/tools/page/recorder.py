"""Watches a function go through the passes: a column for its IR, for each pass that changes it, and for its output."""

from __future__ import annotations

import re
from typing import Final

from pyllc.emit.emitter import Emitter
from pyllc.ir.syntax import name_of
from pyllc.mir.code import Instr
from pyllc.mir.function import Function
from pyllc.rules.rewriter import FIRED
from pyllc.rules.source import CONTINUATIONS, Statement
from pyllc.tools.page import mentions
from pyllc.tools.page.assembly import assembly_column, tables
from pyllc.tools.page.changes import Comparison, Listing
from pyllc.tools.page.columns import Column, Heirs, Line, Mention
from pyllc.tools.page.drawing import graph_picture
from pyllc.tools.page.graph import Graph, graph_of
from pyllc.tools.page.markup import function_markup
from pyllc.tools.page.values import Tracker, names

LOCAL: Final = re.compile(r'%"[^"]*"|%[-\w.$]+')
PLAIN_NAME: Final = re.compile(r"[-\w.$]+", re.ASCII)


class Recorder:
    def __init__(self) -> None:
        self.columns: list[Column] = []
        self.tracker = Tracker()
        self.listing: Listing | None = None
        self.graph: Graph | None = None
        self.makers: dict[Instr, str] = {}  # The pass after which each instruction was first seen.
        self.rules: set[str] = set()  # The origins that the lines name.

    def after(self, name: str, fn: Function) -> None:
        """Adds a column for a pass, if it changed the function."""
        old, new = self.listing, Listing(fn)
        if old is not None and new.text() == old.text() and new.homes == old.homes:
            return
        self.listing = new
        heirs = self.tracker.update(fn)
        for inst in new.texts:
            self.makers.setdefault(inst, name)
        if old is None:
            column, heirs = self._input(fn)
            self.columns.append(column)
        lines = Comparison(old or new, new, lambda inst: self._machine_line(new.texts[inst], inst)).lines()
        self.columns.append(Column(name, lines, heirs, self._picture(fn)))

    def finish(self, fn: Function, emitter: Emitter) -> str:
        """The function's part of the page."""
        if not self.columns:
            self.columns.append(self._input(fn)[0])
        views = []
        if not emitter.options.stops_early:
            if self.listing is None:
                self.tracker.update(fn)
            self.columns.append(assembly_column(fn, emitter, self._assembly_line))
            views = tables(fn, emitter, self._assembly_line)
        statements = {statement.origin: statement for statement in FIRED}
        rules = {origin: _rule_text(statements[origin]) for origin in sorted(self.rules) if origin in statements}
        return function_markup(fn.name, self.columns, views, rules)

    def _input(self, fn: Function) -> tuple[Column, Heirs]:
        """The function's IR, and the registers that the translator has made of its values."""
        parameters = ", ".join(f"%{_spelled(name)}" for name in fn.source.parameters)
        lines, heirs = [], {}
        for text in f"define @{_spelled(fn.name)}({parameters}) {{\n{fn.source.body}\n}}".split("\n"):
            line = Line(text)
            for match in LOCAL.finditer(text):
                regs = fn.locals.get(name_of(match[0]))
                if regs:
                    heirs[match[0]] = names(self.tracker.standing_for(regs))
                    is_result = text.startswith(" = ", match.end())
                    line.mentions.append(Mention(match.start(), match.end(), [match[0]], is_result))
            lines.append(line)
        return Column("input", lines), heirs

    def _picture(self, fn: Function) -> str:
        """The control-flow graph, if it has changed. A function that has always been one block needs none."""
        if self.graph is None and len(fn.blocks) <= 1:
            return ""
        old, self.graph = self.graph, graph_of(fn)
        return "" if old is not None and old.has_shape_of(self.graph) else graph_picture(self.graph)

    def _machine_line(self, text: str, inst: Instr) -> Line:
        return self._line(text, inst, mentions.in_machine_ir(text, inst, self.tracker.labels[inst]))

    def _assembly_line(self, text: str, inst: Instr) -> Line:
        return self._line(text, inst, mentions.in_assembly(text, inst, self.tracker.labels[inst]))

    def _line(self, text: str, inst: Instr, found: list[Mention]) -> Line:
        rule = inst.origin if ":" in inst.origin else ""  # Under `-explain`, an origin may be a pass.
        self.rules.add(rule)
        return Line(text, found, maker=self.makers.get(inst, ""), rule=rule)


def _spelled(name: str) -> str:
    """A name as LLVM prints it after its sigil. `name_of` leaves a quote on a quoted number."""
    if PLAIN_NAME.fullmatch(name):
        return name
    if name.startswith('"') and name[1:].isdigit():
        return f'{name}"'
    spelled = [
        chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\' else f"\\{byte:02X}"
        for byte in name.encode(errors="surrogateescape")
    ]
    return f'"{"".join(spelled)}"'


def _rule_text(statement: Statement) -> str:
    """A rule as its file has it, with any template not filled in."""
    with open(statement.file, encoding="utf-8") as stream:
        first, *rest = [" ".join(line.split()) for line in stream.read().split("\n")[statement.line - 1 :]]
    lines = [first]
    for line in rest:
        if not line.startswith(CONTINUATIONS) and not lines[-1].endswith(","):
            break
        lines.append(line)
    return "\n  ".join(lines)
