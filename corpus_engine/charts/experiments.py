"""The charts of /lab."""

import math
from itertools import cycle, groupby

from matplotlib.ticker import FuncFormatter, NullLocator

from corpus_engine.chart import Chart
from corpus_engine.charts.canvas import COLOURS, INK, drawing, perplexity_axis
from corpus_engine.lab.comparison import Comparison
from corpus_engine.lab.entropies import Entropy
from corpus_engine.lab.prediction import Prediction
from corpus_engine.lab.reversal import Reversal
from corpus_engine.lab.tuning import Tuning
from corpus_engine.wording import figure, percent, power_of_two

_MARKERS = "osD^vP*"


def tuning_chart(result: Tuning) -> Chart:
    best, sigmas = result.sigma, [point.sigma for point in result.curve]
    with drawing(4.6) as canvas:
        axes = canvas.figure.subplots()
        split = "test split" if result.classroom else "development split"
        axes.plot(sigmas, [point.tuning for point in result.curve], label=split)
        if not result.classroom:
            axes.plot(sigmas, [point.test for point in result.curve], "--", label="test split")
        lowest = f"{'best' if result.clear_minimum else 'lowest, barely'}: σ = {best.sigma:.3g}"
        axes.plot(best.sigma, best.tuning, "o", color=INK, label=lowest, markersize=11)
        axes.set(xscale="log", xlabel="σ", xticks=sigmas[::4])
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set_title("Add-σ perplexity" + " (classroom protocol)" * result.classroom)
        perplexity_axis(axes)
        axes.legend()
        return canvas.finish(
            f"Perplexity against σ. It is lowest at σ = {best.sigma:.3g}, where the test split "
            f"scores {figure(best.test)}."
        )


def comparison_chart(result: Comparison) -> Chart:
    names = list(dict.fromkeys(cell.smoothing for cell in result.cells))
    with drawing(5.2) as canvas:
        overall, known = canvas.figure.subplots(1, 2, sharey=True)
        for name, marker, colour in zip(names, _MARKERS, (*COLOURS, INK), strict=True):
            cells = [cell for cell in result.cells if cell.smoothing == name]
            orders, scores = [c.order for c in cells], [c.perplexity for c in cells]
            label = f"{name} (∞)" if min(scores) == math.inf else name
            overall.plot(orders, scores, marker=marker, color=colour, label=label)
            known.plot(orders, [c.known_perplexity for c in cells], marker=marker, color=colour)
        overall.set(title="Held-out perplexity", xlabel="Order", xticks=orders)
        known.set(title="Known words only", xlabel="Order", xticks=orders)
        perplexity_axis(overall)
        known.grid(axis="y")
        canvas.figure.legend(loc="outside lower center", ncols=3, columnspacing=1)
        best = result.best
        return canvas.finish(
            "Held-out perplexity by order, a line for each estimator. The lowest is "
            f"{figure(best.perplexity)}, for {best.smoothing} at order {best.order}."
        )


def entropy_chart(results: list[Entropy]) -> Chart:
    """A colour for each text, and a kind of line for each length of stem."""
    colours = dict(zip(dict.fromkeys(item.text for item in results), cycle(COLOURS)))
    styles = dict(
        zip(
            dict.fromkeys(item.stem for item in results),
            cycle(["-o", "--s", ":^", "-.D", "-x", "--v"]),
        )
    )
    lines = [list(run) for _, run in groupby(results, lambda item: (item.text, item.stem))]
    with drawing(4.2 + 0.32 * len(lines)) as canvas:
        joint, conditional = canvas.figure.subplots(1, 2)
        fonts = []
        for line in lines:
            text, stem, orders = line[0].text, line[0].stem, [item.order for item in line]
            name, families = canvas.letter(text or "text")
            fonts.append(families)
            look = {"color": colours[text], "label": f"{name}, stems of {stem}" if stem else name}
            joint.plot(orders, [item.joint for item in line], styles[stem], **look)
            conditional.plot(orders, [item.conditional for item in line], styles[stem], **look)
        for axes, title in ((joint, "Joint, in bits"), (conditional, "Conditional, in bits")):
            axes.set(title=title, xlabel="Order", xticks=orders)
            axes.grid(axis="y")
        # Labels are passed by hand, because Matplotlib hides any that starts with an underscore.
        labels = [str(line.get_label()) for line in joint.lines]
        legend = canvas.figure.legend(joint.lines, labels, loc="outside lower center")
        for entry, families in zip(legend.get_texts(), fonts, strict=True):
            entry.set_fontfamily([*families, *entry.get_fontfamily()])
        ends = (f"{line[-1].joint:.2f} and {line[-1].conditional:.2f}" for line in lines)
        summary = "; ".join(f"{label}: {end}" for label, end in zip(labels, ends, strict=True))
        return canvas.finish(f"Joint and conditional entropy by order. At the highest: {summary}.")


def reversal_chart(result: Reversal) -> Chart:
    """Two routes to the same total."""
    with drawing(4.4) as canvas:
        axes = canvas.figure.subplots()
        ways = (
            ("left to right", result.forwards, "-o"),
            ("right to left", result.backwards, "--s"),
        )
        for name, way, style in ways:
            spent = [0.0]
            for factor in way.factors:
                if not factor.count:
                    name += ", then a factor of 0"
                    break
                spent.append(spent[-1] - math.log2(factor.count / factor.total))
            axes.plot(spent, style, label=name)
        axes.set(title="Bits spent so far", xlabel="Factors multiplied")
        axes.set_xlim(-0.3, len(result.forwards.factors) + 0.3)
        axes.locator_params(axis="x", integer=True)
        axes.grid(axis="y")
        axes.legend()
        totals = " and ".join(power_of_two(way.log2_probability) for _, way, _ in ways)
        return canvas.finish(f"The cost of a sentence in each direction. Probabilities: {totals}.")


def prediction_chart(result: Prediction) -> Chart:
    words = dict(list(result.words.items())[:20])
    with drawing(0.8 + 0.42 * len(words)) as canvas:
        axes = canvas.figure.subplots()
        bars = axes.barh(range(len(words)), list(words.values()))
        axes.bar_label(bars, list(map(percent, words.values())), padding=6)
        axes.set(title="Completions" if result.prefix else "What comes next", xmargin=0.2)
        canvas.name_rows(axes, list(words))
        ranking = ", ".join(f"{word} {percent(share)}" for word, share in words.items())
        return canvas.finish(f"The likeliest tokens: {ranking}.")
