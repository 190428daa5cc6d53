import asyncio

from bot.services.models.author_model import HeldOutRecord


async def test_a_large_model_is_tested_once_and_nobody_waits_for_it():
    record, finish, tests = HeldOutRecord(), asyncio.Event(), []
    record.changes = 9000

    async def test():
        tests.append(asyncio.current_task())
        await finish.wait()
        return "the record"

    for _ in range(3):
        assert await record.latest(9000, 10**6, test) is None
        await asyncio.sleep(0)
    finish.set()
    await tests[0]
    assert await record.latest(9000, 10**6, test) == "the record"
    assert len(tests) == 1
