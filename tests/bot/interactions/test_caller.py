from bot.services.concurrency.fairness import caller
from bot.services.concurrency.workers import Workers


async def test_work_for_a_command_or_a_mention_counts_against_its_server(server, monkeypatch):
    await server.train()
    callers, run = [], Workers.run
    monkeypatch.setattr(Workers, "run", lambda *given: callers.append(caller.get()) or run(*given))
    await server.member.slash(server.channel, "babble")
    await server.member.send(server.channel, server.env.bot.user.mention)
    assert callers == [(server.guild.id, server.member.id)] * 2
