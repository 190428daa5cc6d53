"""Edits and deletes through the real process, which here has the Message Content intent."""

import pytest

from tests.faults.helpers import MEMBER, listen, until_it_holds

pytestmark = pytest.mark.asyncio(loop_scope="package")


async def test_edits_and_deletes_reach_the_model_and_the_database(discord, here, database):
    await listen(discord, here)
    texts = ["one xylophone", "two zithers"]
    edited, deleted = [await discord.say(text, here, MEMBER) for text in texts]
    await until_it_holds(discord, here, texts)
    await discord.edit(edited, "just a plain drum", here)
    await discord.delete(deleted, here)
    await until_it_holds(discord, here, ["just a plain drum"])
    assert "just a plain drum" in await discord.ask("babble", channel=here, style="textbook")
    assert not database.execute("SELECT 1 FROM documents WHERE text IN (?, ?)", texts).fetchall()
