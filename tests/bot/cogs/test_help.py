from tests.bot.helpers import text_of


async def test_help_is_private_and_names_every_command(server):
    result = await server.ask("help")
    assert result.ephemeral
    for command in server.env.bot.tree.get_commands():
        assert command.name == "help" or command.name in text_of(result)
