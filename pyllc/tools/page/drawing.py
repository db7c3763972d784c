"""Draws a control-flow graph as SVG: blocks in rows by their longest way from the entry, back edges to the side."""

from __future__ import annotations

from typing import Final, NamedTuple

from pyllc.mir.code import Block
from pyllc.mir.function import Function

# In pixels.
COLUMN: Final = 84
ROW: Final = 56
HALF_WIDTH: Final = 30  # Of a block's box.
HALF_HEIGHT: Final = 11
CURVE_INSET: Final = 4  # A curved edge leaves below the middle of a box's side and arrives above it, so none meet.
CURVE_PULL: Final = 20  # How far its control points lie below its start and above its end.
BASELINE: Final = 4  # Of a box's text, below its centre.

Successors = dict[Block, list[Block]]


class Point(NamedTuple):
    x: int
    y: int


def _successors(fn: Function) -> Successors:
    """Each block's successors, read from its code: `Block.succs` may be stale between passes."""
    found: Successors = {}
    for index, block in enumerate(fn.blocks):
        succs: list[Block] = []
        for inst in block.instrs():
            if inst.op.effects:  # Such as the start of a hardware loop, which names a block but is no terminator.
                succs += [arg for arg in inst.args if isinstance(arg, Block)]
        if block.falls_through:
            succs += fn.blocks[index + 1 : index + 2]
        found[block] = list(dict.fromkeys(succs + block.targets()))
    return found


def _post_order(entry: Block, succs: Successors) -> list[Block]:
    order = []
    seen = {entry}
    stack = [(entry, list(succs[entry]))]
    while stack:
        block, unvisited = stack[-1]
        if not unvisited:
            stack.pop()
            order.append(block)
            continue
        succ = unvisited.pop()
        if succ not in seen:
            seen.add(succ)
            stack.append((succ, list(succs[succ])))
    return order


def _rows(fn: Function, succs: Successors) -> dict[Block, int]:
    """Each block's row: the length of the longest path to it that takes no back edge."""
    order = _post_order(fn.entry, succs)[::-1]
    position = {block: index for index, block in enumerate(order)}
    rows = dict.fromkeys(fn.blocks, 0)
    for block in order:
        for succ in succs[block]:
            if position[succ] > position[block]:
                rows[succ] = max(rows[succ], rows[block] + 1)
    return rows


def _edge(start: Point, end: Point) -> str:
    """An arrow: straight to the next row, curved on the right to a later one, and on the left to any other."""
    if end.y == start.y + ROW:
        return f'<path d="M{start.x} {start.y + HALF_HEIGHT}L{end.x} {end.y - HALF_HEIGHT}"/>'
    side = HALF_WIDTH if end.y > start.y else -HALF_WIDTH
    controls = f"{start.x + 2 * side} {start.y + CURVE_PULL} {end.x + 2 * side} {end.y - CURVE_PULL}"
    return f'<path d="M{start.x + side} {start.y + CURVE_INSET}C{controls} {end.x + side} {end.y - CURVE_INSET}"/>'


def _box(block: Block, centre: Point) -> str:
    corner = f'x="{centre.x - HALF_WIDTH}" y="{centre.y - HALF_HEIGHT}"'
    rectangle = f'<rect {corner} width="{2 * HALF_WIDTH}" height="{2 * HALF_HEIGHT}" rx="4"/>'
    return f'{rectangle}<text x="{centre.x}" y="{centre.y + BASELINE}">{block!r}</text>'


def graph_picture(fn: Function) -> str:
    succs = _successors(fn)
    centres: dict[Block, Point] = {}
    row_lengths: dict[int, int] = {}
    for block, row in _rows(fn, succs).items():
        row_lengths[row] = row_lengths.get(row, 0) + 1
        centres[block] = Point(COLUMN * row_lengths[row], ROW * row + ROW // 2)
    edges = [_edge(centres[block], centres[succ]) for block in fn.blocks for succ in succs[block]]
    boxes = [_box(block, centre) for block, centre in centres.items()]
    width = COLUMN * (max(row_lengths.values()) + 1)
    height = ROW * len(row_lengths)
    return f'<svg width="{width}" height="{height}">{"".join(edges + boxes)}</svg>'
