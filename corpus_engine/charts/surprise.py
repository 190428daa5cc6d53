"""A text, coloured by how surprising each token was."""

import unicodedata
from itertools import groupby
from typing import NamedTuple

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle

from corpus_engine.chart import Chart
from corpus_engine.charts.canvas import BACKGROUND, DPI, FAINT, INK, WIDTH, Canvas, drawing
from corpus_engine.lab.explanation import Explanation, Surprise

_COLOURS = LinearSegmentedColormap.from_list(
    "surprise", ["#27405e", "#7a4a8f", "#d9553f", "#ffd84d"]
)
# In bits. The scale stretches at its hot end, where the spellings of unknown words lie.
_SCALE, _DARK_INK_FROM = (0, 4, 8, 16, 32), 14
_POINTS, _MAX_LINES = 19, 10
# In pixels.
_MARGIN, _LINE, _BOX, _PADDING, _SPACE, _LEGEND = 22, 56, 46, 6, 8, 74
_PAGE = WIDTH * DPI
_DIRECTIONS = {"L": "rightwards", "R": "leftwards", "AL": "leftwards"}


class _Box(NamedTuple):
    surprise: Surprise
    text: str
    font: FontProperties
    left: float
    width: float
    line: int


def surprise_chart(result: Explanation) -> Chart:
    with drawing(1) as canvas:
        boxes = _lay_out(canvas, result.surprises)
        left_off = len(result.surprises) - len(boxes)
        height = 2 * _MARGIN + (boxes[-1].line + 1) * _LINE + _LEGEND
        canvas.figure.set_layout_engine("none")
        canvas.figure.set_figheight(height / DPI)
        axes = canvas.figure.add_axes((0, 0, 1, 1), xlim=(0, _PAGE), ylim=(height, 0))
        axes.set_axis_off()

        def tile(left: float, top: float, width: float, bits: float, unknown: bool) -> str:
            heat = float(np.interp(bits, _SCALE, np.linspace(0, 1, len(_SCALE))))
            box = Rectangle((left, top), width, _BOX, facecolor=_COLOURS(heat))
            if unknown:
                box.set(edgecolor=INK, linewidth=2, linestyle="--")
            axes.add_artist(box)
            return BACKGROUND if bits >= _DARK_INK_FROM else INK

        for surprise, text, font, left, width, line in _in_visual_order(boxes):
            top = _MARGIN + line * _LINE
            ink = tile(left, top, width, surprise.spelled_bits, surprise.unknown)
            axes.text(left + _PADDING, top + 0.72 * _BOX, text, fontproperties=font, color=ink)

        top = height - _MARGIN - _BOX
        axes.axhline(top - 14, color=FAINT, linewidth=0.5)
        for place, bits in enumerate(_SCALE):
            ink = tile(_MARGIN + 62 * place, top, 62, bits, False)
            label = f"{bits}{'+' * (bits == _SCALE[-1])}"
            axes.text(_MARGIN + 62 * place + 31, top + 32, label, color=ink, ha="center", size=14)
        axes.text(_MARGIN + 322, top + 32, "bits of surprise", size=14, color=FAINT)
        remarks = ["dashed: unknown"] * any(box.surprise.unknown for box in boxes)
        remarks += [f"{left_off:,} more tokens"] * bool(left_off)
        axes.text(_PAGE - _MARGIN, top + 23, "\n".join(remarks), size=13, ha="right", va="center")
        words = ", ".join(
            f"{word} ({bits:.1f} bits)" for word, bits in result.most_surprising.items()
        )
        return canvas.finish(f"The text, coloured by surprise. Most surprising: {words or 'none'}.")


def _lay_out(canvas: Canvas, surprises: list[Surprise]) -> list[_Box]:
    """Wrap tokens into lines, as many as fit."""
    renderer = canvas.backend.get_renderer()
    boxes: list[_Box] = []
    left, line = float(_MARGIN), 0
    for surprise in surprises:
        text, families = canvas.letter("¶" if surprise.ends_sentence else surprise.token)
        font = FontProperties(family=families, size=_POINTS)
        width = renderer.get_text_width_height_descent(text, font, False)[0] + 2 * _PADDING
        left += 1 if surprise.glued or not boxes else _SPACE
        if boxes and left + width > _PAGE - _MARGIN:
            left, line = _MARGIN, line + 1
        if line == _MAX_LINES:
            break
        boxes.append(_Box(surprise, text, font, left, width, line))
        left += width
    return boxes


def _in_visual_order(boxes: list[_Box]) -> list[_Box]:
    """Flip each run that goes against the text's direction, then the page if that is leftwards."""
    ways = [_direction("" if box.surprise.ends_sentence else box.surprise.token) for box in boxes]
    main = next(filter(None, ways), "rightwards")
    placed: list[_Box] = []
    pairs = zip(boxes, ways, strict=True)
    for (_, way), group in groupby(pairs, lambda pair: (pair[0].line, pair[1] or main)):
        run = [box for box, _ in group]
        edges = run[0].left + run[-1].left + run[-1].width
        placed += run if way == main else [_flipped(box, edges) for box in run]
    return placed if main == "rightwards" else [_flipped(box, _PAGE) for box in placed]


def _flipped(box: _Box, edges: float) -> _Box:
    return box._replace(left=edges - box.left - box.width)


def _direction(text: str) -> str | None:
    kinds = (_DIRECTIONS.get(unicodedata.bidirectional(character)) for character in text)
    return next(filter(None, kinds), None)
