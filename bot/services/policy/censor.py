"""What the bot may not say: a server's blocked words and, unless it allows them, slurs."""

from dataclasses import is_dataclass, replace
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from bot.errors import UserError
from bot.services.policy.phrases import Phrases
from bot.services.policy.slurs import has_slur
from bot.storage.tables.settings import ChannelSettings
from corpus_engine.identity import numbered
from corpus_engine.results import OwnWords

_Value = TypeVar("_Value")
_MASK = "[blocked]"


class Censor:
    """It screens only what is said. What a model holds is decided elsewhere."""

    def __init__(self, settings: ChannelSettings) -> None:
        self._blocked = Phrases.of(settings.blocked)
        self._screens_slurs = not settings.allow_slurs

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
                names = _fields_to_screen(type(item))
                return replace(item, **{name: self._within(getattr(item, name)) for name in names})
        return item


@cache
def _fields_to_screen(result: type) -> list[str]:
    """All but those whose type says that they hold nothing learned or typed."""

    def is_own(hint: object) -> bool:
        if hint in (OwnWords, float) or get_origin(hint) is Literal:
            return True
        parts = [part for part in get_args(hint) if part not in (..., type(None))]
        return bool(parts) and all(map(is_own, parts))

    hints = get_type_hints(result, include_extras=True)
    return [name for name, hint in hints.items() if not is_own(hint)]
