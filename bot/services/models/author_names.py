"""Finding out what a channel's authors are called."""

import asyncio
from collections.abc import Callable, Collection, Iterator
from itertools import filterfalse

from cachetools import LRUCache, TTLCache

from bot.services.ingest.history_reader import DiscordReader
from bot.services.policy.people import People
from bot.services.policy.phrases import Phrases
from bot.storage.identity import author_key
from bot.storage.store import Store
from bot.storage.tables.authors import Author
from bot.storage.tables.channels import Scope
from corpus_engine.identity import numbered

_CHANNELS_REMEMBERED, _MEMBERS_REMEMBERED = 16, 10_000
_SECONDS_REMEMBERED = 600


class AuthorNames:
    def __init__(self, store: Store, discord: DiscordReader, clock: Callable[[], float]) -> None:
        self._store = store
        self._discord = discord
        #: By channel, with the revision that they are of.
        self._people = LRUCache[int, tuple[int, People]](_CHANNELS_REMEMBERED)
        #: By server, member and stored name.
        self._current = TTLCache[tuple[int, int, str], str | None](
            _MEMBERS_REMEMBERED, _SECONDS_REMEMBERED, clock
        )

    async def people(self, scope: Scope) -> People:
        state = await self._store.channels.state(scope.channel_id)
        revision, people = self._people.get(scope.channel_id, (None, None))
        if people is None or revision != state.revision:
            authors = await self._store.authors.of(scope.channel_id)
            people = await asyncio.to_thread(People, authors, state.links)
            self._people[scope.channel_id] = state.revision, people
        return people

    async def offered(self, scope: Scope) -> Iterator[str]:
        """Return the names that may be shown, to be gone through off the event loop."""
        blocked = Phrases.of((await self._store.settings.of(scope)).blocked)
        return filterfalse(blocked.occur_in, (await self.people(scope)).by_name)

    async def find(self, scope: Scope, typed: str) -> Author:
        """A name that has just been shown for a member counts too."""
        people = await self.people(scope)
        if author := people.by_name.get(typed):
            return author
        renamed = (
            people.by_key.get(author_key(user_id))
            for (guild_id, user_id, _), name in self._current.items()
            if (guild_id, name) == (scope.guild_id, typed)
        )
        return next(renamed, None) or await asyncio.to_thread(people.find, typed)

    async def current(self, scope: Scope, keys: Collection[str]) -> dict[str, str]:
        """Return a few authors' names by key, a member's as it is now."""
        people, ordered = await self.people(scope), sorted(keys)
        found = await asyncio.gather(
            *(self._new_name(scope, people.by_key.get(k)) for k in ordered)
        )
        names = (
            name or people.names.get(k, "someone") for k, name in zip(ordered, found, strict=True)
        )
        by_key = dict(zip(ordered, numbered(names), strict=True))
        return {key: by_key[key] for key in keys}

    async def _new_name(self, scope: Scope, author: Author | None) -> str | None:
        if not (author and author.who > 0 and scope.guild_id):
            return None
        key = (scope.guild_id, author.who, author.name)
        if (name := self._current.get(key, "")) == "":
            name = self._current[key] = await self._discord.name_of(scope.guild_id, author.who)
        return None if name == author.name else name
