import discord
import pytest

from tests.bot.games import labels
from tests.bot.helpers import text_of

VERBS, THINGS = ("plays", "eats", "sells", "hides", "paints"), ("tuba", "drum", "harp")


@pytest.fixture
async def said(server):
    """Thirty messages by each of two members. Return the ordinary member's."""
    await server.listen()
    own = []
    for verb in VERBS:
        for thing in THINGS:
            for size in ("big", "old"):
                own.append(server.say_unheard(f"hey mod my walrus {verb} a {size} {thing} lol"))
                server.say_unheard(f"Nobody {verb} a {size} {thing} in here.", server.moderator)
    await server.moderate("train history")
    return own


async def test_a_card_is_private_until_it_is_shared(server, said):
    card = await server.ask("stats")
    text = text_of(card)
    assert (card.ephemeral, labels(card)) == (True, ["Share"])
    assert text.startswith("How member writes\n30 messages")
    [words] = [line for line in text.splitlines() if line.startswith("Signature words")]
    assert "walrus" in words
    assert "mod" not in words
    for fact in ("Starts in lower case: 100% · others 0%", "Predictable", "Recognisable: 100%"):
        assert fact in text
    shared = await server.member.click(card.response, label="Share")
    assert (shared.ephemeral, text_of(shared), labels(shared)) == (False, text, [])
    assert (await shared.response.attachments[0].read()).startswith(b"\x89PNG")


async def test_its_line_is_made_up_in_the_callers_voice(server):
    await server.moderate("train library", name="lighthouse")
    await server.moderate("train link", author="dex", member=server.member)
    assert "30 more from you" in text_of(await server.ask("stats"))
    status = await server.ask("privacy status")
    await server.member.click(status.response, label=labels(status)[0])
    line = text_of(await server.ask("stats")).split("Might say (made up): > ")[1].splitlines()[0]
    assert line[0].islower()
    assert line not in await server.export()


async def test_it_says_how_many_more_it_needs(server, said):
    server.env.backend.delete_message(server.channel.id, said[0].id)
    assert "I need 1 more from you" in text_of(await server.ask("stats"))


async def test_with_nothing_learned_it_says_how_to_start(server):
    assert "30 more from you. Run /privacy join" in text_of(await server.ask("stats"))


@pytest.mark.parametrize("change", ["block", "forget", "restart"])
async def test_a_card_that_may_be_out_of_date_is_shown_again_instead(server, said, change):
    await server.say("just one more for luck")
    card = await server.ask("stats")
    if change == "block":
        await server.moderate("settings", block="luck")
    elif change == "forget":
        await server.confirm("forget phrase", phrase="luck")
    else:
        await server.restart()
    again = await server.member.click(card.response, label="Share")
    assert again.ephemeral
    assert "out of date" in text_of(again)
    assert not (await server.member.click(again.response, label="Share")).ephemeral


async def test_nothing_is_shared_after_leaving(server, said):
    card = await server.ask("stats")
    await server.ask("privacy leave")
    refusal = await server.member.click(card.response, label="Share")
    assert refusal.ephemeral
    assert "walrus" not in text_of(refusal)


async def test_it_takes_consent_once_the_server_asks_for_that(server, said):
    await server.env.bot.services.store.database.write("DELETE FROM joined")
    assert "Run /privacy join first" in text_of(await server.ask("stats"))


async def test_a_pooled_card_says_so_and_is_not_shared_once_the_pool_is_locked(server, said):
    quiet = server.guild.create_text_channel("quiet")
    card = await server.member.slash(quiet, "stats")
    assert "drawn from 1 channel" in text_of(card)
    await server.overwrite(server.moderator, discord.PermissionOverwrite(view_channel=False))
    assert (await server.member.click(card.response, label="Share")).ephemeral
    closed = await server.member.slash(quiet, "stats", channel=server.channel)
    assert ("from #general" in text_of(closed), labels(closed)) == (True, [])


async def test_the_channels_card_names_nobody(server):
    await server.moderate("train library", name="lighthouse")
    await server.moderate("train text", text="Hello there.", author="The_Foghorn99")
    card = await server.ask("stats", of="channel")
    text = text_of(card)
    assert text.startswith("How #general writes\n828 messages · 6 authors")
    assert "Talks about" in text
    for name in ("gerald", "foghorn", "pip", "dex", "ngozi", "bartholomew", "marguerite"):
        assert name not in text.lower()
    assert not (await server.member.click(card.response, label="Share")).ephemeral
