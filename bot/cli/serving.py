"""The bot, on Discord."""

import aiohttp
import discord

from bot.app import Smarg, create_bot
from bot.cli.lifetime import favour_the_event_loop, run_until_stopped
from bot.errors import SetupError
from bot.settings import Settings

_WHERE = "Copy one from the Bot page at https://discord.com/developers/applications into .env."
# For answering mentions, and for learning from a channel. Slash commands need none.
_PERMISSIONS = discord.Permissions(
    view_channel=True, read_message_history=True, send_messages=True, send_messages_in_threads=True
)


def serve(settings: Settings) -> None:
    if settings.discord_token is None:
        raise SetupError(f"DISCORD_TOKEN is not set. {_WHERE} `smarg demo` needs none.")
    bot = create_bot(settings)
    discord.utils.setup_logging()
    run_until_stopped(_connect(bot, settings.discord_token.get_secret_value()))


async def _connect(bot: Smarg, token: str) -> None:
    async with bot:
        try:
            await bot.login(token)
        except discord.LoginFailure:
            raise SetupError(f"Discord refused DISCORD_TOKEN. {_WHERE}") from None
        except (aiohttp.ClientError, discord.HTTPException, OSError) as error:
            raise SetupError(f"Could not log in to Discord: {error}. Try again later.") from None
        assert bot.application_id is not None
        invite = discord.utils.oauth_url(bot.application_id, permissions=_PERMISSIONS)
        print(f"Add the bot to a server: {invite}", flush=True)
        favour_the_event_loop()
        await bot.connect()
