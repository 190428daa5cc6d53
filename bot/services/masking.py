"""Rewriting the strings in any result, wherever in it they are."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from bot.services.phrases import Phrases

_Value = TypeVar("_Value")
_MASK = "[blocked]"


def masked(value: _Value, blocked: Phrases) -> _Value:
    """The last guard, for what no model was asked to avoid: a name, or a word spelled by chance."""
    return (
        rewritten(value, lambda text: _MASK if blocked.occur_in(text) else text)
        if blocked
        else value
    )


def rewritten(value: _Value, rewrite: Callable[[str], str]) -> _Value:
    def within(item: Any) -> Any:
        match item:
            case str():
                return rewrite(item)
            case list():
                return list(map(within, item))
            case tuple():
                return getattr(item, "_make", tuple)(map(within, item))
            case dict():
                return {within(key): within(entry) for key, entry in item.items()}
            case _ if is_dataclass(item) and not isinstance(item, type):
                return replace(
                    item, **{f.name: within(getattr(item, f.name)) for f in fields(item)}
                )
        return item

    result: _Value = within(value)
    return result
