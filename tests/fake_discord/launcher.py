"""`smarg run`, pointed at the fake on the port given as the only argument."""

import sys

import discord
import yarl

from bot.cli import main

if __name__ == "__main__":
    address = f"127.0.0.1:{int(sys.argv[1])}"
    discord.http.Route.BASE = f"http://{address}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{address}/gateway")
    sys.exit(main(["run"]))
