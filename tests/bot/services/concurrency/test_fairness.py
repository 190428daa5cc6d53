import asyncio

from bot.services.concurrency.fairness import Caller, FairSemaphore, caller


async def order_of(slots, callers):
    """The callers who get a slot while none is given back, and then all, as they were served."""
    served, go_on = [], asyncio.Event()

    async def work(who):
        caller.set(who)
        async with slots.slot():
            served.append(who)
            await go_on.wait()
            await asyncio.sleep(0)

    tasks = [asyncio.create_task(work(who)) for who in callers]
    await asyncio.sleep(0)
    at_once = served.copy()
    go_on.set()
    await asyncio.gather(*tasks)
    return at_once, served


async def test_a_server_does_not_wait_for_anothers_backlog():
    crowd = [Caller(1, member) for member in range(20)]
    _, served = await order_of(FairSemaphore(total=1, per_server=1), [*crowd, Caller(2, 0)])
    assert served == [crowd[0], Caller(2, 0), *crowd[1:]]


async def test_a_member_a_server_and_everyone_together_each_have_a_limit():
    callers = [Caller(server, member) for server in (1, 2, 3) for member in (1, 1, 2, 3)]
    at_once, served = await order_of(FairSemaphore(total=3, per_server=2, per_member=1), callers)
    assert at_once == [(1, 1), (1, 2), (2, 1)]
    assert sorted(served) == callers
