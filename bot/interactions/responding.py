"""Getting a reply to Discord in time, whatever state the interaction is in."""

import asyncio
import os
from collections import Counter
from collections.abc import Callable, Coroutine, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, TypeVar, cast

import aiohttp
import discord

from bot.errors import UntrainedError, UserError
from bot.interactions.context import is_moderator, services_of
from bot.interactions.screening import screened
from bot.services.concurrency.fairness import Caller, caller
from bot.services.concurrency.task_set import TaskSet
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
running_commands = TaskSet()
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
    running_commands.add_current()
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
    fields, private = reply.fields(), private or reply.private
    if sum(map(_size, reply.files)) > _MOST_BYTES_AT_ONCE and not interaction.response.is_done():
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
            attachments=reply.files,
        )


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

    async def after_earlier_messages() -> _Result:
        """So that no command has to remember messages that are still on their way to the disk."""
        with closing(work):
            await services_of(interaction).inbox.before_working(interaction.guild_id)
            return await work

    task = asyncio.create_task(after_earlier_messages())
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
