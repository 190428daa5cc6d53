import discord
import pytest

from tests.bot.helpers import exported, on_disk, text_of


async def test_only_members_who_joined_are_learned_and_the_button_outlives_a_restart(server):
    await server.say("before learning")
    notice = await server.moderate("learning on")
    assert not notice.ephemeral
    await server.say("before joining")
    await server.restart()
    assert (await server.member.click(notice.response, label="Count me in")).ephemeral
    await server.say("the kettle sings")
    await server.moderator.send(server.channel, "never joined")
    assert text_of(await server.ask("babble")).startswith("the kettle sings")
    await server.moderate("learning off")
    await server.say("after learning")
    await server.restart()
    assert await server.held() == ["the kettle sings"]


@pytest.mark.parametrize("channel_learning", [False])
async def test_while_the_operator_has_it_off_commands_say_who_can_turn_it_on(server):
    assert not server.env.bot.intents.message_content
    for command, given in (
        ("learning on", {}),
        ("train history", {}),
        ("privacy join", {}),
        ("settings", {"consent": "everyone"}),
    ):
        result = await server.moderate(command, **given)
        assert result.ephemeral
        assert "whoever hosts me" in text_of(result)


async def test_bots_webhooks_system_lines_commands_and_secrets_are_not_learned(server):
    await server.moderate("settings", consent="everyone")
    await server.moderate("learning on")
    robot = server.guild.add_member(server.env.create_user("robot", bot=True))
    await robot.send(server.channel, "beep")
    await server.guild.create_webhook(server.channel).send("hook")
    await server.say("!play something")
    server.env.backend.create_message(
        server.channel.id,
        server.member.id,
        "system",
        message_type=discord.MessageType.pins_add.value,
    )
    await server.say(f"{robot.mention} play something")
    await server.say("mail ann@example.com about ||the ending||")
    assert await server.held() == ["mail about"]


async def test_an_edit_replaces_and_every_kind_of_delete_unlearns(server):
    await server.listen()
    thread = await server.thread()
    one, two, three, four = [await server.say(text) for text in ("one", "two", "three", "four")]
    await server.say("xylophone", thread)
    await server.member.edit(one, "uno")
    await server.member.edit(one, "eins")
    assert await server.held() == ["eins", "four", "three", "two", "xylophone"]
    await server.member.delete(two)
    server.env.backend.bulk_delete_messages(server.channel.id, [three.id, four.id])
    server.env.backend.delete_channel(thread.id)
    await server.env.settle()
    assert await server.held() == ["eins"]
    await server.member.edit(one, "```only code```")
    assert await server.held() == []
    await server.env.advance_time(59)
    assert b"xylophone" not in on_disk()


async def test_a_delete_in_an_archived_thread_unlearns(server):
    await server.listen()
    thread = await server.thread()
    message = await server.say("old news", thread)
    server.env.backend.get_channel(thread.id).thread_metadata.archived = True
    server.env.backend.announce_channel_update(thread.id)
    await server.env.settle()
    assert server.env.bot.get_channel(thread.id) is None
    server.env.backend.delete_message(thread.id, message.id)
    await server.env.settle()
    assert await server.held() == []


async def test_a_deleted_channel_takes_its_uploads_and_private_threads(server):
    private = await server.thread(kind=discord.ChannelType.private_thread)
    await server.moderator.slash(private, "train text", text="xylophone")
    await server.train(b"xylophone")
    server.env.backend.delete_channel(server.channel.id)
    await server.env.settle()
    assert b"xylophone" not in on_disk()


async def test_what_happened_offline_is_reconciled_at_the_start(server):
    await server.listen()
    thread, other = await server.thread(), server.guild.create_text_channel("other")
    await server.moderator.slash(other, "train text", text="elsewhere")
    _, edited, deleted = [await server.say(text) for text in ("kept", "draft", "regret")]
    await server.say("threaded", thread)

    def meanwhile(backend):
        backend.edit_message(server.channel.id, edited.id, {"content": "final"})
        backend.delete_message(server.channel.id, deleted.id)
        for gone in (thread, other):
            backend.delete_channel(gone.id)
        for number in range(150):
            server.say_unheard(f"missed {number}")

    await server.restart(meanwhile)
    held = await server.held()
    assert (held[:2], len(held)) == (["final", "kept"], 152)
    assert await server.held(other) == []


async def test_with_the_content_intent_gone_edits_and_deletes_still_unlearn(server, monkeypatch):
    await server.listen()
    kept, edited, deleted = [await server.say(text) for text in ("draft", "second", "third")]
    await server.member.edit(kept, "kept")
    monkeypatch.setenv("SMARG_CHANNEL_LEARNING", "false")
    await server.restart()
    await server.member.edit(edited, "unreadable")
    await server.member.delete(deleted)
    await server.say("new")
    assert await server.held() == ["kept"]


async def test_an_upload_yields_to_the_channels_own_word(server):
    await server.listen()
    messages = [await server.say(text) for text in ("same", "draft", "regret")]
    older = server.say_unheard("older")
    export = exported(*((item.id, server.member, item.content) for item in [*messages, older]))
    await server.member.edit(messages[1], "final")
    await server.member.delete(messages[2])
    _, answer = await server.confirm("train file", file=("chat.json", export))
    assert "edited or deleted since: 2" in answer
    await server.moderate("train history")
    assert await server.held() == ["final", "older", "same"]
    server.env.backend.delete_message(server.channel.id, older.id)
    await server.env.settle()
    assert await server.held() == ["final", "same"]


async def test_a_member_is_one_author_under_their_latest_name(server):
    await server.listen()
    await server.say("first words")
    server.env.backend.edit_member(server.guild.id, server.member.id, {"nick": "Captain"})
    await server.say("more words")
    [_me, choice] = await server.member.autocomplete(server.channel, "babble", "like", "")
    assert choice["name"] == "Captain"
    assert "Captain (2)" in text_of(await server.moderate("train status"))
    for typed in ("captain", server.member.mention):
        assert "imitating Captain" in text_of(await server.ask("babble", like=typed))


async def test_learning_stays_off_if_its_notice_cannot_be_posted(server):
    server.env.inject_error("POST", "/interactions/*", status=400, code=200000)
    await server.moderate("learning on")
    assert len(server.env.errors) == 1
    assert "**Learning:** off" in text_of(await server.moderate("settings"))
