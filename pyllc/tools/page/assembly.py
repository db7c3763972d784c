"""The columns of a finished function: its assembly, and its target's tables."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable

from pyllc.emit.emitter import Emitter
from pyllc.mc import fragments as F
from pyllc.mc.text import TextWriter
from pyllc.mir.code import Instr
from pyllc.mir.function import Function
from pyllc.tools.page.columns import Column, Line, Table

LineMaker = Callable[[str, Instr], Line]  # Gives the line for some of an instruction's assembly.


def assembly_column(fn: Function, emitter: Emitter, line_of: LineMaker) -> Column:
    fragments = emitter.function(fn)
    instrs = _instructions(fn, emitter, fragments)
    writer = TextWriter(emitter.forms)
    lines = []
    for fragment in emitter.code([fragments]):
        if isinstance(fragment, F.Placeholder):  # Its debug entries.
            continue
        inst = instrs.get(fragment)
        for text in writer.text(fragment).expandtabs().split("\n"):
            lines.append(Line(text) if inst is None else line_of(text, inst))
    return Column("assembly", lines)


def _is_code(fragment: F.Fragment) -> bool:
    return isinstance(fragment, F.Instruction | F.Composite) or (
        isinstance(fragment, F.Assembly) and bool(fragment.function)
    )


def _instructions(fn: Function, emitter: Emitter, fragments: list[F.Fragment]) -> dict[F.Fragment, Instr]:
    """The instruction behind each fragment of code. They come in the same order."""
    instrs = [inst for inst in fn.instrs() if _is_code(emitter.instruction(fn, inst))]
    return dict(zip(filter(_is_code, fragments), instrs, strict=False))


def _bare(text: str) -> str:
    """An instruction without the punctuation that a table may leave out."""
    return re.sub(r"[\s*,]", "", text)


def tables(fn: Function, emitter: Emitter, line_of: LineMaker) -> list[Table]:
    """A cell belongs to the next instruction with its text."""
    found = []
    for title, (headings, *rows) in emitter.tables(fn).items():
        waiting: dict[str, deque[Instr]] = {}
        for inst in fn.instrs():
            fragment = emitter.instruction(fn, inst)
            if isinstance(fragment, F.Composite):
                waiting.setdefault(_bare(fragment.text()), deque()).append(inst)
        table = Table(title, headings, [])
        for row in rows:
            table.rows.append([])
            for cell in row:
                instrs = waiting.get(_bare(cell))
                table.rows[-1].append(line_of(cell, instrs.popleft()) if instrs else Line(cell))
        found.append(table)
    return found
