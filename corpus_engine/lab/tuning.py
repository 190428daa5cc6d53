"""Finding the best σ and the best λs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from corpus_engine.lab.classroom import CLASSROOM, classroom_observed
from corpus_engine.ngrams.counts.counts import Counts, Walk
from corpus_engine.ngrams.counts.trie import NGrams
from corpus_engine.ngrams.model import Model
from corpus_engine.ngrams.smoothing.additive import add_sigma
from corpus_engine.ngrams.smoothing.interpolation import interpolated, order_estimates
from corpus_engine.ngrams.smoothing.observed import ObservedCounts
from corpus_engine.ngrams.smoothing.scoring import perplexity_of
from corpus_engine.ngrams.state import TRAINING_PERCENT
from corpus_engine.options import DEFAULT_SIGMA
from corpus_engine.progress import Meter
from corpus_engine.results import OwnWords
from corpus_engine.text.stream import START, TokenStream
from corpus_engine.time_limit import check_time
from corpus_engine.wording import CLASSROOM_WARNING, figure, method

_DEVELOPMENT_FROM = 70
_SIGMAS = 10.0 ** np.linspace(-8, 3, 23)
_BETWEEN_GRID_POINTS = 10.0 ** np.linspace(-0.45, 0.45, 19)
_MAX_ITERATIONS, _SETTLED = 300, 1e-5
_CLEAR_MARGIN = 0.001
_LEAST_WEIGHT = 1e-9


@dataclass(frozen=True)
class SigmaPoint:
    sigma: float
    tuning: float
    test: float


@dataclass(frozen=True)
class Tuning:
    """Perplexities on the text that chose each parameter (`tuning`), and on the test split."""

    sigma: SigmaPoint
    #: False if the curve is about as low at one of its ends, so that no σ is really best.
    clear_minimum: bool
    curve: list[SigmaPoint]
    #: Highest order first.
    lambdas: list[float]
    lambdas_tuning: float
    lambdas_test: float
    classroom: bool
    method: OwnWords

    @property
    def protocol(self) -> str:
        if self.classroom:
            return f"Tuned and scored on the last 20% of the text, as assigned. {CLASSROOM_WARNING}"
        return "Tuned on the 10% of each source before its last 20%, and then tested on that 20%."

    def findings(self) -> dict[str, str]:
        def scores(tuning: float, test: float) -> str:
            tested = f"Test perplexity {figure(test, 4)}"
            return (
                f"{tested}." if self.classroom else f"{tested} (development {figure(tuning, 4)})."
            )

        # Not rounded to 0: the lower orders' ratio counts wherever a higher one drops out.
        sigma, lambdas = self.sigma, ", ".join(f"{weight:.3g}" for weight in self.lambdas)
        flat = " The curve flattens out, so no σ is clearly best." * (not self.clear_minimum)
        return {
            f"σ = {sigma.sigma:.3g}": scores(sigma.tuning, sigma.test) + flat,
            f"λ = {lambdas} (highest order first)": scores(self.lambdas_tuning, self.lambdas_test),
        }


def tune(
    model: Model, *, order: int | None = None, classroom: bool = False, meter: Meter | None = None
) -> Tuning:
    """Tune on 70% to 80% of each source and report on the last 20%, or as the classroom does."""
    order, meter = model.resolve(order), meter or Meter()
    meter.start(len(_SIGMAS) + 1)
    if classroom:
        tuning = test = classroom_observed(model, order)
    else:
        development = _DEVELOPMENT_FROM, TRAINING_PERCENT
        with model.open() as whole:
            state = whole.divisible(*development)
            with state.holding_out(order) as tested:
                test = _observed(*tested, order)
                with state.holding_out(order, *development) as developed:
                    tuning = _observed(*developed, order)

    def point(sigma: float) -> SigmaPoint:
        return SigmaPoint(
            float(sigma), *(perplexity_of(add_sigma(on, sigma)) for on in (tuning, test))
        )

    curve = [point(sigma) for sigma in meter.track(_SIGMAS)]
    best = min(curve, key=lambda item: item.tuning)
    clear_minimum = best.tuning < min(curve[0].tuning, curve[-1].tuning) * (1 - _CLEAR_MARGIN)
    if best not in (curve[0], curve[-1]):
        nearby = best.sigma * _BETWEEN_GRID_POINTS
        best = point(min(nearby, key=lambda sigma: perplexity_of(add_sigma(tuning, sigma))))
    weights = best_weights(tuning)
    mixed = [perplexity_of(interpolated(on, weights, DEFAULT_SIGMA)) for on in (tuning, test)]
    how = method(order, model.tokenization, *[CLASSROOM] * classroom, "add-σ and interpolated")
    return Tuning(best, clear_minimum, curve, weights[::-1], mixed[0], mixed[1], classroom, how)


def best_weights(observed: ObservedCounts) -> list[float]:
    """Return the likeliest λs, from order 1 up, by expectation maximisation.

    Renormalising over the usable orders makes the mixture a chain of choices, each between one
    order and all those below it. The M step re-estimates each choice where it was open.
    """
    components = order_estimates(observed, DEFAULT_SIGMA)
    usable = observed.usable.astype(np.float64)
    weights = np.full(len(components), 1 / len(components))
    for _ in range(_MAX_ITERATIONS):
        check_time()
        # Row j, column k: how often order j is expected to have been used, where k was usable.
        uses = weights[:, None] * ((components / (weights @ components)) @ usable.T)
        chosen = np.diag(uses) / np.maximum(np.triu(uses).sum(axis=0), _LEAST_WEIGHT)
        passed_over = np.append(np.cumprod(1 - chosen[:0:-1])[::-1], 1)
        previous, weights = weights, np.maximum(chosen * passed_over, _LEAST_WEIGHT)
        if np.abs(weights - previous).max() < _SETTLED:
            break
    return [float(weight) for weight in weights / weights.sum()]


def _observed(
    counts: Counts, _: TokenStream, walk: Callable[[], Walk], order: int
) -> ObservedCounts:
    parts = [
        [(ngrams.contexts[predicted], ngrams.nodes[predicted]) for ngrams in path[:order]]
        for some, path in walk()
        for predicted in [some != START]
    ]
    levels = zip(*parts, strict=True)
    return ObservedCounts.along(
        counts, [NGrams(*np.concatenate(level, axis=1)) for level in levels]
    )
