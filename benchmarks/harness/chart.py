"""Draws each workload's lead as a bar on a logarithmic scale, so that a loss is as long as a win of the same factor."""

import math
from html import escape

_WIDTH, _LEFT, _RIGHT, _TOP, _ROW = 760, 190, 60, 74, 17
_INK, _FAINT, _WIN, _LOSS = "#1f2328", "#d0d7de", "#2166ac", "#c2410c"


def _text(x, y, words, anchor="start", **style):
    attributes = "".join(f' {name.replace("_", "-")}="{value}"' for name, value in style.items())
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"{attributes}>{escape(words)}</text>'


def _bar(name, lead, y, x_of):
    even, end, wins = x_of(1), x_of(lead.ratio), lead.ratio >= 1
    colour = _WIN if wins else _LOSS
    return [
        _text(_LEFT - 50, y + 10, name, "end"),
        f'<rect x="{min(even, end):.1f}" y="{y}" width="{abs(end - even):.1f}" height="12" fill="{colour}"/>',
        _text(end + (4 if wins else -4), y + 10, str(lead), "start" if wins else "end", fill=colour),
    ]


def lead_chart(sections):
    """`sections` maps headings to lists of (name, lead). Returns the SVG."""
    powers = [math.log2(lead.ratio) for leads in sections.values() for _, lead in leads]
    low, high = min(math.floor(min(powers)), -1), max(math.ceil(max(powers)), 1)

    def x_of(ratio):
        return _LEFT + (math.log2(ratio) - low) / (high - low) * (_WIDTH - _LEFT - _RIGHT)

    rows, y = [], _TOP
    for heading, leads in sections.items():
        rows.append(_text(12, y + 12, heading, font_weight="bold"))
        y += _ROW + 4
        for name, lead in leads:
            rows += _bar(name, lead, y, x_of)
            y += _ROW
        y += _ROW // 2

    axis = []
    for ratio in (2.0**power for power in range(low, high + 1)):
        stroke = _INK if ratio == 1 else _FAINT
        axis.append(f'<path d="M{x_of(ratio):.0f} {_TOP - 4}V{y}" stroke="{stroke}"/>')
        axis.append(_text(x_of(ratio), _TOP - 10, f"{ratio:g}x", "middle"))

    title = "Speed of stagefuse, over that of the faster of DuckDB and Polars"
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{y + 8}" viewBox="0 0 {_WIDTH} {y + 8}"'
            f' font-family="sans-serif" font-size="11" fill="{_INK}" role="img">',
            f"<title>{title}</title>",
            '<rect width="100%" height="100%" fill="white"/>',
            _text(12, 22, title, font_size=14, font_weight="bold"),
            _text(x_of(1) - 8, 44, "← slower", "end", fill=_LOSS),
            _text(x_of(1) + 8, 44, "faster →", fill=_WIN),
            *axis,
            *rows,
            "</svg>\n",
        ]
    )
