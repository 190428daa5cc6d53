import asyncio
from contextlib import suppress
from unittest.mock import AsyncMock, Mock

import pytest

from bot.interactions import responding
from bot.views.guidance import STOPPING
from bot.views.reply import Reply
from corpus_engine import Model
from tests.bot.helpers import text_of


@pytest.fixture
async def slow(server, monkeypatch):
    """A trained server where every answer is too slow to go without a placeholder."""

    async def never(_task):
        return False

    # The simulator's clock stands still while a worker runs, so no timeout could do this.
    monkeypatch.setattr(responding, "_finishes_soon", never)
    await server.train()
    return server


async def test_a_slow_answer_replaces_its_placeholder(slow):
    result = await slow.ask("babble", seed=1)
    assert [request.method for request in slow.env.http_requests[-2:]] == ["POST", "PATCH"]
    assert not result.ephemeral
    assert result.response.content.endswith("seed 1")


async def test_a_late_refusal_removes_the_placeholder_and_is_private(slow):
    result = await slow.ask("perplexity", text="\u200b")
    assert result.followups[0].ephemeral
    assert "nothing to score" in text_of(result)
    assert slow.channel.history(viewer=slow.guild.add_member(slow.env.create_user("other"))) == []


async def test_a_fault_is_logged_but_never_shown(slow, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(Model, "babble", lambda *_, **__: 1 / 0)
        result = await slow.ask("babble")
    assert result.followups[0].ephemeral
    assert text_of(result).startswith("Something went wrong on my side.")
    assert "ZeroDivisionError" in caplog.text
    assert len(slow.env.errors) == 1
    assert "seed 1" in text_of(await slow.ask("babble", seed=1))


async def test_automod_is_named(server):
    await server.train()
    server.env.inject_error("POST", "/interactions/*", status=400, code=200000)
    result = await server.ask("babble")
    assert result.ephemeral
    assert "AutoMod" in text_of(result)
    assert len(server.env.errors) == 1


async def test_a_lost_progress_update_does_not_cost_the_training(server):
    server.env.inject_error("PATCH", "/webhooks/*", status=500)
    assert "8 messages" in text_of(await server.train())


async def test_draining_lets_quick_work_finish_and_tells_the_rest():
    async def answer(work):
        interaction = AsyncMock(extras={}, response=Mock(is_done=lambda: True))
        with suppress(asyncio.CancelledError):
            await responding.respond(interaction, work, Reply)
        return interaction.edit_original_response.call_args.kwargs["content"]

    answers = asyncio.gather(answer(asyncio.sleep(0, "done")), answer(asyncio.Event().wait()))
    await asyncio.sleep(0)
    await responding.running_commands.drain(0.05)
    assert await answers == ["done", STOPPING.content]
