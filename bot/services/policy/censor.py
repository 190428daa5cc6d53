"""What the bot may not say: a server's blocked words and, unless it allows them, slurs."""

from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from bot.errors import UserError
from bot.services.policy.phrases import Phrases
from bot.services.policy.slurs import has_slur
from bot.storage.tables.settings import ChannelSettings
from corpus_engine.identity import numbered

_Value = TypeVar("_Value")
_MASK = "[blocked]"
_OWN_WORDS = {"confusion_method", "game", "method", "remarks", "smoothing", "verdict"}


class Censor:
    """It screens only what is said. What a model holds is decided elsewhere."""

    def __init__(self, chosen: ChannelSettings) -> None:
        self._blocked = Phrases.of(chosen.blocked)
        self._screens_slurs = not chosen.allow_slurs

    def __bool__(self) -> bool:
        return self._screens_slurs or bool(self._blocked)

    def forbids(self, text: str) -> bool:
        return self._blocked.occur_in(text) or (self._screens_slurs and has_slur(text))

    def check_typed(self, text: str) -> None:
        """A text with a slur can still be scored, since the models hold slurs."""
        if self._blocked.occur_in(text):
            raise UserError("That has a word in it that this server has blocked.")

    def masked(self, value: _Value) -> _Value:
        """Replace each forbidden string, wherever in a result it is. Every figure stays."""
        result: _Value = self._within(value) if self else value
        return result

    def _within(self, item: Any) -> Any:
        match item:
            case str():
                return _MASK if self.forbids(item) else item
            case list():
                return list(map(self._within, item))
            case tuple():
                return getattr(item, "_make", tuple)(map(self._within, item))
            case dict():
                keys = numbered(map(self._within, item))
                return dict(zip(keys, map(self._within, item.values()), strict=True))
            case _ if is_dataclass(item) and not isinstance(item, type):
                names = (field.name for field in fields(item) if field.name not in _OWN_WORDS)
                return replace(item, **{name: self._within(getattr(item, name)) for name in names})
        return item
