"""What a manager can change, for a channel or for its server."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bot.errors import UserError
from bot.services.forget import Forgotten
from bot.services.ingest.history import History
from bot.services.policy.admission import retention_starts
from bot.services.policy.phrases import words_of
from bot.services.policy.sweeper import REMOVED_AT_ONCE
from bot.storage.database import as_json
from bot.storage.store import Store
from bot.storage.tables.channels import Scope
from bot.storage.tables.settings import ChannelSettings

MOST_BLOCKED, BLOCKED_LENGTH = 200, 60


@dataclass(frozen=True)
class Change:
    """None leaves a setting as it is."""

    order: int | None = None
    reply_chance: float | None = None
    share: bool | None = None
    everyone: bool | None = None
    block: str | None = None
    unblock: str | None = None
    retention_days: int | None = None
    allow_slurs: bool | None = None
    allow_forgotten: bool = False


class SettingsService:
    def __init__(self, store: Store, history: History, clock: Callable[[], float]) -> None:
        self._store = store
        self._history = history
        self._clock = clock
        #: By channel. Kept here because every message asks for it.
        self.reply_chances: dict[int, float] = {}

    async def of(self, scope: Scope) -> ChannelSettings:
        return await self._store.settings.of(scope)

    async def set_learning(self, scope: Scope, since: int | None) -> ChannelSettings:
        """Turn it on from a snowflake, or off."""
        table = self._store.settings
        if since is None:
            await table.set_channel(scope, learning=False, missed_from=None)
            await self._history.stop_backfilling(scope)
        elif not (await table.of(scope)).learning:
            await table.listen(scope)
            await table.set_channel(scope, learning=True, heard=since, missed_from=None)
        return await table.of(scope)

    async def change(self, scope: Scope, change: Change) -> ChannelSettings:
        table, blocked = self._store.settings, (await self.of(scope)).blocked
        wanted = _edited(blocked, change.block or "", change.unblock or "")
        for_guild = _given(
            everyone=change.everyone,
            retention_days=change.retention_days,
            allow_slurs=change.allow_slurs,
            blocked=as_json(wanted) if wanted != blocked else None,
        )
        if for_guild and scope.guild_id:
            await table.set_guild(scope.guild_id, **for_guild)
        if for_channel := _given(
            ngram_order=change.order, reply_chance=change.reply_chance, share=change.share
        ):
            await table.set_channel(scope, **for_channel)
        if change.reply_chance is not None:
            self.reply_chances[scope.channel_id] = change.reply_chance
        if change.allow_forgotten:
            await self._store.tombstones.lift(scope.channel_id)
        return await self.of(scope)

    async def learning_channels(self, scope: Scope) -> list[int]:
        return [
            settings.channel_id for settings in await self._whole_server(scope) if settings.learning
        ]

    async def older_than(self, scope: Scope, days: int) -> int:
        """Count the server's messages that this retention would erase."""
        cutoff, total = retention_starts(days, self._clock()), 0
        for settings in await self._whole_server(scope):
            total += await self._store.messages.count_before(settings.live_source or 0, cutoff)
        return total

    async def expire(self) -> Forgotten:
        """Erase the channel messages that are past their server's retention."""
        removed = 0
        for settings in await self._store.settings.with_retention():
            cutoff = retention_starts(settings.retention_days, self._clock())
            source_id = settings.live_source or 0
            while some := await self._store.messages.expire(source_id, cutoff, REMOVED_AT_ONCE):
                removed += some
        return Forgotten(removed, await self._store.eraser.erase())

    async def _whole_server(self, scope: Scope) -> list[ChannelSettings]:
        scopes = await self._store.channels.in_guild(scope.guild_id or 0)
        return await self._store.settings.of_each(scopes)


def _given(**columns: float | str | None) -> dict[str, float | str]:
    return {name: value for name, value in columns.items() if value is not None}


def _edited(blocked: tuple[str, ...], block: str, unblock: str) -> tuple[str, ...]:
    kept = {" ".join(words_of(phrase)): phrase for phrase in blocked} | _listed(block)
    for key, phrase in _listed(unblock).items():
        if not kept.pop(key, None):
            raise UserError(f"“{phrase}” is not blocked, so nothing has changed.")
    if len(kept) > MOST_BLOCKED:
        raise UserError(f"A server can block {MOST_BLOCKED} words or phrases. Unblock some first.")
    return tuple(kept.values())


def _listed(typed: str) -> dict[str, str]:
    phrases = [" ".join(item.split()) for item in re.split(r"[,，、\n]", typed) if item.strip()]
    for phrase in phrases:
        if len(phrase) > BLOCKED_LENGTH or not words_of(phrase):
            raise UserError(
                f"Each blocked phrase needs a word in it, and at most {BLOCKED_LENGTH} characters. "
                "Part them with commas."
            )
    return {" ".join(words_of(phrase)): phrase for phrase in phrases}
