"""Getting a reply to Discord in time, whatever state the interaction is in."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

import discord

from bot.cogs.context import is_moderator
from bot.errors import UntrainedError, UserError
from bot.views import guidance
from bot.views.reply import Reply
from corpus_engine.errors import EngineError

_Result = TypeVar("_Result")

# Discord allows 3 seconds. Work that beats this is answered in one request instead of two.
PATIENCE = 1.0
_PUBLIC_PLACEHOLDER = "public placeholder"


async def respond(
    interaction: discord.Interaction,
    work: Coroutine[Any, Any, _Result],
    render: Callable[[_Result], Reply],
    *,
    private: bool = False,
) -> None:
    """Send the work's result, or privately the reason it was refused."""
    try:
        reply = render(await _in_time(interaction, work, private=private))
    except UntrainedError as error:
        reply, private = guidance.untrained(str(error), may_train=is_moderator(interaction)), True
    except (UserError, EngineError) as error:
        reply, private = guidance.problem(str(error)), True
    await send(interaction, reply, private=private)


async def send(interaction: discord.Interaction, reply: Reply, *, private: bool = False) -> None:
    """Answer, or replace the earlier answer. A private reply never replaces a public one."""
    if private and interaction.extras.pop(_PUBLIC_PLACEHOLDER, False):
        await interaction.delete_original_response()
        await interaction.followup.send(**_fields(reply), ephemeral=True)
    elif not interaction.response.is_done():
        await interaction.response.send_message(**_fields(reply), ephemeral=private)
    else:
        await interaction.edit_original_response(
            content=reply.content, embed=reply.embed, view=reply.view
        )


async def _in_time(
    interaction: discord.Interaction, work: Coroutine[Any, Any, _Result], *, private: bool
) -> _Result:
    """Await the work, showing "thinking" if it is slow."""
    task = asyncio.create_task(work)
    try:
        await asyncio.wait([task], timeout=PATIENCE)
        if not (task.done() or interaction.response.is_done()):
            await interaction.response.defer(ephemeral=private, thinking=True)
            interaction.extras[_PUBLIC_PLACEHOLDER] = not private
    finally:
        # Even with nobody left to tell: cancelling a load would throw away its work.
        result = await task
    return result


def _fields(reply: Reply) -> dict[str, Any]:
    return {name: value for name, value in vars(reply).items() if value is not None}
