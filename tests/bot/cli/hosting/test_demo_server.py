from bot.cli.hosting.demo_server import demo_server
from bot.storage.tables.channels import Scope
from tests.bot.helpers import model_text, text_of


async def test_the_quiet_channel_draws_on_the_open_one_and_not_the_private_one(server):
    demo = await demo_server(server.env)
    held = {
        channel.name: await model_text(
            server.env.bot.services, Scope(channel.id, channel.guild.id), None
        )
        for channel in demo.channels.values()
    }
    assert len(held["quiet"]) > 250
    assert [name for name, texts in held.items() if "behind the foghorn" in " ".join(texts)] == [
        "mods"
    ]


async def test_one_of_its_viewers_has_written_enough_for_a_card(server):
    demo = await demo_server(server.env)
    assert "How Pip writes" in text_of(await demo.viewers[-1].slash(demo.first, "stats"))
