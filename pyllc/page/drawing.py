"""Draws a control-flow graph as SVG: blocks in rows by their longest way from the entry, back edges to the side."""

from __future__ import annotations

from typing import Final

from pyllc.mir.code import Block
from pyllc.mir.function import Function

COLUMN: Final = 84
ROW: Final = 56
HALF_WIDTH: Final = 30
HALF_HEIGHT: Final = 11


def _successors(fn: Function) -> dict[Block, list[Block]]:
    found = {
        block: [arg for inst in block.instrs() for arg in inst.args if inst.op.effects and isinstance(arg, Block)]
        for block in fn.blocks
    }
    for block, following in zip(fn.blocks, fn.blocks[1:], strict=False):
        found[block] += [following] * block.falls_through
    return {block: list(dict.fromkeys(succs + block.targets())) for block, succs in found.items()}


def _rows(fn: Function, succs: dict[Block, list[Block]]) -> dict[Block, int]:
    finished, stack, seen = [], [(fn.entry, list(succs[fn.entry]))], {fn.entry}
    while stack:
        if not stack[-1][1]:
            finished.append(stack.pop()[0])
        elif (succ := stack[-1][1].pop()) not in seen:
            seen.add(succ)
            stack.append((succ, list(succs[succ])))
    rows, places = dict.fromkeys(fn.blocks, 0), {block: place for place, block in enumerate(finished)}
    for block in reversed(finished):
        for succ in succs[block]:
            if places[succ] < places[block]:
                rows[succ] = max(rows[succ], rows[block] + 1)
    return rows


def graph_picture(fn: Function) -> str:
    succs = _successors(fn)
    centres, counts = {}, dict[int, int]()
    for block, row in _rows(fn, succs).items():
        counts[row] = counts.get(row, 0) + 1
        centres[block] = (COLUMN * counts[row], ROW * row + ROW // 2)
    shapes = []
    for block, (x, y) in centres.items():
        for to_x, to_y in [centres[succ] for succ in succs[block]]:
            if to_y == y + ROW:
                way = f"M{x} {y + HALF_HEIGHT}L{to_x} {to_y - HALF_HEIGHT}"
            else:
                side = HALF_WIDTH if to_y > y else -HALF_WIDTH
                bend = f"{x + 2 * side} {y + 20} {to_x + 2 * side} {to_y - 20}"
                way = f"M{x + side} {y + 4}C{bend} {to_x + side} {to_y - 4}"
            shapes.append(f'<path d="{way}"/>')
    for block, (x, y) in centres.items():
        box = f'x="{x - HALF_WIDTH}" y="{y - HALF_HEIGHT}" width="{2 * HALF_WIDTH}" height="{2 * HALF_HEIGHT}"'
        shapes.append(f'<rect {box} rx="4"/><text x="{x}" y="{y + 4}">{block!r}</text>')
    return f'<svg width="{COLUMN * (max(counts.values()) + 1)}" height="{ROW * len(counts)}">{"".join(shapes)}</svg>'
