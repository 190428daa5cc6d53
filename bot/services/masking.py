"""The last guard on blocked words, for what no model avoids: a name, or a chance spelling."""

from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from bot.errors import UserError
from bot.services.phrases import Phrases
from bot.storage.preferences import ChannelSettings

_Value = TypeVar("_Value")
_MASK = "[blocked]"
_OWN_WORDS = {"confusion_method", "game", "method", "remarks", "smoothing", "verdict"}


class Censor:
    """What the bot may not say in a server."""

    def __init__(self, chosen: ChannelSettings) -> None:
        self._blocked = Phrases.of(chosen.blocked)

    def __bool__(self) -> bool:
        return bool(self._blocked)

    def forbids(self, text: str) -> bool:
        return self._blocked.occur_in(text)

    def check_typed(self, text: str) -> None:
        if self._blocked.occur_in(text):
            raise UserError("That has a word in it that this server has blocked.")

    def masked(self, value: _Value) -> _Value:
        """Replace each string that holds a blocked word, wherever in a result it is."""

        def within(item: Any) -> Any:
            match item:
                case str():
                    return _MASK if self.forbids(item) else item
                case list():
                    return list(map(within, item))
                case tuple():
                    return getattr(item, "_make", tuple)(map(within, item))
                case dict():
                    return {within(key): within(entry) for key, entry in item.items()}
                case _ if is_dataclass(item) and not isinstance(item, type):
                    names = (field.name for field in fields(item) if field.name not in _OWN_WORDS)
                    return replace(item, **{name: within(getattr(item, name)) for name in names})
            return item

        result: _Value = within(value) if self else value
        return result
