"""Starting and stopping the real process."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from tests.fake_discord.server import TOKEN

LAUNCHER = Path(__file__).with_name("launcher.py")
# Long enough for a first start, which compiles the engine.
START_SECONDS = 120


class BotProcess:
    def __init__(self, process, log):
        self.process = process
        self._log = log

    @property
    def output(self):
        return self._log.read_text()

    async def wait(self):
        return await asyncio.wait_for(self.process.wait(), START_SECONDS)

    async def stop(self):
        """Send SIGTERM, and return the exit status."""
        self.process.terminate()
        return await self.wait()


@asynccontextmanager
async def started(discord, folder, **settings):
    """Run the bot in a folder until it has connected or exited. It is killed at the end."""
    inherited = {name: value for name, value in os.environ.items() if "SMARG_" not in name}
    environment = inherited | {"DISCORD_TOKEN": TOKEN, "SMARG_DATABASE_KEY": "key"} | settings
    environment["SMARG_LIBRARY_URL"] = f"http://127.0.0.1:{discord.port}/library"
    log = Path(folder, "bot.log")
    discord.connected.clear()
    with log.open("w") as output:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, LAUNCHER, str(discord.port)),
            cwd=folder,
            env=environment,
            stdout=output,
            stderr=output,
        )
    waits = [asyncio.create_task(wait()) for wait in (discord.connected.wait, process.wait)]
    try:
        await asyncio.wait(waits, timeout=START_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        yield BotProcess(process, log)
    finally:
        waits[0].cancel()
        if process.returncode is None:
            process.kill()
        await waits[1]
