from bot.services.ingest.inbox import Inbox
from bot.services.models.queries import QueryService


async def test_a_failure_is_logged_without_what_anybody_wrote(server, caplog, monkeypatch):
    word = "xylo" + "phone"

    async def fail(*_):
        try:
            {}[word]
        except KeyError as error:
            raise OSError(5, "Input/output error", word) from error

    await server.listen()
    with monkeypatch.context() as patch:
        patch.setattr(Inbox, "store", fail)
        patch.setattr(QueryService, "_screened", fail)
        await server.say(word)
        await server.ask("perplexity", text=word)
    assert len(server.env.errors) == 2
    assert caplog.text.count("OSError errno=5") >= 2
    assert "KeyError" in caplog.text
    assert word not in caplog.text
    assert len(await server.held()) == 1


async def test_finished_jobs_are_logged_by_id_and_count(server, caplog):
    caplog.set_level("INFO", "bot")
    await server.train()
    await server.listen()
    server.say_unheard("xylophone")
    await server.moderate("train history")
    assert f"Trained channel {server.channel.id}. Documents: 8." in caplog.text
    assert f"history of channel {server.channel.id}: finished." in caplog.text
    assert not any(word in caplog.text for word in ("xylophone", "pets", "general"))
