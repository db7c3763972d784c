"""The page of `-html`: a function's IR, its machine IR after each pass that changed it, and its assembly."""

from __future__ import annotations

import re
from collections import deque
from html import escape
from pathlib import Path
from typing import Final

from pyllc.emit.emitter import Emitter
from pyllc.ir.syntax import name_of
from pyllc.mc.fragments import Placeholder
from pyllc.mc.text import TextWriter
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.text.printer import block_header, instruction_text
from pyllc.tools.page.drawing import graph_picture

WORD: Final = re.compile(r'%"[^"]*"|[%$]?[-\w.]+')


class Line:
    """One line of a column. `values` has the virtual register that each word stands for; `style` is a CSS class."""

    def __init__(self, text: str, values: dict[str, Reg], style: str = "") -> None:
        self.text = text
        self.values = values
        self.style = style

    def html(self) -> str:
        parts = []
        done = 0  # How much of the text is in `parts`.
        for match in WORD.finditer(self.text):
            if match[0] in self.values:
                value = self.values[match[0]].current()
                parts.append(escape(self.text[done : match.start()]))
                parts.append(f'<b data-v="{value!r}">{escape(match[0])}</b>')
                done = match.end()
        parts.append(escape(self.text[done:]))
        return f'<div class="{self.style}">{"".join(parts)}&nbsp;</div>'


class Recorder:
    """Watches one function go through the passes, and makes its section of the page."""

    def __init__(self) -> None:
        self.columns: list[tuple[str, list[Line]]] = []  # A pass's name, and the lines after it.
        self.texts: dict[Instr, str] = {}  # As the last pass left them.
        self.listing: list[str] = []  # The same, with the blocks' headers.
        self.virtual: dict[Instr, list[Reg]] = {}  # Each instruction's registers, when it last had a virtual one.
        self.picture = ""

    def after(self, name: str, fn: Function) -> None:
        """Adds a column for a pass, if it changed the function."""
        texts = {inst: instruction_text(inst, fn) for inst in fn.instrs()}
        lines = self._differences(fn, texts)
        listing = [line.text for line in lines if line.style != "gone"]
        if listing != self.listing:
            self.columns.append((name, lines))
            if len(fn.blocks) > 1 or not self.picture:  # A pass that joins all blocks into one leaves the old picture.
                self.picture = graph_picture(fn)
        self.texts = texts
        self.listing = listing

    def finish(self, fn: Function, emitter: Emitter) -> str:
        """The function's section of the page."""
        columns = [_column("input", _code(_input_lines(fn)), "input"), _column("control flow", self.picture, "graph")]
        columns += [_column(name, _code(lines), "pass") for name, lines in self.columns]
        if not emitter.options.stops_early:
            columns.append(_column("assembly", _code(self._assembly(fn, emitter)), "output"))
            columns += [_column(title, _table(rows), "groups") for title, rows in emitter.tables(fn).items()]
        return f'<section data-name="{escape(fn.name)}">{"".join(columns)}</section>'

    def _differences(self, fn: Function, texts: dict[Instr, str]) -> list[Line]:
        """The function's lines, with the new and changed ones marked, and the removed ones where they stood."""
        removed = self._removed(texts)
        lines = removed.get(None, [])
        for block in fn.blocks:
            lines.append(Line(block_header(block), {}, "label"))
            for inst in block.instrs():
                is_new = bool(self.columns) and self.texts.get(inst) != texts[inst]
                lines.append(Line(f"  {texts[inst]}", self._values(inst), "new" if is_new else ""))
                lines += removed.get(inst, [])
        return lines

    def _removed(self, texts: dict[Instr, str]) -> dict[Instr | None, list[Line]]:
        """The lines that a pass removed, by the surviving instruction that they followed."""
        removed: dict[Instr | None, list[Line]] = {}
        survivor = None
        for inst, text in self.texts.items():
            if inst in texts:
                survivor = inst
            else:
                removed.setdefault(survivor, []).append(Line(f"  {text}", {}, "gone"))
        return removed

    def _values(self, inst: Instr) -> dict[str, Reg]:
        """The virtual register that each register's name stands for in an instruction, even after allocation."""
        regs = inst.defs + inst.regs()
        has_virtual = any(not reg.physical for reg in regs)
        if has_virtual or inst not in self.virtual or len(self.virtual[inst]) != len(regs):
            self.virtual[inst] = regs
        values: dict[str, Reg] = {}
        for reg, value in zip(regs, self.virtual[inst], strict=True):  # Results come first, so their names win.
            values.setdefault(repr(reg), value)
            values.setdefault(reg.name, value)
        return values

    def _assembly(self, fn: Function, emitter: Emitter) -> list[Line]:
        """The lines of the assembly. Each has the values of the next instruction whose text starts as it does."""
        waiting: dict[str, deque[Instr]] = {}
        writer = TextWriter(fn.machine.isa)
        for inst in fn.instrs():
            fragment = emitter.instruction(fn, inst)
            if isinstance(fragment, Placeholder):
                continue
            for text in writer.text(fragment).split("\n"):
                waiting.setdefault(_first_words(text), deque()).append(inst)
        lines = []
        for text in writer.write(emitter.code([emitter.function(fn)])).split("\n"):
            candidates = waiting.get(_first_words(text))
            values = self._values(candidates.popleft()) if candidates else {}
            lines.append(Line(text.expandtabs(), values))
        return lines


def _first_words(line: str) -> str:
    """The mnemonic and the first operand."""
    return " ".join(line.split()[:2])


def _input_lines(fn: Function) -> list[Line]:
    """The function's IR. A value stands for the first register that the translator made of it."""
    parameters = ", ".join(f"%{name}" for name in fn.source.parameters)
    text = f"define @{fn.name}({parameters}) {{\n{fn.source.body}\n}}"
    values = {}
    for word in WORD.findall(text):
        if word.startswith("%") and fn.locals.get(name_of(word)):
            values[word] = fn.locals[name_of(word)][0]
    return [Line(line, values) for line in text.split("\n")]


def _column(title: str, content: str, style: str) -> str:
    summary = f"<summary>{escape(title)}</summary>"
    return f'<details open class="{style}">{summary}<div class="code">{content}</div></details>'


def _code(lines: list[Line]) -> str:
    return "".join(line.html() for line in lines)


def _table(rows: list[list[str]]) -> str:
    parts = []
    for row in rows:
        cells = "".join(f"<td>{escape(cell)}</td>" for cell in row)
        parts.append(f"<tr>{cells}</tr>")
    return f"<table>{''.join(parts)}</table>"


def document(sections: list[str]) -> str:
    """The whole page, from the section of each function."""
    template = Path(__file__).with_name("page.html").read_text("utf-8")
    return template.replace("<!-- functions -->", "\n".join(sections))
