import asyncio
import stat
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.app import create_bot
from bot.services.privacy import Member
from bot.storage.tables.channels import Scope
from tests.bot.helpers import PETS, answers, exported, forget, model_text, teach, text_of

DATABASE, BACKUP = Path("smarg.db"), Path("copy.db")


@pytest.fixture
async def encrypted(open_services, monkeypatch):
    monkeypatch.setenv("SMARG_DATABASE_KEY", "key")
    await teach(services := await open_services(database_key="key"), PETS)
    return services


async def test_a_backup_of_a_busy_bot_is_encrypted_and_comes_back_whole(
    beside, encrypted, open_services
):
    before = await answers(encrypted)
    writing = [teach(encrypted, b"line %d" % n, Scope(n, 9)) for n in range(2, 30)]
    (status, _, _), *_ = await asyncio.gather(beside("backup", BACKUP), *writing)
    assert status == 0
    assert b"barks" not in BACKUP.read_bytes()
    assert stat.S_IMODE(BACKUP.stat().st_mode) == 0o600
    assert "already exists" in (await beside("backup", BACKUP))[2]
    assert "Stop the bot" in (await beside("restore", BACKUP))[2]
    await teach(encrypted, b"learned later")
    await encrypted.close()
    assert (await beside("restore", BACKUP))[0] == 0
    assert await answers(await open_services(database_key="key")) == before


async def test_a_backup_can_be_piped_in(beside, encrypted, open_services):
    before = await answers(encrypted)
    await beside("backup", BACKUP)
    await teach(encrypted, b"learned later")
    await encrypted.close()
    assert "from stdin" in (await beside("restore", "-", typed=BACKUP.read_bytes()))[1]
    assert await answers(await open_services(database_key="key")) == before


async def test_what_was_erased_since_stays_erased(server, beside):
    await server.listen()
    await server.train(b"xylophone upload", "gone.txt")
    await server.moderator.send(server.channel, "xylophone by a leaver")
    _, deleted, _ = [await server.say(text) for text in ("kept", "xylophone", "xylophone spam")]
    await server.env.bot.services.cache.close()
    await beside("backup", BACKUP)
    await server.member.delete(deleted)
    await server.confirm("forget source", name="gone.txt")
    await server.confirm("forget phrase", phrase="spam")
    await server.moderate("privacy leave")

    await server.env.bot.close()
    assert "Documents erased: 4." in (await beside("restore", BACKUP))[1]
    assert b"xylophone" not in DATABASE.read_bytes()
    await server.env.restart_bot(create_bot())
    await server.moderate("train history")
    await server.moderator.send(server.channel, "still out")
    await server.say("still in")
    export = exported((deleted.id, server.member, "xylophone"))
    assert "deleted since" in text_of(await server.train(export))
    assert await server.held() == ["kept", "still in"]


async def test_backups_can_be_restored_in_any_order(beside, encrypted, open_services):
    await beside("backup", "first.db")
    for name in ("kept", "erased"):
        await teach(encrypted, name.encode(), name=name)
    await beside("backup", "second.db")
    await forget(encrypted, "erased")
    await encrypted.close()
    await beside("restore", "first.db")
    await teach(services := await open_services(database_key="key"), b"new", name="new")
    await forget(services, "new")
    await services.close()
    await beside("restore", "second.db")
    held = await model_text(await open_services(database_key="key"))
    assert ("kept" in held, "erased" in held) == (True, False)


@pytest.mark.parametrize("loss", [DATABASE.unlink, lambda: DATABASE.write_bytes(b"ruin" * 9999)])
async def test_it_says_so_when_the_old_database_cannot_be_read(
    beside, encrypted, open_services, loss
):
    await beside("backup", BACKUP)
    await encrypted.close()
    loss()
    status, out, _ = await beside("restore", BACKUP)
    assert status == 0
    assert "could not be applied" in out
    assert len(await model_text(await open_services(database_key="key"))) == 8


async def test_an_unrelated_databases_erasures_take_nothing(beside, encrypted, open_services):
    await beside("backup", BACKUP)
    await encrypted.close()
    DATABASE.unlink()
    await teach(fresh := await open_services(database_key="key"), b"other")
    await forget(fresh)
    await fresh.close()
    assert "another database" in (await beside("restore", BACKUP))[1]
    assert len(await model_text(await open_services(database_key="key"))) == 8


async def test_a_bad_backup_changes_nothing(beside, encrypted):
    await encrypted.close()
    before = DATABASE.read_bytes()
    for content in (b"", b"not a database" * 999, before[: len(before) // 2]):
        BACKUP.write_bytes(content)
        assert (await beside("restore", BACKUP))[0] == 1
    assert sorted(path.name for path in Path().glob("smarg.db*")) == ["smarg.db"]
    assert DATABASE.read_bytes() == before


async def test_leaving_again_holds_even_if_the_old_database_is_damaged(
    beside, encrypted, open_services
):
    member = Member(10**17, "ann", None)
    await encrypted.privacy.leave(member)
    await encrypted.privacy.join(9, member.id)
    await teach(encrypted, exported((10**18, SimpleNamespace(id=member.id, name="ann"), "mine")))
    await beside("backup", BACKUP)
    await encrypted.privacy.leave(member)
    [(page,)] = await encrypted.store.database.read(
        "SELECT rootpage FROM sqlite_schema WHERE name = 'documents'"
    )
    await encrypted.close()
    data = bytearray(DATABASE.read_bytes())
    data[page * 4096 - 2000] ^= 1
    DATABASE.write_bytes(data)
    Path("smarg.db.restoring-wal").write_bytes(b"left by a restore that was killed" * 999)

    assert "old one is damaged" in (await beside("restore", BACKUP))[1]
    restored = await open_services(database_key="key")
    assert "mine" not in await model_text(restored)
    assert not await restored.store.tombstones.joined(None)
