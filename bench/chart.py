"""The benchmark's chart: a panel for each figure, with bars from 1, where pyllc equals llc, on a log scale."""

import math

LABELS, PANEL, ROW, TOP = 170, 230, 20, 50
PER_DOUBLING = 60


def draw(rows, figures):
    height = TOP + ROW * len(rows) + 10
    shapes = [f'<text x="10" y="{TOP + ROW * n + 12}">{label}</text>' for n, label in enumerate(rows)]
    for column, figure in enumerate(figures):
        middle = LABELS + PANEL * column + PANEL // 2
        shapes.append(f'<text x="{middle}" y="40" text-anchor="middle" font-weight="bold">{figure}</text>')
        shapes.append(f'<path d="M{middle} {TOP - 4}V{height}" stroke="gray"/>')
        for n, row in enumerate(rows.values()):
            end, y, better = middle + PER_DOUBLING * math.log2(row[figure]), TOP + ROW * n, row[figure] <= 1
            colour = "#2b7bba" if better else "#d9822b"
            shapes.append(f'<path d="M{middle} {y + 8}H{end:.1f}" stroke-width="14" stroke="{colour}"/>')
            place = f'x="{middle + 5}"' if better else f'x="{middle - 5}" text-anchor="end"'
            shapes.append(f'<text {place} y="{y + 12}">{row[figure]:.2f}</text>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LABELS + PANEL * len(figures)}" height="{height}" '
        'font-family="sans-serif" font-size="12">\n<rect width="100%" height="100%" fill="white"/>\n'
        '<text x="10" y="18">pyllc divided by llc -O2; to the left is better</text>\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )
