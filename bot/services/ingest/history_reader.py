"""Reading a channel's past messages, and bringing what it has learned into line with them."""

import asyncio
from collections.abc import AsyncGenerator
from dataclasses import replace
from typing import NamedTuple, Protocol

from bot.services.ingest.inbox import Inbox
from bot.services.ingest.overlaps import ExportIndex
from bot.services.ingest.posts import Outcome, Post, document_of
from bot.services.policy.audience import ServerAccess
from bot.storage.store import Store
from bot.storage.tables.channels import Scope

PAGE = 100
_NEWEST = 2**63 - 1
# Anything older that was missed is left to /train history.
_PAGES_TO_CATCH_UP = 10


class DiscordReader(Protocol):
    """Discord's copy of the messages. Whatever it cannot read raises UserError."""

    async def places(self, scope: Scope, *, archived: bool) -> list[int]:
        """Return the channel and its public threads."""

    async def page(self, scope: Scope, place_id: int, before: int | None) -> list[Post]:
        """Return up to PAGE messages, newest first."""

    async def is_deleted(self, place_id: int, message_id: int | None = None) -> bool:
        """True only if Discord itself says that the channel, thread or message is unknown."""

    def access(self, guild_id: int) -> ServerAccess | None:
        """Return a server's roles and overwrites as they are now, if they are known."""

    async def name_of(self, guild_id: int, user_id: int) -> str | None:
        """Return what a server shows for a member now, if it can be had quickly."""


class HistoryReader(NamedTuple):
    store: Store
    inbox: Inbox
    discord: DiscordReader
    scope: Scope
    source_id: int

    async def pages(self, place_id: int, before: int | None) -> AsyncGenerator[list[Post], None]:
        """Yield pages back to the first message, unlearning what is missing from them."""
        while True:
            # Fixed before the read, so that a message learned meanwhile is not taken for deleted.
            upper = before or 1 + max(await self._held(place_id, _NEWEST, 0, 1), default=0)
            if not (page := await self.discord.page(self.scope, place_id, before)):
                await self._ask_after_each(place_id, upper)
                return
            before = page[-1].id
            held = await self._held(place_id, upper, before)
            await self._unlearn(place_id, list(set(held) - {post.id for post in page}))
            if len(page) < PAGE:
                await self._ask_after_each(place_id, before)
            yield page

    async def learn(self, posts: list[Post], uploaded: ExportIndex) -> Outcome:
        """`uploaded` holds the messages in exports that have no IDs."""

        def requested(post: Post) -> Post:
            document = document_of(post) if uploaded else None
            row = uploaded.match(document) if document else None
            return replace(post, wanted="requested", uploaded_as=row)

        return await self.inbox.store(await asyncio.to_thread(lambda: list(map(requested, posts))))

    async def catch_up(self, missed_from: int | None) -> None:
        """Learn what was said while the bot was away, and check the page of messages before it."""
        start = _NEWEST if missed_from is None else missed_from
        for place_id in await self.discord.places(self.scope, archived=False):
            pages_left = _PAGES_TO_CATCH_UP
            async for page in self.pages(place_id, None):
                await self.inbox.store(
                    [replace(post, wanted="live" if post.id > start else "never") for post in page]
                )
                if page[0].id <= start or not (pages_left := pages_left - 1):
                    break

    async def drop_deleted_threads(self, existing: list[int]) -> None:
        for place_id in set(await self.store.messages.places(self.source_id)) - set(existing):
            if await self.discord.is_deleted(place_id):
                await self.drop_thread(place_id)

    async def drop_thread(self, place_id: int) -> None:
        while held := await self._held(place_id, _NEWEST, 0, 5 * PAGE):
            if not await self._unlearn(place_id, held):
                return

    async def _ask_after_each(self, place_id: int, upper: int) -> None:
        """An empty or short page proves nothing: a missing permission looks just the same."""
        while held := await self._held(place_id, upper, 0, 1):
            if not await self.discord.is_deleted(place_id, upper := held[0]):
                return
            await self._unlearn(place_id, held)

    async def _held(self, place_id: int, upper: int, lower: int, limit: int = -1) -> list[int]:
        return await self.store.messages.before(self.source_id, place_id, upper, lower, limit)

    async def _unlearn(self, place_id: int, message_ids: list[int]) -> bool:
        """Return whether that changed anything."""
        changed = False
        for start in range(0, len(message_ids), 5 * PAGE):
            some = message_ids[start : start + 5 * PAGE]
            outcome = await self.inbox.store([Post.deleted(self.scope, place_id, n) for n in some])
            changed |= bool(outcome.changes.versions)
        return changed
