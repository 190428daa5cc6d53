"""Getting a reply to Discord in time, whatever state the interaction is in."""

import asyncio
import os
from collections import Counter
from collections.abc import Callable, Collection, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast

import aiohttp
import discord

from bot.errors import UntrainedError, UserError
from bot.interactions.context import is_moderator
from bot.interactions.screening import screened
from bot.services.concurrency.fairness import Caller, caller
from bot.views import guidance
from bot.views.reply import Reply
from corpus_engine.errors import EngineError
from corpus_engine.progress import Meter

_Result = TypeVar("_Result")

NETWORK_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)
# Discord allows 3 seconds. Work that beats this is answered in one request instead of two.
_PATIENCE = 1.0
# The deadline covers the upload too. This much takes under a second at 1 Mbit/s.
_MOST_BYTES_AT_ONCE = 100_000
_PUBLIC_PLACEHOLDER = "public placeholder"
_answering: set[asyncio.Task[Any]] = set()
_MOST_FOR_ONE_USER = 3
_running: Counter[int] = Counter()


async def respond(
    interaction: discord.Interaction,
    work: Coroutine[Any, Any, _Result],
    render: Callable[[_Result], Reply] | None = None,
    *,
    private: bool = False,
    meter: Meter | None = None,
) -> bool:
    """Send the work's result and return True, or else privately the reason it was refused.

    With nothing to `render` it, the result is a Reply, or None if another will follow.
    """
    command = asyncio.current_task()
    assert command is not None
    _answering.add(command)
    command.add_done_callback(_answering.discard)
    caller.set(Caller(interaction.guild_id or interaction.channel_id, interaction.user.id))
    has_worked = False
    try:
        with _counted(interaction.user.id, work):
            result = await _in_time(interaction, work, meter, private=private)
        reply = render(result) if render else cast(Reply | None, result)
        has_worked = True
    except UntrainedError as error:
        reply, private = guidance.untrained(str(error), may_train=is_moderator(interaction)), True
    except (UserError, EngineError) as error:
        reply, private = guidance.problem(str(error)), True
    except asyncio.CancelledError:
        with suppress(*NETWORK_ERRORS):
            await send(interaction, guidance.STOPPING, private=True)
        raise
    if reply:
        await send(interaction, reply, private=private)
    return has_worked


async def send(interaction: discord.Interaction, reply: Reply, *, private: bool = False) -> None:
    """Answer, or replace the earlier answer. A private reply never replaces a public one."""
    reply = await screened(interaction, reply)
    fields = {name: value for name, value in vars(reply).items() if value}
    private |= fields.pop("private", False)
    if (
        reply.file
        and _size(reply.file) > _MOST_BYTES_AT_ONCE
        and not interaction.response.is_done()
    ):
        await _defer(interaction, private=private)
    if private and interaction.extras.pop(_PUBLIC_PLACEHOLDER, False):
        # A follow-up would take over a placeholder that is still "thinking", and so be public.
        await interaction.edit_original_response(content="…")
        await interaction.followup.send(**fields, ephemeral=True)
        await interaction.delete_original_response()
    elif not interaction.response.is_done():
        await interaction.response.send_message(**fields, ephemeral=private)
    else:
        await interaction.edit_original_response(
            content=reply.content,
            embed=reply.embed,
            view=reply.view,
            attachments=[reply.file] if reply.file else [],
        )


async def drain(seconds: float) -> None:
    """Give running commands this long to finish, and as long again to say that they could not."""
    await wind_down(_answering, seconds)


async def wind_down(tasks: Collection[asyncio.Task[Any]], seconds: float) -> None:
    for _ in range(2):
        if tasks:
            await asyncio.wait(tasks, timeout=seconds)
        for task in tasks:
            task.cancel()


@contextmanager
def _counted(user_id: int, work: Coroutine[Any, Any, Any]) -> Iterator[None]:
    if _running[user_id] >= _MOST_FOR_ONE_USER:
        work.close()
        raise UserError(
            f"I am still working on {_MOST_FOR_ONE_USER} of your commands. "
            "Try again when one has finished."
        )
    _running[user_id] += 1
    try:
        yield
    finally:
        _running[user_id] -= 1
        if not _running[user_id]:
            del _running[user_id]


async def _in_time(
    interaction: discord.Interaction,
    work: Coroutine[Any, Any, _Result],
    meter: Meter | None,
    *,
    private: bool,
) -> _Result:
    """Await the work, showing "thinking" if it is slow, and then its meter if it has one."""
    task = asyncio.create_task(work)
    try:
        if not (interaction.response.is_done() or await _finishes_soon(task)):
            # If this fails the work goes on: the next command may need what it loads.
            with suppress(*NETWORK_ERRORS):
                await _defer(interaction, private=private)
                while meter and not task.done():
                    await send(interaction, guidance.working(meter), private=private)
                    await _finishes_soon(task)
        return await task
    finally:
        task.cancel()


async def _defer(interaction: discord.Interaction, *, private: bool) -> None:
    await interaction.response.defer(ephemeral=private, thinking=True)
    interaction.extras[_PUBLIC_PLACEHOLDER] = not private


def _size(file: discord.File) -> int:
    size = file.fp.seek(0, os.SEEK_END)
    file.reset()
    return size


async def _finishes_soon(task: asyncio.Task[Any]) -> bool:
    await asyncio.wait([task], timeout=_PATIENCE)
    return task.done()
