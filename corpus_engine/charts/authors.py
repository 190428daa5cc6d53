"""The attribution methods side by side, and who is taken for whom."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from corpus_engine.authors.results import AuthorComparison
from corpus_engine.chart import Chart
from corpus_engine.charts.canvas import BACKGROUND, COLOURS, FAINT, INK, Canvas, drawing
from corpus_engine.wording import percent

# More than this many rows and columns could not be read on a phone.
_AUTHORS_SHOWN = 10
_SHADES = LinearSegmentedColormap.from_list("shares", [BACKGROUND, COLOURS[0]])


def authors_chart(result: AuthorComparison) -> Chart:
    accuracies = {str(score.method): score.accuracy for score in result.scores}
    accuracies["always the most active"] = result.most_active
    shown = min(len(result.authors), _AUTHORS_SHOWN)
    heights = (0.42 * len(accuracies), 0.8 + 0.42 * shown)
    with drawing(1.3 + sum(heights)) as canvas:
        grid = canvas.figure.add_gridspec(2, 1, height_ratios=heights)
        # Apart, so that long names in one panel do not squeeze the other.
        upper, lower = map(canvas.figure.add_subfigure, (grid[0], grid[1]))
        upper.suptitle(f"Right on {result.tested:,} held-out documents", size=17)
        _bars(canvas, upper.subplots(), accuracies)
        lower.suptitle(f"Who {result.confusion_method} named, as % of each row", size=17)
        _matrix(canvas, lower.subplots(), result, shown)
        figures = "; ".join(f"{name} {percent(share)}" for name, share in accuracies.items())
        return canvas.finish(f"Accuracy by method, above a confusion matrix: {figures}.")


def _bars(canvas: Canvas, axes: Axes, accuracies: dict[str, float]) -> None:
    colours = [COLOURS[2], *[COLOURS[0]] * (len(accuracies) - 2), FAINT]
    bars = axes.barh(range(len(accuracies)), list(accuracies.values()), 0.7, color=colours)
    axes.bar_label(bars, list(map(percent, accuracies.values())), padding=5, size=14)
    axes.set_xlim(0, 1.3 * max(*accuracies.values(), 0.01))
    canvas.name_rows(axes, list(accuracies))


def _matrix(canvas: Canvas, axes: Axes, result: AuthorComparison, shown: int) -> None:
    counts = np.array(result.confusion)
    shares = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))[:shown, :shown]
    axes.imshow(shares, cmap=_SHADES, vmin=0, vmax=1, aspect="auto")
    for (row, column), share in np.ndenumerate(shares):
        if share >= 0.005:
            colour = BACKGROUND if share > 0.6 else INK
            axes.text(
                column, row, f"{100 * share:.0f}", ha="center", va="center", size=13, c=colour
            )
    canvas.name_rows(axes, result.authors[:shown])
    # Letters, because a name that no font can draw is shown as a number.
    letters = [chr(ord("A") + row) for row in range(shown)]
    axes.set_xticks(range(shown), letters)
    axes.secondary_yaxis("right").set_ticks(range(shown), letters)
    others = len(result.authors) - shown
    axes.set_xlabel("guess" + f" ({others} more authors not shown)" * bool(others), color=FAINT)
