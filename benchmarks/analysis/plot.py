"""A dot plot on a logarithmic axis, as SVG. It needs no package, so a board can draw it too."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

WIDTH, MARGIN, ROW_HEIGHT, CHARACTER_WIDTH = 840, 20, 16, 7
COLOURS = ("#0072b2", "#d55e00")
INK, FAINT, BAND = "#222222", "#cccccc", "#f3f3f3"

Values = Sequence[float | None]  # a positive number, or None, for each series


@dataclass(frozen=True)
class Plot:
    title: str
    subtitle: str
    series: list[str]  # no more than there are colours
    sections: Mapping[str, Mapping[str, Values]]  # by heading, which may be empty, then label
    emphasis: float | None = None  # a value that gets a strong line


def ticks_around(values: list[float]) -> list[float]:
    """The numbers of the series 1, 2, 5, 10, ... that just enclose `values`."""
    low, high = min(values), max(values)
    decades = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 2)
    ticks = [step * 10.0**decade for decade in decades for step in (1, 2, 5)]
    first = max(tick for tick in ticks if tick <= low)
    last = min(tick for tick in ticks if tick > high)
    return [tick for tick in ticks if first <= tick <= last]


class Canvas:
    def __init__(self, height: int) -> None:
        self.root = ElementTree.Element(
            "svg",
            {"font-family": "sans-serif", "font-size": "12", "fill": INK},
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {WIDTH} {height}",
            width=str(WIDTH),
        )
        self.add("rect", width=WIDTH, height=height, fill="white")

    def add(self, tag: str, text: str | None = None, **attributes: float | str) -> None:
        element = ElementTree.SubElement(self.root, tag)
        element.text = text
        for name, value in attributes.items():
            written = value if isinstance(value, str) else f"{round(value, 1):g}"
            element.set(name.replace("_", "-"), written)

    def marker(self, series: int, x: float, y: float) -> None:
        """A dot for the first series and a ring for the second, so that neither hides the other."""
        colour = COLOURS[series]
        fill = "none" if series else colour
        self.add("circle", cx=x, cy=y, r=3 + 2 * series, fill=fill, stroke=colour, stroke_width=1.5)


def draw_heading(canvas: Canvas, plot: Plot) -> None:
    canvas.add("text", plot.title, x=MARGIN, y=26, font_size=16, font_weight="bold")
    canvas.add("text", plot.subtitle, x=MARGIN, y=46)
    for series, name in enumerate(plot.series):
        x = MARGIN + series * WIDTH / len(COLOURS)
        canvas.marker(series, x + 6, 64)
        canvas.add("text", name, x=x + 18, y=68)


def to_svg(plot: Plot) -> str:
    lines: list[tuple[str, Values]] = []  # a heading has no values
    for heading, rows in plot.sections.items():
        if heading:
            lines.append((heading, ()))
        lines += rows.items()
    ticks = ticks_around([value for _, values in lines for value in values if value])
    left = 2 * MARGIN + CHARACTER_WIDTH * max(len(label) for label, _ in lines)
    top = 100
    bottom = top + ROW_HEIGHT * len(lines)

    def x_of(value: float) -> float:
        share = math.log(value / ticks[0]) / math.log(ticks[-1] / ticks[0])
        return left + share * (WIDTH - 2 * MARGIN - left)

    canvas = Canvas(bottom + 2 * MARGIN)
    draw_heading(canvas, plot)
    for y in range(top, bottom, 2 * ROW_HEIGHT):
        canvas.add("rect", x=MARGIN, y=y, width=WIDTH - 2 * MARGIN, height=ROW_HEIGHT, fill=BAND)
    for tick in ticks:
        x, colour = x_of(tick), INK if tick == plot.emphasis else FAINT
        canvas.add("line", x1=x, x2=x, y1=top, y2=bottom, stroke=colour)
        for y in (top - 6, bottom + 16):
            canvas.add("text", f"{tick:g}", x=x, y=y, text_anchor="middle")
    for y, (label, values) in zip(range(top + ROW_HEIGHT // 2, bottom, ROW_HEIGHT), lines):
        if values:
            canvas.add("text", label, x=MARGIN + 12, y=y + 4)
        else:
            canvas.add("text", label, x=MARGIN + 2, y=y + 4, font_weight="bold")
        for series, value in enumerate(values):
            if value:
                canvas.marker(series, x_of(value), y)
    ElementTree.indent(canvas.root, space="")
    return ElementTree.tostring(canvas.root, encoding="unicode") + "\n"
