"""Literals and the reach of calls.

`l32r` reads from up to 256 KiB before itself, so literals stand in the code's own section, ahead of the function, and a
large function has islands of them. Functions are printed apart from one another, with marks between NULs for what
only the whole file decides: a function shares the literals of earlier ones, and a far call goes through a veneer.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir.code import Block, Instr
from pyllc.mir.function import Function

LONGEST_STRETCH: Final = 40_000  # Between pools. With its literals and relaxed branches, a jump still crosses it.
REACH: Final = {"literal": 220_000, "call": 440_000, "jump": 110_000}  # With room for what the assembler may add.
VENEER_SIZE: Final = 12


def add_islands(fn: Function) -> None:
    """Needs the final layout. Each island is a POOL after a jump; calls in such a function take a literal."""
    machine, order, length = fn.machine, [], 0
    for block in list(fn.blocks):
        cuts: list[Instr] = []
        for inst in block.instrs():
            if length > LONGEST_STRETCH and (inst.prev is None or not inst.prev.terminator):
                cuts.append(inst)
                length = 0
            length += machine.size(inst)
        added: list[Block] = []
        for inst in reversed(cuts):
            island, tail = fn.new_block(), fn.split_block(block, inst)
            block.insert(machine.jump(block, tail))
            island.insert(Instr(machine.isa["POOL"], [], [0], island))
            added = [island, tail, *added]
            fn.facts["islands"] = 1
        order += [block, *added]
    fn.blocks = order
    pool: Instr | None = None
    for inst in fn.instrs() if fn.fact("islands") else []:
        if "far" in inst.op.tags:
            inst.op = machine.isa[inst.op.tags["far"]]
        if inst.op.name == "POOL":
            pool, inst.args[0] = inst, 3
        elif pool is not None and inst.op.syntax.startswith("l32r"):
            pool.args[0] = pool.imm(0) + 4


def mark(*fields: object) -> str:
    return "\0" + "\r".join([str(field) for field in fields]) + "\0"


class Linker:
    """Resolves the marks. `pool` has the section, a name and the most bytes until the next; the others have a value."""

    def __init__(self, texts: list[str]) -> None:
        self.functions = [text.split("\0") for text in texts]
        self.places: dict[str, int] = {}  # Of functions, within their sections.
        self.pooled: dict[tuple[str, str], tuple[str, int]] = {}  # The label and place of the latest of each literal.
        self.count = 0
        ends: dict[str, int] = {}
        for parts in self.functions:
            for part in parts[1::2]:
                if part.startswith("pool"):
                    _, section, name, size = part.split("\r")
                    self.places[name] = ends.get(section, 0)
                    ends[section] = self.places[name] + int(size)

    def texts(self) -> list[str]:
        return [self._resolved(parts) for parts in self.functions]

    def _resolved(self, parts: list[str]) -> str:
        pool, section, start, end = 0, "", 0, 0
        veneers: dict[str, str] = {}
        for index in range(1, len(parts), 2):
            kind, *fields = parts[index].split("\r")
            if kind == "pool":
                pool, section, start = index, fields[0], self.places[fields[1]]
                end, parts[index] = start + int(fields[2]), "\t.p2align\t2"
                continue
            value = fields[0]
            if kind != "literal" and max(end - self.places[value], self.places[value] - start) < REACH[kind]:
                parts[index] = fields[1]
                continue
            label, place = self.pooled.get((section, value), ("", -REACH["literal"]))
            if end - place >= REACH["literal"]:
                label, self.count = f".LCPI{self.count}", self.count + 1
                self.pooled[section, value] = label, start
                parts[pool] += f"\n{label}:\n\t.long\t{value}"
            if kind != "literal" and value not in veneers:
                veneers[value], self.count = f".Lveneer{self.count}", self.count + 1
                parts[pool] += f"\n{veneers[value]}:\n\tl32r\ta9, {label}\n\tjx\ta9\n\t.p2align\t2"
            parts[index] = label if kind == "literal" else veneers[value]
        return "".join(parts)
