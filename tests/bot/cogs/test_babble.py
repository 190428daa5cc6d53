import discord
import pytest

from bot.services.concurrency.background import Background
from corpus_engine.ngrams.generate.natural import fluency
from tests.bot.helpers import jsonl, text_of

QUESTIONS = [
    ("babble", {"seed": 7, "words": 12}),
    ("perplexity", {"text": "I love my dog"}),
    ("perplexity", {"order": 2}),
    ("whowrote", {"text": "the cat barks lol"}),
    ("soda", {"said": "pop"}),
]


async def test_every_command_answers_publicly_and_the_same_after_a_restart(server):
    await server.train()
    before = [await server.ask(name, **options) for name, options in QUESTIONS]
    assert not any(result.ephemeral for result in before)
    babble, scored, held_out, ranking, soda = map(text_of, before)
    assert len(babble.partition("\n-#")[0].split()) == 12
    assert "modified Kneser-Ney · order 3" in scored
    assert "Tokens scored: 5" in scored
    assert "last 20%" in held_out
    assert "order 2" in held_out
    assert ranking.index("Bob") < ranking.index("Ann")
    assert "Illinois (59.0%)" in soda

    await server.restart()
    after = [await server.ask(name, **options) for name, options in QUESTIONS]
    assert list(map(text_of, after)) == list(map(text_of, before))
    assert "9 documents" in text_of(await server.moderate("train text", text="one more"))


async def test_babble_continues_a_prompt_as_an_author(server):
    await server.train()
    text = text_of(await server.ask("babble", prompt="my old", like="ann", order=2, seed=3))
    assert text.startswith("my old cat so much.\n-# There is too little text")
    assert text.endswith("\n-# imitating Ann · order 2 · chat tokens · seed 3")


async def test_like_completes_at_most_25_authors_of_this_channel(server):
    await server.train(jsonl(*((f"Émile {n}", "hi") for n in range(40)), ("Zoe", "hi")))
    assert len(await server.member.autocomplete(server.channel, "babble", "like", "é")) == 25
    [zoe] = await server.member.autocomplete(server.channel, "babble", "like", "zo")
    assert zoe["value"] == "Zoe"
    other = server.guild.create_text_channel("other")
    assert await server.member.autocomplete(other, "babble", "like", "") == []


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("whowrote", {"text": "hi"}, "only one, Ann"),
        ("babble", {"like": "Bob"}, "Try one of: Ann"),
        ("perplexity", {}, "too little text"),
        ("perplexity", {"text": "\u200b"}, "nothing to score"),
        ("soda", {"said": "pop", "didnt_say": "pop"}, "probability 0"),
    ],
)
async def test_bad_input_is_explained_privately(server, command, options, cause):
    await server.moderate("train text", text="hello there", author="Ann")
    result = await server.ask(command, **options)
    assert result.ephemeral
    assert cause in text_of(result)


async def test_nothing_pings(server):
    mentions = f"{server.member.mention} {server.moderator.mention} <@&{server.role.id}> @everyone"
    await server.moderate("train text", text=f"{mentions}. Hello there.", author=mentions)
    result = await server.ask("babble", style="textbook", like=mentions)
    text, _, caption = result.response.content.partition("\n-# ")
    assert "@" not in text
    assert mentions in caption
    sent = server.env.backend.get_message(server.channel.id, result.response.id)
    assert not any((sent.ping_user_ids, sent.ping_role_ids, sent.mention_everyone))


async def test_huge_and_marked_up_text_fits_discords_limits(server):
    names = [f"{n}" + "_😀" * 60 for n in range(30)]
    await server.train(jsonl(*((name, " ".join(["*|" * 90] * 30)) for name in names)), "_" * 200)
    results = [
        await server.ask("babble", words=250, like=names[0][:100], prompt="`" * 500),
        await server.ask("perplexity", text="*" * 6000),
        await server.ask("whowrote", text="😀_" * 2000),
        await server.ask("babble", like="*" * 6000),
        await server.moderate("train status"),
    ]
    for result in results:
        assert "went wrong" not in text_of(result)
        assert len(result.response.content.encode("utf-16-le")) <= 2 * 2000
        for embed in result.response.embeds:
            assert len(embed) <= 6000
            assert all(len(field.value.encode("utf-16-le")) <= 2 * 1024 for field in embed.fields)


async def test_again_keeps_the_options_and_how_is_private_until_both_expire(server):
    await server.moderate("train library", name="lighthouse")
    first = await server.ask("babble", about="ladle", like="Pip", chaos=0.5, seed=1)
    again = await server.moderator.click(first.response, label="Again")
    assert not again.ephemeral
    assert "ladle" in text_of(again)
    assert "imitating Pip" in text_of(again)
    how = await server.member.click(again.response, label="How?")
    assert how.ephemeral
    assert "` yours ` ladle" in text_of(how)
    assert "Longest run copied" in text_of(how)
    await server.env.advance_time(601)
    for label in ("Again", "How?"):
        late = await server.member.click(first.response, label=label)
        assert late.ephemeral
        assert "expired" in text_of(late)


async def test_the_buttons_check_whoever_clicks(server):
    other = server.guild.create_text_channel("other")
    await server.train()
    first = await server.moderator.slash(other, "babble", channel=server.channel)
    await server.overwrite(server.member, discord.PermissionOverwrite(read_message_history=False))
    for label in ("Again", "How?"):
        assert "you can read" in text_of(await server.member.click(first.response, label=label))
    assert (await server.moderator.click(first.response, label="Again")).ephemeral


async def test_a_blocked_phrase_is_not_made_by_combining(server):
    await server.train(b"my red hat is here\nyour hat stand is there\n" * 5, "hats.txt")
    await server.moderate("settings", block="red hat stand")
    texts = [
        text_of(await server.ask("babble", order=2, seed=n, style="textbook")) for n in range(15)
    ]
    assert not any("red hat stand" in text or "blocked" in text for text in texts)


async def test_a_flood_is_slowed_for_that_member_alone(server):
    await server.train()
    results = [await server.ask("babble") for _ in range(21)]
    assert [result.ephemeral for result in results] == [False] * 20 + [True]
    assert not (await server.moderate("babble")).ephemeral
    await server.env.advance_time(2)
    assert not (await server.ask("babble")).ephemeral


async def test_again_does_not_repeat_whichever_of_its_messages_is_clicked(server):
    await server.train(b"my red hat is here\nyour red hat was there\n", "hats.txt")
    first = await server.ask("babble")
    results = [first, *[await server.member.click(first.response, label="Again") for _ in range(7)]]
    assert len({text_of(result).partition("\n-#")[0] for result in results}) == 8


@pytest.mark.parametrize(
    ("options", "meaning"),
    [
        ({"order": 2}, "Order 2: I picked each word to fit the 1 word beside it."),
        ({"style": "invented"}, "Order 3: I picked each letter to fit the 2 letters beside it."),
    ],
)
async def test_how_explains_only_the_orders_that_were_used(server, options, meaning):
    await server.moderate("train library", name="lighthouse")
    babble = await server.ask("babble", seed=1, **options)
    how = await server.member.click(babble.response, label="How?")
    assert how.response.embeds[0].footer.text == meaning


async def test_slow_word_classes_are_made_in_the_background(server, monkeypatch):
    chores = []
    monkeypatch.setattr(fluency, "_QUICK_TOKENS", 0)
    await server.train()
    monkeypatch.setattr(Background, "offer", lambda _, chore: not chores.append(chore))
    for _ in range(2):
        assert "seed" not in text_of(await server.ask("babble"))
    [chore] = chores
    chore()
    assert "seed" in text_of(await server.ask("babble"))
    await server.moderate("settings", block="cat")
    assert "seed" not in text_of(await server.ask("babble"))
    assert "seed 1" in text_of(await server.ask("babble", seed=1))


async def test_naming_no_smoothing_uses_the_style_of_the_other_estimators(server):
    await server.train()
    named = text_of(await server.ask("babble", smoothing="none", seed=3))
    assert named == text_of(await server.ask("babble", style="textbook", seed=3))
    natural = await server.ask("babble", smoothing="none", about="cats")
    assert not natural.ephemeral
    assert "textbook" not in text_of(natural) + text_of(await server.ask("babble"))


async def test_me_is_the_first_author_offered_and_means_the_caller(server, game):
    for command, option in (("babble", "like"), ("forget member", "author")):
        offered = await server.moderator.autocomplete(server.channel, command, option, "")
        assert [choice["value"] for choice in offered] == ["me", "member", "mod"]
    assert "imitating mod" in text_of(await server.moderate("babble", like="me"))
    assert "imitating member" in text_of(await server.ask("babble", like="Me"))
    refusal = await game.ann.slash(server.channel, "babble", like="me")
    assert "no messages of yours" in text_of(refusal)
    await server.moderate("train text", text="Credited to the caller.", author="me")
    assert "Credited to the caller." in await server.export(server.moderator)
