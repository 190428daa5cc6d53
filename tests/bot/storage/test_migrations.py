"""formats/ has a small database written by each released format, under the key "fixture"."""

import shutil
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.errors import AlreadyLearnedError, UserError
from bot.services.forget import Forgotten
from bot.services.ingest.planner import TrainOptions
from bot.services.privacy import Member
from bot.storage.connection import unlocked
from bot.storage.tables.channels import Scope
from tests.bot.helpers import HERE, model_text, teach, unobserved

ANN = SimpleNamespace(id=10**17 + 1, name="ann")


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("formats").iterdir()), ids=lambda p: p.stem
)
async def test_a_released_database_opens_whole(open_services, path):
    shutil.copy(path, "smarg.db")
    services = await open_services(database_key="fixture")
    status = await services.train.status(HERE)
    assert [(item.name, item.documents) for item in status.sources] == [
        ("export.json", 3),
        ("pasted text", 1),
    ]
    assert status.authors == {"ann": 2, "bob": 1, "Cy": 1}
    assert await model_text(services, Scope(2, None)) == ["dear diary"]
    with pytest.raises(AlreadyLearnedError):
        await services.train.text(HERE, unobserved, "the kettle sings", TrainOptions("Cy"))

    assert await services.privacy.leave(Member(ANN.id, ANN.name, None)) == Forgotten(2, erased=True)
    assert await model_text(services) == ["my dog barks all night", "the kettle sings"]


# As format 2 has the names Alex#1111 and bob.
ALEX, BOB = -18354880393623619, -36510622975578823


def format_2_with(script):
    shutil.copy(Path(__file__).with_name("formats") / "2.sqlcipher", "smarg.db")
    with closing(unlocked(Path("smarg.db"), "fixture")) as connection:
        connection.executescript(script)


async def test_older_tombstones_cover_what_they_covered(open_services):
    format_2_with(
        f"""INSERT INTO tombstones (guild_id, channel_id, user_id, name, swept)
            VALUES (9, 1, NULL, {BOB}, 1), (9, NULL, {10**17 + 7}, {ALEX}, 1)"""
    )
    services = await open_services(database_key="fixture")
    for data, reason in (
        (b"1/2/24, 9:00 - Bob: hi", "forgotten before"),
        (b"Author,Date,Content,Attachments\nAlex#1111,2020-01-01,hi,", "by a member who left"),
    ):
        with pytest.raises(UserError, match=reason):
            await teach(services, data)
    await teach(services, b"1/2/24, 9:00 - Alex: from another app")
    assert "from another app" in await model_text(services)


@pytest.mark.parametrize("has_left", [False, True])
async def test_text_that_was_credited_to_a_mention_is_that_members(open_services, has_left):
    cy = 10**17 + 7
    left = f"INSERT INTO tombstones (user_id, swept) VALUES ({cy}, 1)" * has_left
    format_2_with(f"UPDATE documents SET author = '<@{cy}>' WHERE author = 'Cy'; {left}")
    services = await open_services(database_key="fixture")
    assert ("the kettle sings" in await model_text(services)) != has_left
    await services.privacy.leave(Member(cy, "cy", None))
    assert "the kettle sings" not in await model_text(services)
