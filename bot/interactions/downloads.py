"""Fetching an attachment."""

from functools import partial

import discord

from bot.errors import UserError
from bot.interactions.responding import NETWORK_ERRORS
from bot.services.ingest.files import Upload


def upload(file: discord.Attachment) -> Upload:
    return Upload(_name_of(file), file.size, partial(_download, file))


def _name_of(file: discord.Attachment) -> str:
    """Discord drops spaces and letters from `filename`. `title` has them, but not the extension."""
    if not file.title:
        return file.filename
    _, dot, extension = file.filename.rpartition(".")
    ending = f".{extension}" if dot else ""
    return file.title if file.title.lower().endswith(ending.lower()) else file.title + ending


async def _download(file: discord.Attachment) -> bytes:
    try:
        return await file.read()
    except NETWORK_ERRORS:
        raise UserError(f"I could not download {_name_of(file)}. Upload it again.") from None
