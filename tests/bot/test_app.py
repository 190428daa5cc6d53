import re

import pytest
import simcord
from discord import app_commands

from bot.app import create_bot
from bot.cogs.help import HelpCog


@pytest.fixture
async def tree(monkeypatch):
    monkeypatch.setenv("SMARG_DATABASE_KEY", "off")
    bot = create_bot()
    try:
        async with simcord.run(bot, shard_count=1):
            pass
        yield bot.tree
    finally:
        await bot.close()


def texts(payload):
    """What Discord counts towards a command's limit of 8,000 characters."""
    yield from (str(payload.get(key, "")) for key in ("name", "description", "value"))
    for child in payload.get("options", []) + payload.get("choices", []):
        yield from texts(child)


def test_every_command_and_option_is_described_within_discords_limits(tree):
    for command in tree.get_commands():
        found = list(texts(command.to_dict(tree)))
        assert not any(text.endswith("…") for text in found)
        assert max(map(len, found)) <= 100
        assert sum(map(len, found)) <= 8000


def test_the_reference_names_every_command_and_option(tree, pytestconfig):
    reference = (pytestconfig.rootpath / "docs/commands.md").read_text()
    for command in tree.walk_commands():
        if isinstance(command, app_commands.Command):
            assert f"`/{command.qualified_name}`" in reference
            for option in command.parameters:
                assert f"`{option.display_name}`" in reference


def test_the_docs_name_no_command_that_does_not_exist(tree, pytestconfig):
    names = {command.qualified_name for command in tree.walk_commands()}
    for page in ("README.md", "docs/commands.md", "docs/privacy.md"):
        named = set(re.findall(r"`/([a-z ]+)`", (pytestconfig.rootpath / page).read_text()))
        assert named
        assert named <= names


async def test_commands_are_synced_only_when_they_have_changed(server, monkeypatch):
    def syncs():
        return sum(item.method == "PUT" for item in server.env.http_requests)

    await server.restart()
    assert syncs() == 1
    monkeypatch.setattr(HelpCog.help, "description", "Changed.")
    await server.restart()
    assert syncs() == 2
    server.env.bot.tree.clear_commands(guild=None)
    await server.env.bot.tree.sync()
    await server.restart()
    assert syncs() == 4
