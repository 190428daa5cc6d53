"""One command or click, and everything that the bot has sent back."""

import asyncio
import time
from dataclasses import dataclass, field

from tests.fake_discord import payloads

# How the bot's progress messages begin.
BUSY = ("Building the model", "Working…")


def text_of(body):
    parts = [body.get("content")]
    for embed in body.get("embeds") or []:
        parts += [embed.get("title"), embed.get("description")]
        parts += [item["value"] for item in embed.get("fields", [])]
    return "\n".join(filter(None, parts))


@dataclass
class Exchange:
    id: int
    channel: int
    user: int
    #: The reply, or for a click, the message that was clicked.
    message_id: int
    sent_at: float = field(default_factory=time.perf_counter)
    acknowledged_after: float | None = None
    private: bool = False
    #: Set this, and Discord takes nothing more for it.
    has_expired: bool = False
    buttons: dict = field(default_factory=dict)
    messages: asyncio.Queue = field(default_factory=asyncio.Queue)
    #: Every message so far, including those taken from the queue.
    told: list = field(default_factory=list)
    #: The bytes of each file that came with them, by name.
    files: dict = field(default_factory=dict)

    async def reply(self, containing="", seconds=60):
        """Wait for a message with this text, or any of a tuple, and return all of its text."""
        wanted = containing if type(containing) is tuple else (containing,)
        try:
            async with asyncio.timeout(seconds):
                while True:
                    text = await self.messages.get()
                    if any(part in text for part in wanted) and not text.startswith(BUSY):
                        return text
        except TimeoutError:
            raise TimeoutError(f"No {containing!r} in {self.told}") from None

    def record(self, body):
        for row in body.get("components") or []:
            self.buttons |= {item.get("label"): item.get("custom_id") for item in row["components"]}
        if text := text_of(body):
            self.told.append(text)
            self.messages.put_nowait(text)

    def message(self, body):
        return payloads.message(self.message_id, self.channel, payloads.APPLICATION_ID, body)
