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
