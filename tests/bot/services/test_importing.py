import pytest

from bot.errors import UserError
from tests.bot.helpers import HERE, teach, unobserved

OLDER = b"1/2/24, 9:00 - Ann: one\n"
NEWER = OLDER + b"1/2/24, 9:01 - Ann: two\n"


async def learn(services, data, meanwhile=None):
    async def observer(progress):
        if progress.stage == "storing":
            await meanwhile()

    return await teach(services, data, observer=observer if meanwhile else unobserved)


async def test_what_another_process_adds_meanwhile_is_never_stored_twice(open_services):
    running, other = await open_services(), await open_services()
    with pytest.raises(UserError, match="Try it again"):
        await learn(running, NEWER, lambda: learn(other, OLDER))
    lesson = await learn(running, NEWER, lambda: teach(other, b"unrelated"))
    assert (lesson.contents.documents, lesson.model.documents) == (1, 3)


async def test_an_import_that_a_starting_bot_abandoned_learns_nothing(open_services):
    importing = await open_services()
    with pytest.raises(UserError, match="interrupted"):
        await learn(importing, NEWER, open_services)
    assert await importing.store.sources.ready(HERE.channel_id) == []
