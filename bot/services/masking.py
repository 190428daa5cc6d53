"""The last guard on blocked words, for what no model avoids: a name, or a chance spelling."""

from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from bot.services.phrases import Phrases

_Value = TypeVar("_Value")
_MASK = "[blocked]"
_OWN_WORDS = {"confusion_method", "game", "method", "remarks", "smoothing", "verdict"}


def masked(value: _Value, blocked: Phrases) -> _Value:
    """Replace each string that holds a blocked word, wherever in a result it is."""

    def within(item: Any) -> Any:
        match item:
            case str():
                return _MASK if blocked.occur_in(item) else item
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

    result: _Value = within(value) if blocked else value
    return result
