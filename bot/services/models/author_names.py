"""Finding out what a channel's authors are called."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator
from itertools import filterfalse

from bot.services.ingest.history_reader import Archive
from bot.services.policy.people import People
from bot.services.policy.phrases import Phrases
from bot.storage.identity import author_key
from bot.storage.store import Store
from bot.storage.tables.authors import Author
from bot.storage.tables.channels import Scope
from corpus_engine.identity import numbered

_CHANNELS_REMEMBERED, _MEMBERS_REMEMBERED = 16, 10_000
_SECONDS_REMEMBERED = 600


class Naming:
    def __init__(self, store: Store, directory: Archive, clock: Callable[[], float]) -> None:
        self._store = store
        self._directory = directory
        self._clock = clock
        self._people: OrderedDict[int, tuple[int, People]] = OrderedDict()
        self._current: OrderedDict[tuple[int, int, str, float], str | None] = OrderedDict()

    async def people(self, scope: Scope) -> People:
        state = await self._store.channels.state(scope.channel_id)
        held = self._people.pop(scope.channel_id, None)
        if not held or held[0] != state.revision:
            authors = await self._store.authors.of(scope.channel_id)
            held = state.revision, await asyncio.to_thread(People, authors, state.links)
        self._people[scope.channel_id] = held
        if len(self._people) > _CHANNELS_REMEMBERED:
            self._people.popitem(last=False)
        return held[1]

    async def offered(self, scope: Scope) -> Iterator[str]:
        """Return the names that may be shown, to be gone through off the event loop."""
        blocked = Phrases.of((await self._store.preferences.of(scope)).blocked)
        return filterfalse(blocked.occur_in, (await self.people(scope)).by_name)

    async def find(self, scope: Scope, typed: str) -> Author:
        """A name that has just been shown for a member counts too."""
        people = await self.people(scope)
        renamed = (
            people.by_key.get(author_key(user_id))
            for (guild_id, user_id, *_), name in self._current.items()
            if (guild_id, name) == (scope.guild_id, typed)
        )
        author = people.by_name.get(typed) or next(renamed, None)
        return author or await asyncio.to_thread(people.find, typed)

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
        key = (scope.guild_id, author.who, author.name, self._clock() // _SECONDS_REMEMBERED)
        if key not in self._current:
            self._current[key] = await self._directory.name_of(scope.guild_id, author.who)
        name = self._current[key]
        if len(self._current) > _MEMBERS_REMEMBERED:
            self._current.popitem(last=False)
        return None if name == author.name else name
