"""Hearing messages as they are posted, edited and deleted."""

from collections.abc import Iterable
from functools import partial

import discord
from discord.ext import commands

from bot.interactions.access import Place, home_of
from bot.interactions.rest import is_from_a_member, post_of
from bot.services.container import Services
from bot.services.ingest.posts import Post
from bot.storage.tables.channels import Scope


class MessagesCog(commands.Cog):
    """Edits and deletes are followed even once the operator has turned channel learning off."""

    def __init__(self, client: discord.Client, services: Services) -> None:
        self._client = client
        self._services = services
        self._has_content = services.config.channel_learning
        self._retries = services.store.eraser.retries

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if self._has_content and isinstance(message.channel, Place) and is_from_a_member(message):
            post = post_of(message, home_of(message.channel), has_content=True)
            await self._services.inbox.enqueue(post)

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        message = event.message
        if event.guild_id and message.edited_at and is_from_a_member(message):
            # An unknown channel cannot be told from a private thread, so its edits only unlearn.
            is_known = isinstance(message.channel, Place)
            scopes = await self._homes(event.guild_id, event.channel_id)
            await self._services.inbox.enqueue(
                *(post_of(message, s, has_content=self._has_content and is_known) for s in scopes)
            )

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._unlearn(event.guild_id, event.channel_id, [event.message_id])

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._unlearn(event.guild_id, event.channel_id, event.message_ids)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        async def drop() -> None:
            parent = Scope(event.parent_id, event.guild_id)
            await self._services.history.drop_thread(parent, event.thread_id)
            await self._services.servers.channel_deleted(event.guild_id, event.thread_id)

        await self._retries.run(drop)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        drop = self._services.servers.channel_deleted
        await self._retries.run(partial(drop, channel.guild.id, channel.id))

    async def _unlearn(self, guild_id: int | None, place_id: int, ids: Iterable[int]) -> None:
        scopes = await self._homes(guild_id, place_id) if guild_id else []
        await self._services.inbox.enqueue(
            *(Post.deleted(scope, place_id, message_id) for scope in scopes for message_id in ids)
        )

    async def _homes(self, guild_id: int, place_id: int) -> list[Scope]:
        """An archived thread is not in the cache, so every model in its server is told."""
        if place := self._client.get_channel(place_id):
            return [home_of(place)]
        return await self._services.servers.channels(guild_id)
