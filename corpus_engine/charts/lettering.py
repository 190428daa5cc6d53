"""Choosing fonts, so that no text is ever drawn as boxes."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import matplotlib
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.ft2font import FT2Font

BASE_FONT = "DejaVu Sans"
_LONGEST_LABEL = 24
_REGULAR = 400


class Lettering:
    """Labels for one chart. One that no font covers, or that looks like another, is numbered."""

    def __init__(self) -> None:
        self.key: dict[str, str] = {}
        self._numbers: dict[str, str] = {}
        self._texts: dict[str, str] = {}

    def __call__(self, text: str) -> tuple[str, list[str]]:
        """Return what to draw, and the font families to draw it in."""
        shown = "".join(filter(_is_drawn, text))
        if len(shown) > _LONGEST_LABEL:  # files' names tend to differ at the end
            shown = f"{shown[: _LONGEST_LABEL // 2]}…{shown[1 - _LONGEST_LABEL // 2 :]}"
        families = [_family_of(character) for character in shown]
        if shown and all(families) and self._texts.setdefault(shown, text) == text:
            # One font for a whole word, where there is one, keeps its letters joined.
            return shown, sorted(set(families), key=lambda family: (family == BASE_FONT, family))
        number = self._numbers.setdefault(text, f"[{len(self._numbers) + 1}]")
        self.key[number] = text
        return number, [BASE_FONT]


def _is_drawn(character: str) -> bool:
    return unicodedata.category(character) not in ("Cc", "Cf") and character != "\ufe0f"


@lru_cache(maxsize=4096)
def _family_of(character: str) -> str:
    return next((name for name, font in _fonts() if font.get_char_index(ord(character))), "")


@cache
def _fonts() -> list[tuple[str, FT2Font]]:
    """The base font, then the system's plain ones. Matplotlib's others are for mathematics."""
    bundled, fonts = Path(matplotlib.get_data_path()), {}
    for entry in sorted(fontManager.ttflist, key=_preference):
        plain = (entry.style, entry.weight, entry.stretch) == ("normal", _REGULAR, "normal")
        wanted = entry.name == BASE_FONT or not Path(entry.fname).is_relative_to(bundled)
        # A "last resort" font covers everything, with boxes.
        if plain and wanted and entry.name not in fonts and "resort" not in entry.name.lower():
            try:
                font = FT2Font(entry.fname, face_index=entry.index)
            except (OSError, RuntimeError):
                continue
            if font.scalable and "emoji" not in entry.name.lower():
                fonts[entry.name] = font
    return list(fonts.items())


def _preference(entry: FontEntry) -> tuple[bool, bool, int, str]:
    return entry.name != BASE_FONT, "Sans" not in entry.name, len(entry.name), entry.name
