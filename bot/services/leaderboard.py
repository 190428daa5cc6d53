"""Ranking a server's quiz players, the bot among them."""

import asyncio
from collections.abc import Callable, Collection
from typing import NamedTuple

from cachetools import TTLCache

from bot.services.ingest.history_reader import DiscordReader
from bot.services.policy.admission import DAY
from bot.services.policy.censor import Censor
from bot.storage.store import Store
from bot.storage.tables.channels import Scope
from bot.storage.tables.scores import BOT_PLAYER, NO_SERVER, Score

_SHOWN = 10
_NAMES_REMEMBERED, _SECONDS_REMEMBERED = 10_000, 3600


class Place(NamedTuple):
    rank: int
    user_id: int
    points: int
    played: int


class Leaderboard(NamedTuple):
    """Each list has the leaders, and then the bot and the caller wherever they stand."""

    this_week: list[Place]
    all_time: list[Place]
    own: Score | None
    names: dict[int, str]


def week_at(seconds: float) -> int:
    """Weeks start on Monday, UTC. 1970 began on a Thursday."""
    return int(seconds // DAY + 3) // 7


class LeaderboardService:
    def __init__(self, store: Store, discord: DiscordReader, clock: Callable[[], float]) -> None:
        self._store = store
        self._discord = discord
        self._clock = clock
        #: By server and member. Players' names are never stored.
        self._names = TTLCache[tuple[int | None, int], str](
            _NAMES_REMEMBERED, _SECONDS_REMEMBERED, clock
        )

    async def of(self, scope: Scope, user_id: int) -> Leaderboard:
        scores = await self._store.scores.in_guild(scope.guild_id or NO_SERVER)
        week = week_at(self._clock())
        recent = {s.user_id: (s.week_points, s.week_played) for s in scores if s.week == week}
        this_week = _ranked(recent, user_id)
        all_time = _ranked({s.user_id: (s.points, s.played) for s in scores}, user_id)
        players = {place.user_id for place in this_week + all_time} - {BOT_PLAYER}
        own = next((score for score in scores if score.user_id == user_id), None)
        return Leaderboard(this_week, all_time, own, await self.names(scope, players))

    def remember(self, guild_id: int | None, user_id: int, name: str) -> None:
        self._names[guild_id, user_id] = name

    async def names(self, scope: Scope, user_ids: Collection[int]) -> dict[int, str]:
        found = await asyncio.gather(*(self._name(scope.guild_id, each) for each in user_ids))
        censor = Censor(await self._store.settings.of(scope))
        return dict(zip(user_ids, censor.masked(found), strict=True))

    async def _name(self, guild_id: int | None, user_id: int) -> str:
        if not (name := self._names.get((guild_id, user_id))):
            name = await self._discord.name_of(guild_id or 0, user_id) or f"<@{user_id}>"
            self.remember(guild_id, user_id, name)
        return name


def _ranked(totals: dict[int, tuple[int, int]], user_id: int) -> list[Place]:
    """By points, and then by how few rounds those took. Equals share a rank."""
    order = sorted((-points, played, player) for player, (points, played) in totals.items())
    ranks: dict[tuple[int, int], int] = {}
    places = [
        Place(ranks.setdefault((lack, played), rank), player, -lack, played)
        for rank, (lack, played, player) in enumerate(order, 1)
    ]
    return places[:_SHOWN] + [p for p in places[_SHOWN:] if p.user_id in (user_id, BOT_PLAYER)]
