"""Compares a function's machine IR with what the pass before left: what is new, changed, moved or removed."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from typing import TypeVar

from pyllc.mir.code import Instr
from pyllc.mir.function import Function
from pyllc.mir.text.printer import block_header, instruction_text
from pyllc.tools.page.columns import Line

T = TypeVar("T")


class Listing:
    """The text of a function at one moment. Blocks go by name, as a pass may make a new one of an old number."""

    def __init__(self, fn: Function) -> None:
        self.headers = {repr(block): block_header(block) for block in fn.blocks}
        self.blocks = {repr(block): block.instrs() for block in fn.blocks}
        self.homes = {inst: name for name, instrs in self.blocks.items() for inst in instrs}
        self.texts = {inst: f"  {instruction_text(inst, fn)}" for inst in self.homes}

    def text(self) -> list[str]:
        lines = []
        for name, instrs in self.blocks.items():
            lines += [self.headers[name], *[self.texts[inst] for inst in instrs]]
        return lines


def in_same_order(old: list[T], new: list[T]) -> set[T]:
    """The most items that are in the same order in both lists: a longest increasing subsequence, by patience sort."""
    positions = {item: position for position, item in enumerate(old)}
    ends: list[int] = []  # For each length, the least old position at which a subsequence of that length ends.
    earlier: dict[int, int] = {}
    for position in [positions[item] for item in new if item in positions]:
        length = bisect_left(ends, position)
        earlier[position] = ends[length - 1] if length else -1
        ends[length : length + 1] = [position]
    found = set()
    position = ends[-1] if ends else -1
    while position >= 0:
        found.add(old[position])
        position = earlier[position]
    return found


def _removed_after(old: list[T], settled: set[T], is_removed: Callable[[T], bool]) -> dict[T | None, list[T]]:
    """The removed items, by the settled one that they followed; None for those ahead of the first."""
    removed: dict[T | None, list[T]] = {}
    anchor = None
    for item in old:
        if item in settled:
            anchor = item
        elif is_removed(item):
            removed.setdefault(anchor, []).append(item)
    return removed


class Comparison:
    """`line_of` gives an instruction's line, with no marks."""

    def __init__(self, old: Listing, new: Listing, line_of: Callable[[Instr], Line]) -> None:
        self.old = old
        self.new = new
        self.line_of = line_of

    def lines(self) -> list[Line]:
        """The new lines with their marks, and the removed ones where they stood."""
        old, new = self.old, self.new
        settled = in_same_order(list(old.blocks), list(new.blocks))
        removed = _removed_after(list(old.blocks), settled, lambda name: name not in new.blocks)
        lines = self._removed_blocks(removed.get(None, []))
        for name, text in new.headers.items():
            header = Line(text, styles=["label"], block=name)
            if name not in old.blocks:
                header.styles.append("new")
            elif name not in settled:
                header.styles.append("moved")
            lines += [header, *self._block(name), *self._removed_blocks(removed.get(name, []))]
        return lines

    def _block(self, name: str) -> list[Line]:
        old, new = self.old, self.new
        before = old.blocks.get(name, [])
        settled = in_same_order(before, new.blocks[name])
        removed = _removed_after(before, settled, lambda inst: inst not in new.texts)
        lines = self._removed_instructions(removed.get(None, []))
        for inst in new.blocks[name]:
            line = self.line_of(inst)
            if old.texts.get(inst) != new.texts[inst]:
                line.styles.append("new")
            if inst in old.texts and inst not in settled:
                line.styles.append("moved")
                line.moved_from = "" if old.homes[inst] == name else old.homes[inst]
            lines += [line, *self._removed_instructions(removed.get(inst, []))]
        return lines

    def _removed_instructions(self, instrs: list[Instr]) -> list[Line]:
        return [Line(self.old.texts[inst], styles=["gone"]) for inst in instrs]

    def _removed_blocks(self, names: list[str]) -> list[Line]:
        lines = []
        for name in names:
            lines.append(Line(self.old.headers[name], styles=["label", "gone"]))
            lines += self._removed_instructions([inst for inst in self.old.blocks[name] if inst not in self.new.texts])
        return lines
