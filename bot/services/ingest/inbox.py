"""Storing what happens to messages: in order, and many to a transaction."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bot.logs import log_failure
from bot.services.ingest.posts import Outcome, Post, decide, latest
from bot.services.policy.admission import policies_of
from bot.storage.database import DatabaseError
from bot.storage.store import Store
from bot.storage.tables import messages
from bot.storage.tables.channels import Pool

_POSTS_AT_ONCE = 500
# In a flood, fewer and larger transactions leave time for commands, which need not wait for this.
_SECONDS_TO_GATHER = 0.05
# While the database is failing, new messages past this many are dropped. /train history finds them.
_MOST_WAITING = 100_000


class Inbox:
    def __init__(self, store: Store, clock: Callable[[], float]) -> None:
        self._store = store
        self._clock = clock
        self._turn = asyncio.Lock()
        self._waiting: list[Post] = []
        self._is_draining = False
        #: How many posts have been stored, and how many must be for each server to be current.
        self._stored = 0
        self._due: dict[int, int] = {}
        #: Why the last attempt to store them failed.
        self._failure: Exception | None = None
        #: The servers that have reached their limit.
        self.full: set[int] = set()

    async def enqueue(self, *posts: Post) -> None:
        """Whoever comes first stores everyone's posts. If that fails, they stay in line."""
        for post in posts:
            if post.version or len(self._waiting) < _MOST_WAITING:
                self._waiting.append(post)
                self._due[post.scope.guild_id or 0] = self._stored + len(self._waiting)
        if self._is_draining:
            return
        self._is_draining = True
        try:
            with suppress(DatabaseError):  # housekeeping tries again, and logs it
                await self.flush()
                while self._waiting:
                    await asyncio.sleep(_SECONDS_TO_GATHER)
                    await self.flush()
        finally:
            self._is_draining = False

    async def before_working(self, guild_id: int | None) -> None:
        """Store what a server has sent so far, unless the database is failing."""
        if not self._failure:
            with suppress(DatabaseError):
                await self.flush(guild_id or 0)

    async def require_changes_stored(self, pool: Pool) -> None:
        """While the database fails, an answer can miss new messages, but not an edit or delete."""
        changed = {
            post.scope
            for post in (self._waiting if self._failure else ())
            if post.version and post.scope.channel_id in pool.channel_ids
        }
        if changed and any(
            item.live_source for item in await self._store.settings.of_each(changed)
        ):
            await self.flush(pool.guild_id)

    async def flush(self, guild_id: int | None = None) -> None:
        """Wait until all that has been enqueued so far, from a server or from any, is stored."""
        everything = self._stored + len(self._waiting)
        due = everything if guild_id is None else self._due.get(guild_id, 0)
        while self._stored < due:
            earlier = self._failure
            async with self._turn:
                if self._stored >= due:
                    return
                # Each attempt on a locked database takes seconds, so all who waited share one.
                if self._failure and self._failure is not earlier:
                    raise self._failure.with_traceback(None)
                try:
                    await self._store_waiting()
                except DatabaseError as error:
                    self._failure = error
                    raise
                self._failure = None

    async def store(self, posts: list[Post]) -> Outcome:
        posts, scopes = latest(posts), {post.scope for post in posts}
        # Most channels are not listened to, and need no transaction.
        settings = await self._store.settings.of_each(scopes)
        listening = {item.channel_id for item in settings if item.live_source}
        if not (posts := [post for post in posts if post.scope.channel_id in listening]):
            return Outcome(messages.Changes())
        # Decided inside the transaction, so that nobody can leave between the check and the write.
        async with self._store.database.transaction() as transaction:
            policies = await policies_of(self._store, scopes, {post.author_id for post in posts})
            held = await self._store.messages.known([(p.scope.channel_id, p.id) for p in posts])
            outcome = await asyncio.to_thread(
                partial(decide, posts, held, policies, self.full, self._clock())
            )
            await messages.apply(transaction, outcome.changes)
        return outcome

    async def _store_waiting(self) -> None:
        posts = self._waiting[:_POSTS_AT_ONCE]
        try:
            await self.store(posts)
        except DatabaseError:
            raise
        except Exception as error:
            # Trying again would fail again, and hold up every delete behind these.
            log_failure("Learning some messages", error)
            await self.store([Post(p.scope, p.place_id, p.id, p.version) for p in posts])
        del self._waiting[: len(posts)]
        self._stored += len(posts)
        self._due = {guild: due for guild, due in self._due.items() if due > self._stored}
