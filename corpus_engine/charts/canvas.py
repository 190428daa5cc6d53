"""The look that every chart shares: opaque, so that it suits any theme, and large, for a phone."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from corpus_engine.chart import Chart
from corpus_engine.charts.lettering import BASE_FONT, Lettering

BACKGROUND, INK, FAINT, GRID = "#1e2128", "#f2f3f5", "#9aa3b2", "#363b46"
# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#56b4e9", "#e69f00", "#2fc79b", "#f0e442", "#cc79a7", "#ee7733")
WIDTH, DPI = 7.0, 120

_STYLE: dict[Any, Any] = {
    "font.family": BASE_FONT,
    "font.size": 15,
    "text.parse_math": False,
    "text.usetex": False,
    **dict.fromkeys(("figure.facecolor", "axes.facecolor", "savefig.facecolor"), BACKGROUND),
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), INK),
    **dict.fromkeys(("axes.edgecolor", "grid.color", "xtick.color", "ytick.color"), GRID),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon"), False),
    **dict.fromkeys(("figure.constrained_layout.h_pad", "figure.constrained_layout.w_pad"), 0.1),
    "axes.axisbelow": True,
    "axes.titlesize": 17,
    "axes.titlelocation": "left",
    "axes.prop_cycle": cycler(color=COLOURS),
    "legend.fontsize": 14,
    "lines.linewidth": 2.5,
    "lines.markersize": 8,
}
# Matplotlib's settings are global.
_drawing = threading.Lock()


class Canvas:
    def __init__(self, height: float) -> None:
        self.figure = Figure((WIDTH, height), DPI, layout="constrained")
        self.backend = FigureCanvasAgg(self.figure)
        self.letter = Lettering()

    def finish(self, alt: str) -> Chart:
        png = io.BytesIO()
        self.backend.print_png(png, pil_kwargs={"compress_level": 3})
        return Chart(png.getvalue(), alt, self.letter.key)

    def name_rows(self, axes: Axes, names: list[str]) -> None:
        """Label a horizontal bar chart's rows, from the top down."""
        lettered = [self.letter(name) for name in names]
        axes.set_yticks(range(len(names)), [text for text, _ in lettered])
        for tick, (_, families) in zip(axes.get_yticklabels(), lettered, strict=True):
            tick.set_fontfamily(families)
        axes.set_ylim(len(names) - 0.45, -0.55)
        axes.set_xticks([])
        axes.spines["bottom"].set_visible(False)


@contextmanager
def drawing(height: float) -> Iterator[Canvas]:
    with _drawing, matplotlib.rc_context(_STYLE):
        yield Canvas(height)


def perplexity_axis(axes: Axes) -> None:
    """A logarithmic scale in plain numbers. The default labels are mathtext, which is off."""
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    plain = FuncFormatter(lambda value, _: f"{value:,.0f}" if 10 <= value < 1e7 else f"{value:.3g}")
    if high / low < 4:
        axes.set_yscale("linear")
    else:
        steps = (1, 2, 5) if high / low < 200 else (1,)
        axes.yaxis.set_major_locator(LogLocator(subs=steps))
    axes.yaxis.set_major_formatter(plain)
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(axis="y")
