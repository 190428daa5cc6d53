"""The bot, in simcord's browser preview."""

import asyncio
import secrets
import threading
import webbrowser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import discord
import simcord
from discord import app_commands
from discord.ext import commands
from pydantic import SecretStr

from bot.app import Smarg, create_bot
from bot.cli.hosting.demo_page import DemoPage
from bot.cli.hosting.demo_server import demo_server
from bot.cli.hosting.lifetime import favour_the_event_loop, run_until_stopped
from bot.cogs.help import HelpCog
from bot.errors import SetupError
from bot.interactions.access import may_read
from bot.settings import Settings

# The simulator gives up on a command after this long, and a large upload can be slow.
_SECONDS_FOR_A_COMMAND = 120
_HINTS = "/goto opens another channel, and Ctrl-C stops the demo."
_DIFFERENCES = (
    "This demo has no Apps menu, so paste a message's text into `/perplexity` or `/whowrote`. "
    "Type `@Smarg` to mention me, and `/goto` to open another channel."
)


class _ChannelSwitcher(commands.Cog):
    """The page has no list of channels, so a command stands in for one."""

    page: DemoPage
    channels: dict[int, simcord.ChannelHandle]

    @app_commands.command()
    async def goto(self, interaction: discord.Interaction, channel: discord.TextChannel) -> None:
        """Open another channel. This command is only in the demo."""
        if not may_read(interaction.user, channel):
            await interaction.response.send_message("You cannot see that channel.", ephemeral=True)
            return
        await interaction.response.send_message(f"Went to #{channel.name}.", ephemeral=True)
        self.page.open(self.channels[channel.id])


def show_demo(port: int, *, browser: bool) -> None:
    # The simulator's IDs repeat from run to run, so each run needs a database of its own.
    with TemporaryDirectory(prefix="smarg-demo-") as folder:
        # Not validated, so that nothing is read from the real bot's environment or .env.
        settings = Settings.model_construct(
            database=Path(folder, "demo.db"),
            database_key=SecretStr(secrets.token_hex()),
            channel_learning=True,
        )
        run_until_stopped(_preview(create_bot(settings), port, browser=browser))


async def _preview(bot: Smarg, port: int, *, browser: bool) -> None:
    await bot.add_cog(switcher := _ChannelSwitcher())
    try:
        async with simcord.run(
            bot, shard_count=1, settle_timeout=_SECONDS_FOR_A_COMMAND, check_errors=False
        ) as env:
            server = await demo_server(env)
            cast(HelpCog, bot.get_cog(HelpCog.__name__)).note = _DIFFERENCES
            favour_the_event_loop()
            async with env.preview(
                server.first, viewers=server.viewers, layout="channel", port=port
            ) as page:
                switcher.page, switcher.channels = DemoPage(page), server.channels
                print(f"Open {page.url} and type /babble. {_HINTS}", flush=True)
                if browser:
                    threading.Thread(target=webbrowser.open, args=[page.url], daemon=True).start()
                clock = asyncio.create_task(switcher.page.keep_time())
                try:
                    await page.wait_closed()
                finally:
                    clock.cancel()
    except simcord.SetupError as error:
        raise SetupError(f"The demo could not start: {error}") from None
    finally:
        await bot.close()
