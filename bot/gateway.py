"""Corrections to how discord.py 2.7 handles the gateway and downloads, made to its insides."""

import io
from typing import Any

import aiohttp
import discord
import yarl
from discord.ext import commands
from discord.gateway import DiscordWebSocket, ReconnectWebSocket
from discord.shard import Shard

from bot.interactions.access import is_hidden

_TRIES_AT_THE_SESSIONS_HOST = 4
# At most 2⁴ seconds between tries. discord.py goes on to 2¹⁰, by when a session has expired.
_BACKOFF_EXPONENT = 4


class GatewayBot(commands.AutoShardedBot):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        parsers = {"INTERACTION_CREATE": self._parse_interaction, "READY": self._parse_ready}
        self._connection.parsers.update(parsers)
        self.http.get_from_cdn = _streamed  # type: ignore[method-assign]

    async def launch_shard(
        self, gateway: yarl.URL, shard_id: int, *, initial: bool = False
    ) -> None:
        await super().launch_shard(gateway, shard_id, initial=initial)
        shard = self.shards[shard_id]._parent
        shard.reconnect = _Resumer(shard).reconnect  # type: ignore[method-assign]
        shard._backoff._max = _BACKOFF_EXPONENT

    def _parse_ready(self, data: Any) -> None:
        """A new session lists its servers, but discord.py keeps any that have gone meanwhile."""
        listed = {int(guild["id"]) for guild in data["guilds"]}
        for guild in self.guilds:
            if guild.shard_id == data["shard"][0] and guild.id not in listed:
                self._connection.parse_guild_delete({"id": guild.id})
        self._connection.parse_ready(data)

    def _parse_interaction(self, data: Any) -> None:
        """Keep an interaction's real channel, which discord.py swaps for any cached stand-in."""
        cached = self.get_channel(int(data.get("channel", {}).get("id", 0)))
        if not (isinstance(cached, discord.abc.GuildChannel) and is_hidden(cached)):
            self._connection.parse_interaction_create(data)
            return
        cached.guild._remove_channel(cached)
        try:
            self._connection.parse_interaction_create(data)
        finally:
            # Or its deletion, and its becoming visible, would be ignored.
            cached.guild._add_channel(cached)


class _Resumer:
    """Resumes until Discord refuses. discord.py gives up after one try, and loses the events."""

    def __init__(self, shard: Shard) -> None:
        self._shard = shard
        #: The connection that dropped, its session's host, and the tries at replacing it.
        self._socket: DiscordWebSocket | None = None
        self._host, self._tries = DiscordWebSocket.DEFAULT_GATEWAY, 0

    async def reconnect(self) -> None:
        shard, socket = self._shard, self._shard.ws
        if socket is not self._socket:
            self._socket, self._host, self._tries = socket, socket.gateway, 0
        self._tries += 1
        # The session's host may be gone for good, so the main one comes to take turns with it.
        is_mains_turn = self._tries > _TRIES_AT_THE_SESSIONS_HOST and self._tries % 2
        socket.gateway = DiscordWebSocket.DEFAULT_GATEWAY if is_mains_turn else self._host
        await shard.reidentify(ReconnectWebSocket(shard.id, resume=socket.session_id is not None))


async def _streamed(url: str) -> bytes:
    """discord.py joins a whole attachment in one step, which would stall the event loop."""
    data = io.BytesIO()
    async with aiohttp.request("GET", url, raise_for_status=True) as response:
        async for piece in response.content.iter_any():
            data.write(piece)
    return data.getvalue()
