"""What the evidence did to each belief."""

from corpus_engine.chart import Chart
from corpus_engine.charts.canvas import COLOURS, FAINT, drawing
from corpus_engine.soda.inference import Inference
from corpus_engine.wording import percent

_ROWS, _BAR = 6, 0.42


def dialect_chart(result: Inference) -> Chart:
    panels = {
        "What she says": (result.prior_words, list(result.words.items())[:_ROWS]),
        "Where she's from": (result.table.prior, list(result.states.items())[:_ROWS]),
    }
    sizes = [len(rows) for _, rows in panels.values()]
    with drawing(1.5 + 0.58 * sum(sizes)) as canvas:
        grid = canvas.figure.subplots(2, 1, height_ratios=sizes)
        changes = []
        for axes, (title, (prior, rows)) in zip(grid, panels.items(), strict=True):
            names = [name for name, _ in rows]
            series = (
                ("prior", [prior[name] for name in names], FAINT, -_BAR / 2),
                ("posterior", [share for _, share in rows], COLOURS[2], _BAR / 2),
            )
            for label, shares, colour, offset in series:
                places = [row + offset for row in range(len(rows))]
                bars = axes.barh(places, shares, _BAR, color=colour, label=label)
                axes.bar_label(bars, list(map(percent, shares)), padding=5, size=13, color=colour)
            axes.set(title=title, xmargin=0.2)
            canvas.name_rows(axes, names)
            changes += [
                f"{name} {percent(prior[name])} to {percent(share)}" for name, share in rows
            ]
        canvas.figure.legend(
            *grid[0].get_legend_handles_labels(), loc="outside lower center", ncols=2
        )
        return canvas.finish(f"From prior to posterior: {'; '.join(changes)}.")
