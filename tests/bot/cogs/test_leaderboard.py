import asyncio
import json
from pathlib import Path

import pytest

from bot.app import create_bot
from bot.cli import main
from bot.services.leaderboard import week_at
from tests.bot.helpers import text_of

DAY = 86_400


async def test_players_are_ranked_with_the_bot(game):
    assert "Nobody has scored" in await game.board()
    await game.play({})
    for answers in ({game.ann: True, game.bob: False}, {game.ann: True}, {game.bob: True}):
        await game.play(answers)
    board = await game.board(game.bob)
    ranking = "🥇 🤖 *Smarg* · **3** of 3 · 100%\n🥈 ann · **2** of 2 · 100%\n🥉 bob · **1** of 2"
    assert f"This week: {ranking}" in board
    assert f"All time: {ranking}" in board
    assert "bob against me: Beat me in 0 rounds, and lost 1.\nStreak 1, and at best 1." in board


async def test_an_answer_does_not_show_before_its_reveal(game):
    await game.answer(game.ann, await game.start())
    assert "Nobody has scored" in await game.board()


async def test_a_new_week_starts_from_nothing(server, game):
    await game.play({game.ann: True, game.bob: True})
    await server.skip(7 * DAY)
    await game.play({game.bob: True})
    week, always = (await game.board()).split("All time")
    assert "bob · **1** of 1" in week
    assert "ann" not in week
    assert "bob · **2** of 2" in always
    assert "ann · **1** of 1" in always


def test_weeks_start_on_monday():
    monday = 1_767_571_200  # 5 January 2026
    assert week_at(monday - 1) + 1 == week_at(monday) == week_at(monday + 7 * DAY - 1)


async def test_the_caller_and_the_bot_are_shown_below_the_leaders(server, game):
    await game.play({game.ann: False})
    for n in range(1, 15):
        await server.env.bot.services.store.database.write(
            "INSERT INTO scores VALUES (?, ?, 20, ?, 0, 0, 0, 0, 0, 0, 0)",
            server.guild.id,
            n,
            n + 1,
        )
    lines = (await game.board()).split("All time: ")[1].splitlines()
    assert lines[0].startswith("🥇 <@14>")
    assert [line.split(" · ")[0] for line in lines[10:12]] == ["`15` 🤖 *Smarg*", "`16` ann"]


async def test_each_server_has_its_own_and_blocked_names_are_masked(server, game):
    await game.play({game.ann: True})
    abroad = server.env.create_guild()
    visitor, channel = abroad.add_member(game.ann.user), abroad.create_text_channel("abroad")
    assert "Nobody has scored" in text_of(await visitor.slash(channel, "leaderboard"))
    await server.moderate("settings", block="ann")
    assert "ann" not in await game.board()


async def test_scores_are_in_the_status_and_the_export(server, game):
    await game.play({game.ann: True})
    await server.env.advance_time(1)
    await game.play({game.ann: False, game.bob: True})
    status = text_of(await game.ann.slash(server.channel, "privacy status"))
    assert "1 point from 2 rounds" in status
    export = await game.ann.slash(server.channel, "privacy export")
    line = json.loads(await export.response.attachments[0].read())
    assert (line["server"], line["scores"]["points"]) == (str(server.guild.id), 1)
    assert [answer["right"] for answer in line["scores"]["recent_answers"]] == [True, False]


async def smarg(*arguments):
    assert await asyncio.to_thread(main, list(arguments)) == 0


async def stored(game, player):
    rows = [*await game.rows("scores"), *await game.rows("picks")]
    return any(player.id in row for row in rows)


@pytest.mark.parametrize("way", ["leave", "everywhere", "erase"])
async def test_scores_go_with_their_player(server, game, way):
    await game.play({game.ann: True, game.bob: True})
    await game.answer(game.ann, await game.start())
    if way == "erase":
        await smarg("erase", str(game.ann.id))
    else:
        await game.ann.slash(server.channel, "privacy leave", everywhere=way == "everywhere")
    await server.env.advance_time(31)
    await game.play({game.ann: True})
    assert not await stored(game, game.ann)
    assert await stored(game, game.bob)
    await game.ann.slash(server.channel, "privacy join")
    await game.play({game.ann: True})
    assert "ann · **1** of 1" in await game.board()


@pytest.mark.parametrize("is_readable", [True, False])
async def test_a_restore_brings_no_erased_score_back(server, game, is_readable):
    await game.play({game.ann: True, game.bob: True})
    await smarg("backup", "copy.db")
    for command in ("privacy leave", "privacy join"):
        await game.ann.slash(server.channel, command)
    await game.play({game.bob: True})
    await server.env.bot.close()
    if not is_readable:
        Path("smarg.db").write_bytes(b"damaged" * 1000)
    await smarg("restore", "copy.db")
    await server.env.restart_bot(create_bot())
    assert not await stored(game, game.ann)
    assert ("bob · **2** of 2" in await game.board()) == is_readable


async def test_rounds_go_with_their_channel_and_scores_with_their_server(server, game):
    await game.play({game.ann: True})
    servers, bot_id = server.env.bot.services.servers, server.env.bot.user.id
    await servers.channel_deleted(server.guild.id, server.channel.id)
    assert [await game.rows(table) for table in ("rounds", "picks", "asked")] == [[], [], []]
    assert await stored(game, game.ann)
    await server.env.bot.services.store.guilds.mark_absent(server.guild.id, bot_id, 0)
    await servers.review(bot_id, lambda _: True)
    assert await game.rows("scores") == []
