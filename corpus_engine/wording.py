"""Phrases that every rendering of a result shares."""

import math
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import starmap

CLASSROOM_WARNING = (
    "The classroom protocol looks at the test text, so its figures cannot be compared with a "
    "proper model's."
)
MADE_UP = "Made up by Smarg. Nobody said this."
NO_VERDICT = "No verdict: that takes 50 learned sentences."
#: Unicode's first-strong isolate, and its end.
ISOLATE, END_ISOLATE = "\u2068", "\u2069"
_DIRECTION_CONTROLS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])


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


def isolated(text: str) -> str:
    """Keep right-to-left text, or a direction override, from reordering the figures beside it."""
    if text.isascii():
        return text
    text = text.translate(_DIRECTION_CONTROLS)
    is_right_to_left = any(unicodedata.bidirectional(each) in ("R", "AL", "AN") for each in text)
    return f"{ISOLATE}{text}{END_ISOLATE}" if is_right_to_left else text


def width(text: str) -> int:
    """Count columns in a monospaced font: two for Chinese or an emoji, and none for an accent."""
    from rich.cells import cell_len  # which `smarg --help` should not wait for

    return cell_len(text)


def cropped(text: str, columns: int) -> str:
    from rich.cells import set_cell_size

    return text if width(text) <= columns else set_cell_size(text, columns - 1).rstrip() + "…"


def aligned(rows: Sequence[Sequence[object]], gap: int = 2) -> list[str]:
    """Lay rows out as columns: the first flush left, and the rest flush right."""
    cells = [[isolated(str(cell)) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]

    def padded(place: int, cell: str) -> str:
        padding = " " * (widths[place] - width(cell))
        return padding + cell if place else cell + padding

    return [(" " * gap).join(starmap(padded, enumerate(row))) for row in cells]
