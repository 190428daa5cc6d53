"""The bot, in simcord's browser preview."""

import asyncio
import secrets
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import simcord
from pydantic import SecretStr

from bot.app import Smarg, create_bot
from bot.cli.hosting.lifetime import favour_the_event_loop, run_until_stopped
from bot.errors import SetupError
from bot.interactions.context import MANAGERS, MODERATORS
from bot.settings import Settings
from corpus_engine.library.catalogue import STARTER

# The simulator gives up on a command after this long, and a large upload can be slow.
_SECONDS_FOR_A_COMMAND = 120
_SECONDS_A_TICK = 2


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
    try:
        async with simcord.run(
            bot, shard_count=1, settle_timeout=_SECONDS_FOR_A_COMMAND, check_errors=False
        ) as env:
            env.backend.bot_user.name = "Smarg"
            guild = env.create_guild("Smarg demo")
            channel = guild.create_text_channel(STARTER, topic="Type / to see the commands")
            role = guild.create_role("Mods", permissions=MODERATORS | MANAGERS)
            moderator = guild.add_member(env.create_user("moderator"), roles=[role])
            member = guild.add_member(env.create_user("member"))
            await moderator.slash(channel, "train library", name=STARTER)
            await moderator.slash(channel, "learning on")
            await moderator.slash(channel, "babble")
            favour_the_event_loop()
            viewers = [moderator, member]
            async with env.preview(channel, viewers=viewers, layout="channel", port=port) as page:
                print(f"Open {page.url} and type /babble. Ctrl-C stops the demo.", flush=True)
                if browser:
                    threading.Thread(target=webbrowser.open, args=[page.url], daemon=True).start()
                clock = asyncio.create_task(_keep_time(env, page))
                try:
                    await page.wait_closed()
                finally:
                    clock.cancel()
    except simcord.SetupError as error:
        raise SetupError(f"The demo could not start: {error}") from None
    finally:
        await bot.close()


async def _keep_time(env: simcord.Env, page: simcord.Preview) -> None:
    """The simulator's clock stands still, and then no cooldown or quiz would ever end."""
    while True:
        await asyncio.sleep(_SECONDS_A_TICK)
        requests = len(env.http_requests)
        with suppress(simcord.SetupError, TimeoutError):  # a command is running
            await env.advance_time(_SECONDS_A_TICK)
            if len(env.http_requests) > requests:
                await page.refresh()
