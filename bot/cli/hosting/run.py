"""The bot, on Discord."""

import discord

from bot.app import Smarg, create_bot
from bot.cli.hosting.account import NO_INTENT, NO_TOKEN, REFUSED, invitation, logging_in
from bot.cli.hosting.lifetime import favour_the_event_loop, run_until_stopped
from bot.errors import SetupError, UnreachableError
from bot.settings import Settings
from bot.storage.database import DatabaseError
from bot.storage.errors import is_temporary

_AUTHENTICATION_FAILED = 4004


def serve(settings: Settings) -> None:
    if settings.discord_token is None:
        raise SetupError(NO_TOKEN)
    bot = create_bot(settings)
    discord.utils.setup_logging()
    try:
        run_until_stopped(_connect(bot, settings.discord_token.get_secret_value()))
    except DatabaseError as error:
        if is_temporary(error):
            raise UnreachableError(f"Cannot use {settings.database} for now: {error}.") from None
        raise SetupError(f"Cannot use {settings.database}: {error}. Run `smarg doctor`.") from None


async def _connect(bot: Smarg, token: str) -> None:
    async with bot:
        with logging_in():
            await bot.login(token)
            assert bot.application_id is not None
            is_learning = bot.intents.message_content
            print(invitation(bot.application_id, channel_learning=is_learning), flush=True)
            favour_the_event_loop()
            try:
                await bot.connect()
            except discord.PrivilegedIntentsRequired:
                raise SetupError(NO_INTENT) from None
            except discord.ConnectionClosed as error:
                if error.code == _AUTHENTICATION_FAILED:
                    raise SetupError(REFUSED) from None
                raise UnreachableError(f"Discord closed the gateway with {error.code}.") from None
