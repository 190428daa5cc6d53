"""Starting and stopping the real process."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from subprocess import PIPE, STDOUT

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


async def launch(discord, folder, arguments, settings, **pipes):
    """A setting of None is left unset."""
    inherited = {name: value for name, value in os.environ.items() if "SMARG_" not in name}
    chosen = inherited | {"DISCORD_TOKEN": TOKEN, "SMARG_DATABASE_KEY": "key"} | settings
    chosen["SMARG_LIBRARY_URL"] = f"http://127.0.0.1:{discord.port}/library"
    return await asyncio.create_subprocess_exec(
        *(sys.executable, LAUNCHER, str(discord.port), *arguments),
        cwd=folder,
        env={name: value for name, value in chosen.items() if value is not None},
        # With no terminal, a prompt for a secret reads the standard input.
        start_new_session="stdin" in pipes,
        **pipes,
    )


async def smarg(discord, folder, *arguments, typed="", **settings):
    """Run any subcommand to its end, and return its exit status and all that it printed."""
    process = await launch(
        discord, folder, arguments, settings, stdin=PIPE, stdout=PIPE, stderr=STDOUT
    )
    try:
        output, _ = await asyncio.wait_for(process.communicate(typed.encode()), START_SECONDS)
    finally:
        if process.returncode is None:
            process.kill()
    return process.returncode, output.decode()


@asynccontextmanager
async def started(discord, folder, **settings):
    """Run the bot in a folder until it has connected or exited. It is killed at the end."""
    log = Path(folder, "bot.log")
    discord.gateway.forget_sessions()
    with log.open("w") as output:
        process = await launch(discord, folder, ["run"], settings, stdout=output, stderr=output)
    waits = [asyncio.create_task(wait()) for wait in (discord.gateway.connected.wait, process.wait)]
    try:
        await asyncio.wait(waits, timeout=START_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        yield BotProcess(process, log)
    finally:
        waits[0].cancel()
        if process.returncode is None:
            process.kill()
        await waits[1]
