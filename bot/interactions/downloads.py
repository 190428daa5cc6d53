"""Fetching an attachment."""

import io
from functools import partial

import aiohttp
import discord
from yarl import URL

from bot.errors import UserError
from bot.interactions.responding import NETWORK_ERRORS
from bot.services.ingest.files import Upload


def upload(file: discord.Attachment) -> Upload:
    return Upload(file.filename, file.size, partial(_download, file))


async def _download(file: discord.Attachment) -> bytes:
    try:
        # The demo's attachments are on no real host, and only discord.py's client can reach them.
        is_simulated = (URL(file.url).host or "").endswith(".invalid")
        return await (file.read() if is_simulated else _streamed(file.url))
    except NETWORK_ERRORS:
        raise UserError(f"I could not download {file.filename}. Upload it again.") from None


async def _streamed(url: str) -> bytes:
    """Attachment.read copies the whole file in one step, which would stall the event loop."""
    data = io.BytesIO()
    async with aiohttp.request("GET", url, raise_for_status=True) as response:
        async for piece in response.content.iter_any():
            data.write(piece)
    return data.getvalue()
