"""`smarg`, pointed at the fake. Usage: launcher.py PORT SUBCOMMAND..."""

import sys

import discord
import yarl

from bot.cli import main


async def at_once(*_, **__):
    """Discord wants five seconds between one shard's login and the next. The fake does not."""


if __name__ == "__main__":
    address = f"127.0.0.1:{int(sys.argv[1])}"
    discord.http.Route.BASE = f"http://{address}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{address}/gateway")
    discord.Client.before_identify_hook = at_once
    discord.backoff.ExponentialBackoff.delay = lambda _: 0.05
    sys.exit(main(sys.argv[2:]))
