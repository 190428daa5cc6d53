"""Phrases that every rendering of a result shares."""

import math
from collections.abc import Mapping, Sequence

CLASSROOM_WARNING = (
    "The classroom protocol looks at the test text, so its figures cannot be compared with a "
    "proper model's."
)
NO_VERDICT = "No verdict: that takes 50 learned sentences."


def percent(probability: float) -> str:
    """Never round a doubt to a certainty."""
    if 0 < probability < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= probability < 1 else f"{probability:.1%}"


def figure(number: float, places: int = 2) -> str:
    if math.isinf(number):
        return "∞"
    return f"{number:,.{places}f}" if number < 1e9 else f"{number:.3g}"


def power_of_two(exponent: float) -> str:
    """Write 2 ** exponent, even where that is too small for a float."""
    if math.isinf(exponent) or exponent > -1000:
        return f"{2**exponent:.4g}"
    tens, rest = divmod(exponent * math.log10(2), 1)
    return f"{10**rest:.4g}e{tens:.0f}"


def method(order: int, tokenization: object, *how: object) -> str:
    """Say what produced a result."""
    return " · ".join(map(str, (*how, f"order {order}", tokenization)))


def verdict(stranger_than: float) -> str:
    # Rounded down, because nothing is stranger than 100% of anything.
    share = min(99, math.floor(100 * max(stranger_than, 1 - stranger_than)))
    return f"{'Stranger' if stranger_than >= 0.5 else 'More ordinary'} than {share}%"


def mixture_weights(weights: Mapping[str, float]) -> str:
    return " · ".join(f"{part} {percent(weight)}" for part, weight in weights.items())


def aligned(rows: Sequence[Sequence[object]]) -> list[str]:
    """Lay rows out as columns: the first flush left, and the rest flush right."""
    cells = [[str(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in cells]
