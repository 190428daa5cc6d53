import pytest

from bot.errors import UserError
from tests.bot.helpers import HERE, on_disk, teach, unobserved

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


@pytest.mark.parametrize("author", ["", "Ann"])
async def test_a_row_with_an_address_is_known_again_whether_or_not_it_was_redacted(
    services, author
):
    older = f"time,author,text\n2024-01-01,{author},mail ann@example.com today\n"
    await teach(services, older.encode(), name="a.csv")
    lesson = await teach(services, f"{older}2024-01-02,{author},new".encode(), name="a.csv")
    assert lesson.model.documents == 2
    assert (b"ann@example" in on_disk()) == (not author)
