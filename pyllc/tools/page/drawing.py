"""Draws a control-flow graph as SVG. An edge is straight within a row, and curves only between rows."""

from __future__ import annotations

from typing import Final

from pyllc.tools.page.graph import Graph
from pyllc.tools.page.layout import Layout, Node

# In pixels.
MARGIN: Final = 8
HALF_WIDTH: Final = 27  # Of a block's box.
HALF_HEIGHT: Final = 11
LEAST_GAP: Final = 26  # Between rows.
MOST_GAP: Final = 120
GAP_PER_RUN: Final = 0.2  # A gap grows with the furthest that an edge runs sideways in it, so that none lies flat.
ARROW: Final = 6  # The straight end of an edge, which its arrowhead covers.
BACK_PORT: Final = 18  # How far from the middle of a box a back edge meets it, clear of the forward ones.
SELF_LOOP: Final = 17  # How far the control points of a loop to the same block lie from its box.
BASELINE: Final = 4  # Of a box's text, below its centre.
INSET: Final = 3  # Of the second border of a block that returns.


def graph_picture(graph: Graph) -> str:
    layout = Layout(graph)
    if not layout.complete:
        return f"<p>The graph of {len(graph.succs)} blocks is too large to draw.</p>"
    heights = _heights(layout)
    parts = [_link(source, target, heights) for source, target in layout.links]
    for row, y in zip(layout.rows, heights, strict=True):
        parts += [_box(node, y, node.name in graph.exits) for node in row if node.name]
    width = round(max(row[-1].x + row[-1].width / 2 for row in layout.rows)) + MARGIN
    height = heights[-1] + HALF_HEIGHT + MARGIN
    label = f"Control flow of {len(graph.succs)} blocks"
    return f'<svg width="{width}" height="{height}" role="img" aria-label="{label}">{"".join(parts)}</svg>'


def _heights(layout: Layout) -> list[int]:
    """The middle of each row."""
    runs = [0.0] * len(layout.rows)
    for source, target in layout.links:
        upper = min(source.row, target.row)
        runs[upper] = max(runs[upper], abs(source.x - target.x))
    heights = [MARGIN + HALF_HEIGHT]
    for run in runs[:-1]:
        gap = min(MOST_GAP, max(LEAST_GAP, round(run * GAP_PER_RUN)))
        heights.append(heights[-1] + 2 * HALF_HEIGHT + gap)
    return heights


def _port(node: Node, other: Node, is_back: bool) -> int:
    """Where a link meets a node. A back edge meets a block on the side of its lane, or else on the right."""
    if not is_back or not node.name:
        return round(node.x)
    on_left = not other.name and other.x < node.x
    return round(node.x) + (-BACK_PORT if on_left else BACK_PORT)


def _link(source: Node, target: Node, heights: list[int]) -> str:
    if source is target:
        x, y = round(source.x) + HALF_WIDTH, heights[source.row]
        curve = f"C{x + SELF_LOOP} {y + HALF_HEIGHT} {x + SELF_LOOP} {y - HALF_HEIGHT} {x} {y - BASELINE}"
        return f'<path class="back arrow" d="M{x} {y + BASELINE}{curve}"/>'
    is_back = target.row < source.row
    down = -1 if is_back else 1
    start_x, end_x = _port(source, target, is_back), _port(target, source, is_back)
    start_y, end_y = heights[source.row] + down * HALF_HEIGHT, heights[target.row] - down * HALF_HEIGHT
    curve_end = end_y - down * ARROW
    middle = (start_y + curve_end) // 2
    last_y = end_y if target.name else heights[target.row] + down * HALF_HEIGHT
    path = f"M{start_x} {start_y}C{start_x} {middle} {end_x} {middle} {end_x} {curve_end}V{last_y}"
    styles = ["back" if is_back else "forward", "arrow" if target.name else "lane"]
    return f'<path class="{" ".join(styles)}" d="{path}"/>'


def _rectangle(x: int, y: int, inset: int) -> str:
    width, height = HALF_WIDTH - inset, HALF_HEIGHT - inset
    return f'<rect x="{x - width}" y="{y - height}" width="{2 * width}" height="{2 * height}" rx="{4 - inset}"/>'


def _box(node: Node, y: int, returns: bool) -> str:
    x = round(node.x)
    box = _rectangle(x, y, 0) + (_rectangle(x, y, INSET) if returns else "")
    style = ' class="returns"' if returns else ""
    return f'<g data-block="{node.name}"{style}>{box}<text x="{x}" y="{y + BASELINE}">{node.name}</text></g>'
