"""Asking Discord about a token, without connecting the bot."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bot.errors import SetupError, UnreachableError
from bot.interactions.installation import invite_link

PORTAL = "the Bot page at https://discord.com/developers/applications"
NO_TOKEN = "DISCORD_TOKEN is not set. Run `smarg setup`. `smarg demo` needs no token."
REFUSED = f"Discord refused DISCORD_TOKEN. Reset it on {PORTAL}, and run `smarg setup`."
NO_INTENT = (
    "SMARG_CHANNEL_LEARNING needs the Message Content intent, which this application lacks. "
    f"Turn it on at {PORTAL}, or turn the setting off."
)
_SECONDS_TO_WAIT = 20


@contextmanager
def logging_in() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise SetupError(REFUSED) from None
    except (aiohttp.ClientError, discord.HTTPException, OSError) as error:
        cause = str(error) or "it did not answer"
        raise UnreachableError(f"Could not reach Discord: {cause}. Try again later.") from None


def application_of(token: str) -> discord.AppInfo:
    async def ask() -> discord.AppInfo:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        async with discord.Client(intents=discord.Intents(guilds=True)) as client:
            await asyncio.wait_for(client.login(token), _SECONDS_TO_WAIT)
            assert client.application is not None
            return client.application

    if not (token.isascii() and token.isprintable()):
        raise SetupError(REFUSED)
    with logging_in():
        return asyncio.run(ask())


def may_read_content(application: discord.AppInfo) -> bool:
    flags = application.flags
    return flags.gateway_message_content or flags.gateway_message_content_limited


def invitation(application_id: int, *, channel_learning: bool) -> str:
    link = invite_link(application_id, channel_learning=channel_learning)
    return f"Add the bot to a server: {link}"
