"""Finding out what a model's authors are called."""

import asyncio
from collections.abc import Callable, Collection

from cachetools import LRUCache, TTLCache

from bot.errors import UserError
from bot.services.concurrency.fairness import caller
from bot.services.ingest.history_reader import DiscordReader
from bot.services.policy.people import People
from bot.storage.identity import author_key
from bot.storage.store import Store
from bot.storage.tables.authors import Author
from bot.storage.tables.channels import Pool, State
from corpus_engine.identity import numbered

ME = "me"
HOW_TO_BE_LEARNED = (
    "Run /privacy join and chat where learning is on, or ask a moderator to /train link your "
    "name in an upload."
)
_MODELS_REMEMBERED, _MEMBERS_REMEMBERED = 16, 10_000
_SECONDS_REMEMBERED = 600
_CROWD = 1000


class AuthorNames:
    def __init__(self, store: Store, discord: DiscordReader, clock: Callable[[], float]) -> None:
        self._store = store
        self._discord = discord
        self._people = LRUCache[Pool, tuple[State, object, People]](_MODELS_REMEMBERED)
        #: By server, member and stored name.
        self._current = TTLCache[tuple[int, int, str], str | None](
            _MEMBERS_REMEMBERED, _SECONDS_REMEMBERED, clock
        )

    async def people(self, pool: Pool) -> People:
        """A crowd is slow to read, so its totals wait until someone comes, goes or is renamed."""
        state = await self._store.channels.state(pool)
        known_at, known_version, people = self._people.get(pool, (None, None, None))
        if people and known_at == state:
            return people
        version = state.basis, await self._store.authors.version(pool)
        if not (people and len(people.by_key) > _CROWD and version == known_version):
            people = await asyncio.to_thread(People, await self._store.authors.of(pool))
        self._people[pool] = state, version, people
        return people

    async def find(self, pool: Pool, typed: str) -> Author:
        """A name that has just been shown for a member counts too, and so does "me"."""
        people = await self.people(pool)
        if typed.strip().casefold() == ME:
            own = people.by_key.get(author_key(caller.get().member or 0))
            if not (author := own or people.by_name.get(typed)):
                raise UserError(f"I have no messages of yours here. {HOW_TO_BE_LEARNED}")
            return author
        if author := people.by_name.get(typed):
            return author
        renamed = (
            people.by_key.get(author_key(user_id))
            for (guild_id, user_id, _), name in self._current.items()
            if (guild_id, name) == (pool.guild_id, typed)
        )
        return next(renamed, None) or await asyncio.to_thread(people.find, typed)

    async def current(self, pool: Pool, keys: Collection[str]) -> dict[str, str]:
        """Return a few authors' names by key, a member's as it is now."""
        people, ordered = await self.people(pool), sorted(keys)
        found = await asyncio.gather(*(self._new_name(pool, people.by_key.get(k)) for k in ordered))
        names = (
            name or people.names.get(k, "someone") for k, name in zip(ordered, found, strict=True)
        )
        by_key = dict(zip(ordered, numbered(names), strict=True))
        return {key: by_key[key] for key in keys}

    async def _new_name(self, pool: Pool, author: Author | None) -> str | None:
        if not (author and author.who > 0 and pool.guild_id):
            return None
        key = (pool.guild_id, author.who, author.name)
        if (name := self._current.get(key, "")) == "":
            name = self._current[key] = await self._discord.name_of(pool.guild_id, author.who)
        return None if name == author.name else name
