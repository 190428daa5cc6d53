"""Discord's messages and members, as the services take them."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import discord

from bot.errors import UserError
from bot.interactions.access import Place, named, server_access, to_read
from bot.interactions.responding import NETWORK_ERRORS
from bot.services.ingest.history_reader import PAGE
from bot.services.ingest.posts import Post
from bot.services.policy.audience import ServerAccess
from bot.storage.tables.channels import Scope
from corpus_engine.names import tidy_name

_UNKNOWN_CHANNEL, _UNKNOWN_MESSAGE = 10003, 10008
_SECONDS_FOR_A_NAME = 0.7
# However many channels are being read, this stays well under Discord's 50 requests a second.
_PAGES_AT_ONCE = 4


def is_from_a_member(message: discord.Message) -> bool:
    is_typed = message.type in (discord.MessageType.default, discord.MessageType.reply)
    return is_typed and not (message.author.bot or message.author.system or message.webhook_id)


def post_of(message: discord.Message, scope: Scope, *, has_content: bool) -> Post:
    author, text = message.author, message.content.encode(errors="ignore").decode()
    bots = [f"<@{mark}{user.id}>" for user in message.mentions if user.bot for mark in ("", "!")]
    is_conversation = is_from_a_member(message) and not text.startswith(tuple(bots))
    return Post(
        scope,
        message.channel.id,
        message.id,
        message.edited_at.timestamp() if message.edited_at else 0,
        (text if is_conversation else "") if has_content else None,
        message.created_at.timestamp(),
        author.id,
        author.name,
        author.display_name,
        # History comes without nicknames.
        renames=isinstance(author, discord.Member),
    )


def require(held: discord.Permissions, needed: discord.Permissions, channel_id: int) -> None:
    if listed := named(needed & ~held):
        raise UserError(f"I need {listed} in <#{channel_id}>. Give my role that, and try again.")


class RestReader:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._pages = asyncio.Semaphore(_PAGES_AT_ONCE)

    async def places(self, scope: Scope, *, archived: bool) -> list[int]:
        with _reading(scope.channel_id):
            channel = await self._readable(scope.channel_id)
            places = [] if isinstance(channel, discord.ForumChannel) else [channel.id]
            if isinstance(channel, discord.TextChannel | discord.ForumChannel):
                threads = list(channel.threads)
                if archived:
                    threads += [thread async for thread in channel.archived_threads(limit=None)]
                places += {thread.id for thread in threads if not thread.is_private()}
        return places

    async def page(self, scope: Scope, place_id: int, before: int | None) -> list[Post]:
        place = self._client.get_partial_messageable(place_id, guild_id=scope.guild_id)
        history = place.history(limit=PAGE, before=discord.Object(before) if before else None)
        has_content = self._client.intents.message_content
        with _reading(place_id):
            try:
                async with self._pages:
                    page = [post_of(item, scope, has_content=has_content) async for item in history]
            except discord.NotFound:  # a thread that was deleted meanwhile
                page = []
            if not page:  # which is all that Discord says when a permission has been taken away
                await self._readable(scope.channel_id)
        return page

    async def is_deleted(self, place_id: int, message_id: int | None = None) -> bool:
        try:
            if message_id is None:
                await self._client.fetch_channel(place_id)
            else:
                await self._client.get_partial_messageable(place_id).fetch_message(message_id)
        except NETWORK_ERRORS as error:
            return getattr(error, "code", None) in (_UNKNOWN_CHANNEL, _UNKNOWN_MESSAGE)
        return False

    def access(self, guild_id: int) -> ServerAccess | None:
        guild = self._client.get_guild(guild_id)
        return server_access(guild) if guild and guild.me and not guild.unavailable else None

    async def name_of(self, guild_id: int, user_id: int) -> str | None:
        if guild := self._client.get_guild(guild_id):
            with suppress(*NETWORK_ERRORS):
                async with asyncio.timeout(_SECONDS_FOR_A_NAME):
                    return tidy_name((await guild.fetch_member(user_id)).display_name)
        return None

    async def _readable(self, channel_id: int) -> Place:
        client = self._client
        channel = client.get_channel(channel_id) or await client.fetch_channel(channel_id)
        if not isinstance(channel, Place):
            raise UserError("I read history only in a server.")
        require(channel.permissions_for(channel.guild.me), to_read(channel), channel_id)
        return channel


@contextmanager
def _reading(place_id: int) -> Iterator[None]:
    try:
        yield
    except discord.Forbidden:
        raise UserError(
            f"Discord will not let me read <#{place_id}>. I need View Channel and Read Message "
            "History there, and in a private thread, to be added to it."
        ) from None
    except NETWORK_ERRORS:
        raise UserError("Discord did not answer when I asked for messages. Try again.") from None
