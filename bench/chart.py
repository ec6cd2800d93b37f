"""Draws ratios as a bar chart in SVG."""

import math
from collections.abc import Mapping
from html import escape

LABEL_WIDTH, PLOT_WIDTH, MARGIN = 150, 520, 50
TOP, ROW_HEIGHT = 50, 16
TICK = 0.25
AHEAD, BEHIND = "#2b7bba", "#d9622b"


def ratio_chart(title: str, ratios: Mapping[str, float]) -> str:
    """One bar for each ratio, the least first, against a line at 1."""
    ticks = math.ceil(max(1.0, *ratios.values()) / TICK)
    scale = PLOT_WIDTH / (ticks * TICK)
    width, bottom = LABEL_WIDTH + PLOT_WIDTH + MARGIN, TOP + ROW_HEIGHT * len(ratios)
    shapes = [text(LABEL_WIDTH, 20, title, 'font-size="14" font-weight="bold"')]
    for value in (tick * TICK for tick in range(ticks + 1)):
        x, colour = LABEL_WIDTH + value * scale, "#333" if value == 1 else "#ddd"
        shapes.append(f'<line x1="{x:.0f}" y1="{TOP - 4}" x2="{x:.0f}" y2="{bottom}" stroke="{colour}"/>')
        shapes.append(text(x, TOP - 8, f"{value:g}", 'text-anchor="middle"'))
    for row, (name, ratio) in enumerate(sorted(ratios.items(), key=lambda item: item[1])):
        y, length, colour = TOP + row * ROW_HEIGHT, ratio * scale, AHEAD if ratio <= 1 else BEHIND
        shapes.append(f'<rect x="{LABEL_WIDTH}" y="{y}" width="{length:.0f}" height="12" fill="{colour}"/>')
        shapes.append(text(LABEL_WIDTH - 6, y + 10, name, 'text-anchor="end"'))
        shapes.append(text(LABEL_WIDTH + length + 4, y + 10, f"{ratio:.2f}", 'fill="#555"'))
    size = f'width="{width}" height="{bottom + 10}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])


def text(x: float, y: float, content: str, attributes: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(content)}</text>'
