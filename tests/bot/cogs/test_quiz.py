import discord
import pytest

from tests.bot.games import DAILY, HUMAN_OR_BOT, PETS, WHO, labels
from tests.bot.helpers import exported, text_of

DAY = 86_400


async def test_one_answer_a_player_and_then_the_reveal(server, game):
    quiz = await game.ann.slash(server.channel, "quiz")
    author = game.shown(quiz).author
    assert sorted(labels(quiz)) == ["Reveal", "member", "mod"]
    assert (await game.answer(game.ann, quiz)).ephemeral
    assert "already" in text_of(await game.answer(game.ann, quiz, right=False))
    await server.env.advance_time(20)
    await game.answer(game.bob, quiz, right=False)
    assert "Only whoever" in text_of(await game.bob.click(quiz.response, label="Reveal"))
    await server.env.advance_time(20)
    assert "It was" not in text_of(quiz)
    await server.env.advance_time(11)
    assert f"It was **{author.name}**. I got it" in text_of(quiz)
    assert "Matched the model: ann" in text_of(quiz)
    assert "Missed: bob" in text_of(quiz)
    assert labels(quiz) == ["Next"]


async def test_next_starts_one_round_of_the_same_game(game):
    quiz = await game.start(game=HUMAN_OR_BOT)
    await game.ann.click(quiz.response, label="Reveal")
    following = await game.bob.click(quiz.response, label="Next")
    assert (following.ephemeral, labels(following)) == (False, ["Human", "Bot", "Reveal"])
    assert "already started" in text_of(await game.ann.click(quiz.response, label="Next"))
    await game.bob.click(following.response, label="Reveal")
    assert "Nobody played" in text_of(following)


async def test_a_streak_grows_and_ends(game):
    reveals = [text_of(await game.play({game.ann: right})) for right in (1, 1, 1, 0, 1)]
    assert "ann · 🔥 streak 3" in reveals[2]
    assert "streak" not in reveals[3]
    assert "ann · streak 1" in reveals[4]


async def test_no_message_comes_twice_while_there_are_others(server, game):
    asked = []
    for turn in range(2 * len(game.messages)):
        asked.append(game.shown(await game.start()).content)
        if turn == 5:
            await server.restart()
    assert sorted(asked[: len(game.messages)]) == sorted(game.messages)
    assert asked[len(game.messages) :] == asked[: len(game.messages)]


async def test_the_last_unasked_messages_are_found_among_many(game, monkeypatch):
    monkeypatch.setattr("bot.services.quiz_messages._DRAWS", (4, 100))
    asked = {game.shown(await game.start()).content for _ in game.messages}
    assert asked == set(game.messages)


async def test_no_message_is_asked_that_names_its_author_or_that_nobody_could_place(server, game):
    fair = set(game.messages)
    for text in ("lol this is Member's doing so much", "hahaha hahaha hahaha hahaha", "ok lol"):
        await game.say(server.member, text)
    for author in (server.member, server.moderator):
        await game.say(author, "see you all next week")
    await game.bob.slash(server.channel, "privacy join")
    await game.say(game.bob, "this is the one thing that I have said")
    rounds = [await game.start() for _ in game.messages]
    assert {game.shown(quiz).content for quiz in rounds} == fair
    assert not any("bob" in labels(quiz) for quiz in rounds)


async def test_a_message_with_no_style_to_go_by_is_passed_over(game, monkeypatch):
    monkeypatch.setattr(
        "bot.services.quiz_questions._can_be_placed",
        lambda author, _: author == game.server.member.mention,
    )
    assert {game.shown(await game.start()).author.name for _ in range(10)} == {"member"}


async def test_nobody_scores_on_their_own_message(server, game):
    quiz = await game.play({server.member: True, server.moderator: True})
    author = game.shown(quiz).author.name
    assert f"No point for their own message: {author}" in text_of(quiz)
    assert f" {author} ·" not in await game.board()
    assert f" {'mod' if author == 'member' else 'member'} · **1** of 1" in await game.board()


async def test_human_or_bot_tells_the_truth_about_both(game):
    kinds = set()
    for _ in range(25):
        quiz = await game.start(game=HUMAN_OR_BOT)
        kinds.add(is_real := bool(game.shown(quiz)))
        for label in ("Human", "Reveal"):
            await game.ann.click(quiz.response, label=label)
        assert ("Beat the model" if is_real else "Fooled") in text_of(quiz)
    assert kinds == {True, False}


async def test_a_round_goes_on_after_a_restart(server, game):
    quiz = await game.start()
    await game.answer(game.ann, quiz)
    await server.restart()
    assert "already" in text_of(await game.answer(game.ann, quiz))
    await game.answer(game.bob, quiz)
    await server.restart()
    await server.env.advance_time(31)
    assert "Matched the model" in text_of(quiz)
    assert "bob · **1** of 1" in await game.board()
    await server.restart()
    assert game.shown(await game.bob.click(quiz.response, label="Next"))


async def made_up(game, monkeypatch):
    monkeypatch.setattr(game.server.env.bot.services.questions._random, "random", lambda: 0.9)
    quiz = await game.start(game=HUMAN_OR_BOT)
    return quiz, text_of(quiz).splitlines()[1]


async def test_a_made_up_line_is_made_again_from_its_seed(server, game, monkeypatch):
    quiz, line = await made_up(game, monkeypatch)
    await server.restart()
    for label in ("Bot", "Reveal"):
        await game.ann.click(quiz.response, label=label)
    assert line in text_of(quiz)
    assert "Beat the model: ann" in text_of(quiz)


async def test_it_is_left_out_if_its_seed_now_gives_another(server, game, monkeypatch):
    quiz, _ = await made_up(game, monkeypatch)
    await server.confirm("forget everything")
    await server.moderate("train library", name="lighthouse")
    await server.restart()
    await game.bob.click(quiz.response, label="Reveal")
    assert text_of(quiz).splitlines()[1] == "**I made that up.**"


async def test_nothing_but_numbers_is_stored(game, monkeypatch):
    await game.play({game.ann: True})
    await made_up(game, monkeypatch)
    await game.answer(game.bob, await game.start(game.bob, DAILY))
    for table in ("rounds", "picks", "asked", "scores"):
        assert (rows := await game.rows(table))
        assert not any(isinstance(v, str) and v.strip("[]0123456789,") for r in rows for v in r)


@pytest.mark.parametrize("way", ["delete", "consent", "block"])
async def test_a_round_whose_message_goes_is_taken_down_unscored(server, game, way):
    await server.moderate("settings", consent="everyone")
    await server.env.bot.services.store.database.write("DELETE FROM joined")
    quiz = await game.start()
    await game.answer(game.ann, quiz)
    if way == "delete":
        server.env.backend.delete_message(server.channel.id, game.shown(quiz).id)
    else:
        await server.moderate("settings", **{way: "joined" if way == "consent" else "my"})
    await game.answer(game.bob, quiz)
    assert "has since been forgotten" in text_of(quiz)
    assert not game.shown(quiz)
    assert "Nobody has scored" in await game.board()


async def test_only_members_who_consent_now_are_quoted(server):
    await server.moderate("settings", consent="everyone")
    await server.moderate("learning on")
    for pet in PETS:
        await server.say(f"i love my {pet} so much lol")
        await server.moderator.send(server.channel, f"Please keep my {pet} outside today.")
    assert labels(await server.ask("quiz"))
    await server.moderate("settings", consent="joined")
    for kind in (WHO, HUMAN_OR_BOT, DAILY):
        assert "too little" in text_of(await server.ask("quiz", game=kind))


@pytest.mark.parametrize("kind", [WHO, DAILY])
@pytest.mark.parametrize("quotable", [False, True])
async def test_an_uploaded_chat_is_quoted_only_if_its_uploader_allowed_that(server, quotable, kind):
    authors = (server.member, server.moderator) * 4
    data = exported(*((10**18 + n, by, f"some words, number {n}") for n, by in enumerate(authors)))
    await server.confirm("train file", file=("chat.json", data), quotable=quotable)
    answer = text_of(await server.ask("quiz", game=kind))
    assert ("some words" if quotable else "did not allow") in answer


async def test_a_round_from_a_closed_channel_is_private_and_so_is_the_next(server, game):
    lobby = server.guild.create_text_channel("lobby")
    await server.overwrite(server.member, discord.PermissionOverwrite(view_channel=False))
    quiz = await game.ann.slash(lobby, "quiz", channel=server.channel)
    assert quiz.ephemeral
    await game.answer(game.ann, quiz)
    assert "It was" in text_of(quiz)
    following = await game.ann.click(quiz.response, label="Next")
    assert following.ephemeral
    await server.overwrite(game.ann, discord.PermissionOverwrite(view_channel=False))
    await game.answer(game.ann, following)
    assert "whose history you can read" in text_of(following)


async def test_a_public_round_is_off_once_its_channel_is_closed(server, game):
    lobby = server.guild.create_text_channel("lobby")
    quiz = await game.ann.slash(lobby, "quiz", channel=server.channel)
    await server.overwrite(game.bob, discord.PermissionOverwrite(view_channel=False))
    assert "whose history you can read" in text_of(await game.answer(game.bob, quiz))
    await server.env.advance_time(31)
    assert "is off" in text_of(quiz)


async def test_a_dm_has_rounds_and_streaks_but_no_leaderboard(server):
    user = server.member.user
    await user.slash("train library", name="lighthouse")
    quiz = await user.slash("quiz")
    await user.click(quiz.response, label=labels(quiz)[0])
    assert labels(quiz) == ["Next"]
    assert "Run this in one" in text_of(await user.slash("leaderboard"))
    assert "from 1 round" in text_of(await user.slash("privacy status"))


async def play_daily(game, player, rights=(True,) * 5):
    quiz, asked = await game.start(player, DAILY), []
    assert quiz.ephemeral
    for right in rights:
        asked.append((game.shown(quiz).content, labels(quiz)))
        await game.answer(player, quiz, right=right)
    return quiz, asked


async def test_the_daily_round_is_the_same_for_all_and_played_once(server, game):
    _, first = await play_daily(game, game.ann)
    await game.say(server.member, "i love my new gnu so much lol")
    _, start = await play_daily(game, game.bob, (True, False))
    await server.restart()
    quiz, rest = await play_daily(game, game.bob, (True, False, True))
    assert start + rest == first
    assert len({text for text, _ in first}) == 5
    assert "🟩⬛🟩⬛🟩 3/5" in text_of(quiz)
    assert labels(await game.start(game.bob, DAILY)) == ["Share"]
    board = await game.board()
    assert "bob · **3** of 5" in board
    assert "*Smarg* · **5** of 5" in board
    await server.skip(DAY)
    _, tomorrow = await play_daily(game, game.bob)
    assert not {text for text, _ in tomorrow} & {text for text, _ in first}


async def test_a_daily_question_counts_once_from_two_windows(game):
    one, other = [await game.start(game.ann, DAILY) for _ in range(2)]
    await game.answer(game.ann, one, right=False)
    await game.answer(game.ann, other, right=True)
    assert "Wrong" in text_of(other)
    assert "ann · **0** of 1" in await game.board()


async def test_a_shared_result_spoils_nothing_and_invites_others(server, game):
    quiz, asked = await play_daily(game, server.member)
    shared = await server.member.click(quiz.response, label="Share")
    marks = "".join("⬛" if "lol" in text else "🟩" for text, _ in asked)
    assert not shared.ephemeral
    assert text_of(shared).splitlines() == [
        "Daily round · 1 January 2026",
        f"{marks} {marks.count('🟩')}/5 **member**",
        "🟩🟩🟩🟩🟩 5/5 Smarg",
    ]
    invited = await game.bob.click(shared.response, label="Play")
    assert (invited.ephemeral, game.shown(invited).content) == (True, asked[0][0])


async def test_a_forgotten_daily_question_is_skipped(server, game):
    _, asked = await play_daily(game, game.ann)
    server.env.backend.delete_message(server.channel.id, game.messages[asked[2][0]].id)
    quiz, left = await play_daily(game, game.bob, (True,) * 4)
    assert left == asked[:2] + asked[3:]
    assert "4/4" in text_of(quiz)


async def test_the_daily_round_of_a_quiet_channel_draws_on_the_server_until_that_is_locked(
    server, game
):
    quiet = server.guild.create_text_channel("quiet")
    assert "drawn from 1 channel" in text_of(await game.ann.slash(quiet, "quiz", game=DAILY))
    await server.overwrite(game.bob, discord.PermissionOverwrite(view_channel=False))
    assert "are gone" in text_of(await game.bob.slash(quiet, "quiz", game=DAILY))


async def test_the_daily_round_takes_no_scope(game):
    assert "Leave out scope" in text_of(await game.start(game=DAILY, scope="server"))


async def test_someone_who_has_left_plays_once_each_and_is_never_recorded(server, game):
    await game.bob.slash(server.channel, "privacy leave")
    quiz = await game.start()
    await game.answer(game.bob, quiz)
    assert "already" in text_of(await game.answer(game.bob, quiz))
    await game.ann.click(quiz.response, label="Reveal")
    assert "Matched the model: bob" in text_of(quiz)
    assert "5/5" in text_of((await play_daily(game, game.bob))[0])
    assert labels(await game.start(game.bob, DAILY)) == ["Share"]
    assert await game.rows("picks") == await game.rows("scores") == []


async def test_old_rounds_are_dropped_and_their_scores_stay(server, game):
    await game.play({game.ann: True})
    quiz = await game.start()
    await server.skip(3 * DAY)
    assert await game.rows("rounds") == await game.rows("picks") == []
    assert "That round is over" in text_of(await game.answer(game.ann, quiz))
    assert "ann · **1** of 1" in await game.board()
