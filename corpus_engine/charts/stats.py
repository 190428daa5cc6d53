"""The card of an author's or a chat's style."""

from collections.abc import Iterator

import regex
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyBboxPatch

from corpus_engine.chart import Chart
from corpus_engine.charts.canvas import (
    BACKGROUND,
    COLOURS,
    DPI,
    FAINT,
    GRID,
    INK,
    WIDTH,
    Canvas,
    drawing,
)
from corpus_engine.stats import wording
from corpus_engine.stats.card import Stats
from corpus_engine.stats.habits import Habit

# In pixels. A phone shows about a third as many, so no text is under 19 points.
_PAGE, _MARGIN, _GAP = WIDTH * DPI, 40, 16
_ROOM = _PAGE - 2 * _MARGIN
_PANEL, _ACCENT = "#2a2e38", COLOURS[2]
_MOST_LINES = 4
_PIECE = regex.compile(r"(?:(?!\s)\X){1,16}\s?")
_CUSTOM_EMOJI = regex.compile(r"<a?(:\w+:)\d+>")


def stats_chart(stats: Stats, name: str, line: str | None) -> Chart:
    with drawing(1) as canvas:
        page = _Page(canvas)
        page.heading(name, wording.summary(stats))
        if stats.words:
            page.section(wording.words_title(stats))
            page.tags(stats.words)
        page.gauges(wording.figures(stats))
        if stats.habits:
            page.section("Habits")
            for habit in stats.habits:
                page.habit(habit)
        if line:
            page.section("Might say (made up)")
            page.quotation(line)
        page.crop()
        figures = "; ".join(f"{item.title} {item.value}" for item in wording.figures(stats))
        return canvas.finish(f"{name}: {wording.summary(stats)}. {figures}.")


class _Page:
    """Draws from the top down, in pixels."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._top = canvas, 0.0
        self._renderer = canvas.backend.get_renderer()
        canvas.figure.set_layout_engine("none")
        self._axes = canvas.figure.add_axes((0, 0, 1, 1), xlim=(0, _PAGE))
        self._axes.set_axis_off()

    def heading(self, name: str, summary: str) -> None:
        self._box(-_GAP, -_GAP, _PAGE + 2 * _GAP, 166 + _GAP, _ACCENT)
        text, font = self._lettered(name, 38)
        font.set_size(min(38, 38 * _ROOM / self._width(text, font)))
        self._axes.text(_MARGIN, 84, text, fontproperties=font, color=BACKGROUND)
        self._write(_MARGIN, 136, summary, min(20, 900 / len(summary)), BACKGROUND)
        self._top = 166

    def section(self, title: str) -> None:
        self._write(_MARGIN, self._top + 58, title, 20, FAINT)
        self._top += 76

    def tags(self, words: list[str]) -> None:
        left = float(_MARGIN)
        for place, word in enumerate(words):
            text, font = self._lettered(word, 25)
            width = self._width(text, font) + 2 * _GAP
            if place and left + width > _PAGE - _MARGIN:
                left, self._top = _MARGIN, self._top + 74
            self._box(left, self._top, width, 62, COLOURS[place % len(COLOURS)])
            self._axes.text(left + _GAP, self._top + 45, text, fontproperties=font, c=BACKGROUND)
            left += width + 12
        self._top += 62

    def gauges(self, figures: list[wording.Figure]) -> None:
        top, width = self._top + 32, (_ROOM + _GAP) / len(figures) - _GAP
        for place, figure in enumerate(figures):
            left = _MARGIN + place * (width + _GAP)
            self._box(left, top, width, 180, _PANEL)
            self._write(left + 24, top + 48, figure.title, 21, FAINT)
            self._write(left + 24, top + (142 if figure.share is None else 126), figure.value, 42)
            if figure.share is not None:
                self._bar(left + 24, top + 146, width - 48, figure.share, COLOURS[place])
        self._top = top + 180

    def habit(self, habit: Habit) -> None:
        self._write(_MARGIN, self._top + 30, habit.name, 21)
        self._write(_PAGE - _MARGIN, self._top + 30, wording.how_often(habit), 19, FAINT, "right")
        self._bar(_MARGIN, self._top + 44, _ROOM, habit.share, _ACCENT)
        if habit.others is not None:
            self._box(_MARGIN + (_ROOM - 5) * habit.others, self._top + 39, 5, 24, INK)
        self._top += 72

    def quotation(self, line: str) -> None:
        lines = list(self._wrapped(line, 24))
        if len(lines) > _MOST_LINES:
            text, font = lines[_MOST_LINES - 1]
            lines[_MOST_LINES - 1 :] = [(f"{text.rstrip()}…", font)]
        self._box(_MARGIN, self._top, 8, 52 * len(lines), COLOURS[1])
        for text, font in lines:
            self._axes.text(_MARGIN + 28, self._top + 40, text, fontproperties=font)
            self._top += 52

    def crop(self) -> None:
        self._axes.set_ylim(self._top + _MARGIN, 0)
        self._canvas.figure.set_figheight((self._top + _MARGIN) / DPI)

    def _wrapped(self, line: str, size: float) -> Iterator[tuple[str, FontProperties]]:
        text, families, used = "", list[str](), 0.0
        for piece in _PIECE.findall(_CUSTOM_EMOJI.sub(r"\1", line)):
            word, font = self._lettered(piece.strip(), size)
            word += " " * piece[-1].isspace()
            width = self._width(word, font)
            if text and used + width > _ROOM - 40:
                yield text, FontProperties(family=families, size=size)
                text, families, used = "", [], 0
            text, used = text + word, used + width
            families = list(dict.fromkeys([*families, *font.get_family()]))
        yield text, FontProperties(family=families or None, size=size)

    def _lettered(self, text: str, size: float) -> tuple[str, FontProperties]:
        shown, families = self._canvas.letter(_CUSTOM_EMOJI.sub(r"\1", text))
        return shown, FontProperties(family=families, size=size)

    def _width(self, text: str, font: FontProperties) -> float:
        return max(1, self._renderer.get_text_width_height_descent(text, font, False)[0])

    def _write(
        self, x: float, y: float, text: str, size: float, colour: str = INK, align: str = "left"
    ) -> None:
        self._axes.text(x, y, text, size=size, color=colour, ha=align)

    def _bar(self, left: float, top: float, width: float, share: float, colour: str) -> None:
        self._box(left, top, width, 14, GRID)
        self._box(left, top, max(14, width * share), 14, colour)

    def _box(self, left: float, top: float, width: float, height: float, colour: str) -> None:
        style = f"round,pad=0,rounding_size={min(_GAP, width / 2, height / 2)}"
        self._axes.add_artist(FancyBboxPatch((left, top), width, height, style, fc=colour, lw=0))
