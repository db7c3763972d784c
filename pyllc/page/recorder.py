"""The page of `-html`: a function's IR, its machine IR after each pass that changed it, and its assembly."""

from __future__ import annotations

import re
from html import escape
from pathlib import Path
from typing import Final

from pyllc.emit.printer import Printer
from pyllc.ir.syntax import name_of
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.text.printer import block_header, instruction_text
from pyllc.page.drawing import graph_picture

WORD: Final = re.compile(r'%"[^"]*"|[%$]?[-\w.]+')


class Line:
    """`values` has the virtual register that each word of the text stands for."""

    def __init__(self, text: str, values: dict[str, Reg], mark: str = "") -> None:
        self.text = text
        self.values = values
        self.mark = mark

    def html(self) -> str:
        parts, at = [], 0
        for match in WORD.finditer(self.text):
            if match[0] in self.values:
                value = self.values[match[0]].current()
                parts += [escape(self.text[at : match.start()]), f'<b data-v="{value!r}">{escape(match[0])}</b>']
                at = match.end()
        return f'<div class="{self.mark}">{"".join(parts)}{escape(self.text[at:])}&nbsp;</div>'


def _column(title: str, content: str, kind: str = "pass") -> str:
    return f'<details open class="{kind}"><summary>{escape(title)}</summary><div class="code">{content}</div></details>'


def _code(lines: list[Line]) -> str:
    return "".join([line.html() for line in lines])


class Recorder:
    """An instruction keeps its operands' virtual registers in mind after they have become physical ones."""

    def __init__(self) -> None:
        self.columns: list[tuple[str, list[Line]]] = []
        self.texts: dict[Instr, str] = {}
        self.virtual: dict[Instr, list[Reg]] = {}
        self.layout: list[str] = []
        self.picture = ""

    def _values(self, inst: Instr) -> dict[str, Reg]:
        regs = inst.defs + inst.regs()
        if any([reg.unit < 0 for reg in regs]) or len(self.virtual.setdefault(inst, regs)) != len(regs):
            self.virtual[inst] = regs
        pairs = list(zip(regs, self.virtual[inst], strict=True))[::-1]  # A result's name wins.
        return {word: value for reg, value in pairs for word in (repr(reg), reg.name)}

    def after(self, name: str, fn: Function) -> None:
        texts = {inst: instruction_text(inst, fn) for inst in fn.instrs()}
        gone: dict[Instr | None, list[Line]] = {}  # By the surviving instruction that they followed.
        last = None
        for inst, text in self.texts.items():
            if inst in texts:
                last = inst
            else:
                gone.setdefault(last, []).append(Line(f"  {text}", {}, "gone"))
        lines = gone.get(None, [])
        for block in fn.blocks:
            lines.append(Line(block_header(block), {}, "label"))
            for inst in block.instrs():
                changed = self.columns and self.texts.get(inst) != texts[inst]
                lines += [Line(f"  {texts[inst]}", self._values(inst), "new" if changed else ""), *gone.get(inst, [])]
        layout = [line.text for line in lines if line.mark != "gone"]
        if layout != self.layout:
            self.columns.append((name, lines))
            if len(fn.blocks) > 1 or not self.picture:
                self.picture = graph_picture(fn)
        self.texts, self.layout = texts, layout

    def finish(self, fn: Function, printer: Printer, assembly: str) -> str:
        source = [
            f"define @{fn.name}({', '.join([f'%{name}' for name in fn.source.parameters])}) {{",
            *fn.source.body.split("\n"),
            "}",
        ]
        named = {
            word: regs[0]
            for word in WORD.findall("\n".join(source))
            if word[0] == "%" and (regs := fn.locals.get(name_of(word)))
        }
        columns = [_column("input", _code([Line(line, named) for line in source]), "input")]
        columns.append(_column("control flow", self.picture, "graph"))
        columns += [_column(name, _code(lines)) for name, lines in self.columns]
        if not printer.options.stops_early:
            columns.append(_column("assembly", _code(self._assembly(fn, printer, assembly)), "output"))
            for title, table in printer.tables(fn).items():
                rows = ["".join([f"<td>{escape(cell)}</td>" for cell in row]) for row in table]
                columns.append(_column(title, f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>", "groups"))
        return f'<section data-name="{escape(fn.name)}">{"".join(columns)}</section>'

    def _assembly(self, fn: Function, printer: Printer, assembly: str) -> list[Line]:
        """Each line has the values of the next instruction whose text starts as it does."""
        printed = [(line, inst) for inst in fn.instrs() for line in printer.instruction(fn, inst).split("\n")]
        waiting: dict[str, list[Instr]] = {}
        for line, inst in reversed(printed):
            waiting.setdefault(_words(line), []).append(inst)
        lines = []
        for line in printer.code([assembly]).split("\n"):
            makers = waiting.get(_words(line))
            lines.append(Line(line.expandtabs(), self._values(makers.pop()) if makers else {}))
        return lines


def _words(line: str) -> str:
    return " ".join(line.split()[:2])


def document(views: list[str]) -> str:
    return Path(__file__).with_name("page.html").read_text("utf-8").replace("<!-- functions -->", "\n".join(views))
