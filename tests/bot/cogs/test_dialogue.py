import re

import discord

from corpus_engine.library.shelves import Library
from tests.bot.helpers import exported, text_of


def speakers(result):
    return re.findall(r"^\*\*(.*)\*\*$", text_of(result), re.MULTILINE)


async def test_with_no_options_it_picks_two_and_says_that_it_is_made_up(server):
    await server.moderate("train library", name="lighthouse")
    result = await server.ask("dialogue")
    first, second, *rest = speakers(result)
    assert (result.ephemeral, rest, first == second) == (False, [first, second], False)
    assert "made-up" in text_of(result)
    assert "Nobody said this" in text_of(result)


async def test_its_options_steer_it_on_a_corpus_too(server):
    options = {"first": "dex", "second": "pip", "about": "ladle", "turns": 3, "seed": 1}
    result = await server.ask("dialogue", corpus="lighthouse", **options)
    assert speakers(result) == ["dex", "Pip", "dex"]
    assert "ladle" in text_of(result)


async def test_me_speaks_and_is_offered_first(server, game):
    for option in ("first", "second"):
        offered = await server.member.autocomplete(server.channel, "dialogue", option, "")
        assert offered[0]["value"] == "me"
    await server.moderate("train library", name="lighthouse")
    for text in ("i think the seagull is a ghost", "so the ghost has my ladle lol"):
        await server.say(text)
    assert speakers(await server.ask("dialogue", second="me", turns=2))[1] == "member"


async def test_nobody_speaks_whose_consent_is_no_longer_assumed(server, game):
    await server.moderate("train library", name="lighthouse")
    await server.env.bot.services.store.database.write("DELETE FROM joined")
    assert "/privacy join" in text_of(await server.ask("dialogue", first="mod"))
    await server.moderate("settings", block="Ngozi, Bartholomew, Marguerite, dex")
    assert "two or more authors" in text_of(await server.ask("dialogue"))


async def test_it_draws_on_the_server_until_that_is_locked(server):
    authors = (server.member, server.moderator)
    chat = enumerate(Library().read("lighthouse").documents)
    await server.upload(
        exported(*((10**18 + n, authors[n % 2], m.text) for n, m in chat)), "a.json"
    )
    quiet = server.guild.create_text_channel("quiet")
    assert "drawn from 1 channel" in text_of(await server.member.slash(quiet, "dialogue"))
    await server.overwrite(server.moderator, discord.PermissionOverwrite(view_channel=False))
    assert not speakers(await server.member.slash(quiet, "dialogue"))
