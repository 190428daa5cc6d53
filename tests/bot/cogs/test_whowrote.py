import re
from contextlib import asynccontextmanager

from bot.services.models.cache import ModelCache
from corpus_engine.authors.long import calibration
from corpus_engine.authors.results import METHODS
from corpus_engine.library.shelves import Library
from tests.bot.helpers import text_of


async def test_a_guess_has_its_evidence_its_record_and_its_caveat(server):
    await server.moderate("train library", name="lighthouse")
    text = text_of(await server.ask("whowrote", text="who left a crab in the kettle lol"))
    for part in ("Probably **dex**", "For dex over", "crab", "most active gets", "never evidence"):
        assert part in text
    for method in METHODS[1:]:
        assert f"By {method}" in text_of(await server.ask("whowrote", text="a crab", method=method))
    result = await server.ask("lab authors")
    assert all(method in text_of(result) for method in METHODS)
    assert result.response.attachments


async def test_no_percentages_or_reasons_without_an_answer(server):
    await server.moderate("train library", name="lighthouse")
    for text, verdict in (("asdf qwer zxcv", "nobody here"), ("and and and", "from so little")):
        embed = (await server.ask("whowrote", text=text)).response.embeds[0]
        assert verdict in embed.description
        assert "%" not in embed.description
        assert "Why" not in [field.name for field in embed.fields]


async def test_a_long_text_is_fitted_for_with_the_channels_model_free(server, monkeypatch):
    await server.moderate("train library", name="lighthouse")
    lent, held, use = [], [], ModelCache.use

    @asynccontextmanager
    async def watched(*arguments):
        async with use(*arguments) as cached:
            lent.append(cached)
            yield cached
            lent.remove(cached)

    monkeypatch.setattr(ModelCache, "use", watched)
    monkeypatch.setattr(calibration, "temperature_of", lambda _: held.append(len(lent)) or 1)
    own = [item.text for item in Library().read("lighthouse").documents if item.author == "dex"]
    assert "Probably **dex**" in text_of(await server.ask("whowrote", text=" ".join(own[:30])))
    assert held == [0]


async def test_the_menu_leaves_the_message_out_and_shows_current_names_without_a_ping(server):
    await server.listen()
    for pet in ("cat", "newt", "owl"):
        message = await server.say(f"i love my {pet} lol ||a spoiler||")
        await server.moderator.send(server.channel, f"Please keep the {pet} outside.")
    server.env.backend.edit_member(server.guild.id, server.member.id, {"nick": "Captain"})
    result = await server.moderator.context_menu(server.channel, "Who wrote this?", message)
    assert "Captain" in text_of(result)
    assert "as if I had not" in text_of(result)
    assert "spoiler" not in text_of(result)
    assert not server.env.backend.get_message(server.channel.id, result.response.id).ping_user_ids
    assert "imitating Captain" in text_of(await server.ask("babble", like="Captain"))


async def test_namesakes_keep_their_numbers_and_blocking_spares_the_bots_own_words(server):
    await server.listen()
    await server.moderate("settings", block="sure, style")
    for member in (server.member, server.moderator):
        server.env.backend.edit_member(server.guild.id, member.id, {"nick": "Sam"})
    for number in range(9):
        await server.say(f"i love my cat lol {number}")
        await server.moderator.send(server.channel, f"Please keep dog {number} outside.")
    answers = [
        await server.ask("whowrote", text=text)
        for text in ("i love my cat lol", "Please keep dog outside.")
    ]
    winners = {re.search(r"Probably \*\*(.*?)\*\*", text_of(answer))[1] for answer in answers}
    assert winners == {"Sam", "Sam (2)"}
