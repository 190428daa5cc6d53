import asyncio
from types import SimpleNamespace

from bot.cli import main
from tests.bot.helpers import exported, model_text, on_disk, teach

ANN, BOB = SimpleNamespace(id=10**17, name="ann"), SimpleNamespace(id=10**17 + 1, name="bob")


async def test_a_running_bot_forgets_someone_who_is_erased(services, monkeypatch, capsys):
    monkeypatch.setenv("SMARG_DATABASE_KEY", "off")
    for data in (
        exported((10**18, ANN, "xylophone"), (10**18 + 1, BOB, "kept")),
        b"Author,Date,Content,Attachments\nann,2020-01-01,xylophone by name,",
    ):
        await teach(services, data)
    await services.cache.close()
    assert await asyncio.to_thread(main, ["erase", str(ANN.id), "--name", "Ann"]) == 0
    assert "erased: 2" in capsys.readouterr().out
    assert b"xylophone" not in on_disk()
    assert await model_text(services) == ["kept"]


async def test_a_name_is_taken_whole_with_its_tag(services, monkeypatch):
    monkeypatch.setenv("SMARG_DATABASE_KEY", "off")
    rows = b"Alex#1111,2020-01-01,first,\nAlex#2222,2020-01-01,second,"
    await teach(services, b"Author,Date,Content,Attachments\n" + rows)
    assert await asyncio.to_thread(main, ["erase", str(ANN.id), "--name", "Alex#1111"]) == 0
    assert await model_text(services) == ["second"]
