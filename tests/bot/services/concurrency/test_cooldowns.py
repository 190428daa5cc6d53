from bot.services.concurrency.cooldowns import Cooldown


def test_a_burst_and_then_a_steady_rate_for_each_key():
    now = [1_800_000_000.1]
    cooldown = Cooldown(lambda: now[0], seconds=2, burst=3)
    assert [cooldown.wait(key) for key in (1, 1, 1, 1, 1, 2)] == [0, 0, 0, 2, 2, 0]
    now[0] += 3
    assert [cooldown.wait(1) for _ in range(2)] == [0, 1]
    now[0] += 1000
    assert [cooldown.wait(1) for _ in range(4)] == [0, 0, 0, 2]
