"""How fast /train takes each format, at two sizes, while another channel keeps asking.

Usage: python -m benchmarks.importing CORPORA

The Ubuntu chat is written out in each format, and repeated to reach the size. The bot is the real,
encrypted process against the loopback fake. The time runs from the command to "Learned".
"""

import asyncio
import csv
import io
import json
import sys
import time
import zipfile
import zlib
from datetime import UTC, datetime
from html import escape
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from corpus_engine import read_paths
from tests.fake_discord.process import started
from tests.fake_discord.server import FakeDiscord

SIZES_MB, RUNS = (10, 100), 3
BANNER = "=" * 62


def user_id(author):
    return 10**17 + zlib.crc32(author.encode())


def exporter_json(number, when, author, text):
    """With the fields and the indentation of a real export."""
    user = str(user_id(author))
    avatar = f"https://cdn.discordapp.com/avatars/{user}/{'0' * 32}.png?size=512"
    person = {"id": user, "name": author, "discriminator": "0000", "nickname": author}
    message = {
        "id": str(10**18 + number),
        "type": "Default",
        "timestamp": when.isoformat(),
        **dict.fromkeys(("timestampEdited", "callEndedTimestamp")),
        "isPinned": False,
        "content": text,
        "author": person | {"color": None, "isBot": False, "roles": [], "avatarUrl": avatar},
        **{name: [] for name in ("attachments", "embeds", "stickers", "reactions", "mentions")},
    }
    return ("," if number else '{"guild": {}, "messages": [') + json.dumps(message, indent=4)


def exporter_csv(number, when, author, text):
    row = io.StringIO("" if number else "AuthorID,Author,Date,Content,Attachments,Reactions\n")
    row.seek(0, io.SEEK_END)
    csv.writer(row, quoting=csv.QUOTE_ALL).writerow(
        [user_id(author), author, when.isoformat(), text, "", ""]
    )
    return row.getvalue()


def exporter_text(number, when, author, text):
    banner = "" if number else f"{BANNER}\nGuild: Ubuntu\nChannel: help\n{BANNER}\n\n"
    return f"{banner}[{when:%m/%d/%Y %I:%M %p}] {author}\n{text}\n\n"


def telegram(number, when, author, text):
    message = {
        "id": number,
        "type": "message",
        "date": f"{when:%Y-%m-%dT%H:%M:%S}",
        "date_unixtime": str(int(when.timestamp())),
        "from": author,
        "from_id": f"user{user_id(author) % 10**10}",
        "text": text,
        "text_entities": [{"type": "plain", "text": text}],
    }
    return ("," if number else '{"name": "Ubuntu", "messages": [') + json.dumps(message, indent=3)


def json_lines(_, when, author, text):
    return json.dumps({"author": author, "text": text, "time": when.isoformat()}) + "\n"


def slack(number, when, author, text):
    """With the fields and the indentation of a real export."""
    message = {
        "user": f"U{user_id(author)}",
        "type": "message",
        "ts": f"{when.timestamp():.0f}.{number % 10**6:06}",
        "text": escape(text, quote=False),
        "user_profile": {"real_name": author, "display_name": author, "name": author},
        "blocks": [{"type": "rich_text", "elements": [{"type": "text", "text": text}]}],
    }
    return json.dumps(message, indent=4)


def slack_zip(messages):
    """A file for each day's 100 messages. It is not compressed, so its size is what is read."""
    data, users = io.BytesIO(), {}
    with zipfile.ZipFile(data, "w") as archive:
        for at in range(0, len(messages), 100):
            archive.writestr(f"help/{at:07}.json", f"[{','.join(messages[at : at + 100])}]")
        for message in map(json.loads, messages):
            users[message["user"]] = {"id": message["user"], "profile": message["user_profile"]}
        archive.writestr("users.json", json.dumps(list(users.values())))
        archive.writestr("channels.json", '[{"id": "C1", "name": "help"}]')
    return data.getvalue()


def messenger(number, when, author, text):
    message = {
        "sender_name": author,
        "timestamp_ms": int(1000 * when.timestamp()),
        "content": text.encode().decode("latin-1"),
        "is_geoblocked_for_viewer": False,
    }
    return ("," if number else '{"participants": [], "messages": [') + json.dumps(message, indent=4)


def line(number, when, author, text):
    title = "" if number else "[LINE] Chat history in Ubuntu\n"
    day = "" if number % 100 else f"\n{when:%Y/%m/%d(%a)}\n"
    return f"{title}{day}{when:%H:%M}\t{author}\t{text}\n"


def subtitles(number, when, author, text):
    return f"{number + 1}\n{when:%H:%M:%S},000 --> {when:%H:%M:%S},900\n{text}\n\n"


WRITERS = {
    "DiscordChatExporter JSON": exporter_json,
    "DiscordChatExporter CSV": exporter_csv,
    "DiscordChatExporter TXT": exporter_text,
    "Telegram": telegram,
    "WhatsApp": lambda _, when, author, text: f"{when:%d/%m/%Y, %H:%M} - {author}: {text}\n",
    "Slack": slack,
    "Messenger": messenger,
    "IRC": lambda _, when, author, text: f"[{when:%Y-%m-%d %H:%M:%S}] <{author}> {text}\n",
    "LINE": line,
    "Another log": lambda _, when, author, text: f"{author} ({when:%Y-%m-%d %H:%M}): {text}\n",
    "SRT": subtitles,
    "JSON Lines": json_lines,
    "Plain lines": lambda _, when, author, text: f"{text}\n",
    "HTML": lambda number, when, author, text: f"{'<html>' * (not number)}<p>{escape(text)}</p>\n",
}


def export(write, documents, megabytes):
    pieces, size = [], 2
    # A zip needs some room for its list of users.
    limit = megabytes * 1e6 * (0.96 if write is slack else 1)
    for number, document in enumerate(cycle(documents)):
        when = datetime.fromtimestamp(document.time, UTC)
        piece = write(number, when, document.author, document.text)
        if (size := size + len(piece.encode())) > limit:
            if write is slack:
                return slack_zip(pieces), number
            end = "]}" * (write in (exporter_json, telegram, messenger))
            return "".join([*pieces, end]).encode(), number
        pieces.append(piece)
    raise ValueError("no documents")


async def train(discord, data, channel=2):
    """Upload a file, confirm it if asked, and return the seconds until it is learned."""
    asked = await discord.slash("train file", channel=channel, file=("export", data), quotable=True)
    if "Learn this chat?" in await asked.reply(", from "):
        await (await discord.click(asked, "Learn it", channel=channel)).reply("Learned")
    return time.perf_counter() - asked.sent_at


async def measure(data):
    """Return the seconds taken, the slowest /babble meanwhile in ms, and the peak growth in MB."""
    with TemporaryDirectory() as folder:
        async with FakeDiscord() as discord, started(discord, folder) as bot:
            await discord.ask("train library", "Learned", name="lighthouse")
            process = psutil.Process(bot.process.pid)
            memory, waits = [process.memory_info().rss], []
            job = asyncio.create_task(train(discord, data))
            while not job.done():
                exchange = await discord.slash("babble")
                await exchange.reply()
                waits.append(time.perf_counter() - exchange.sent_at)
                memory.append(process.memory_info().rss)
                await asyncio.sleep(0.05)
            return await job, 1000 * max(waits), (max(memory) - memory[0]) / 1e6


def main(corpora, *only):
    [chat] = read_paths([Path(corpora, "chat/ubuntu.jsonl.gz")])
    print("| Format | MB | Messages | Seconds | MB/s | Slowest /babble, ms | Peak growth, MB |")
    print("|---" * 7 + "|")
    for name in only or WRITERS:
        for size in SIZES_MB:
            data, messages = export(WRITERS[name], chat.documents, size)
            runs = [asyncio.run(measure(data)) for _ in range(RUNS)]
            seconds, wait, memory = map(median, zip(*runs, strict=True))
            figures = f"{seconds:.2f} | {len(data) / 1e6 / seconds:.1f} | {wait:.0f} | {memory:.0f}"
            print(f"| {name} | {size} | {messages:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
