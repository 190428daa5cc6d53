"""Fetching an attachment."""

from functools import partial

import discord

from bot.errors import UserError
from bot.interactions.responding import NETWORK_ERRORS
from bot.services.ingest.files import Upload


def upload(file: discord.Attachment) -> Upload:
    return Upload(file.filename, file.size, partial(_download, file))


async def _download(file: discord.Attachment) -> bytes:
    try:
        return await file.read()
    except NETWORK_ERRORS:
        raise UserError(f"I could not download {file.filename}. Upload it again.") from None
