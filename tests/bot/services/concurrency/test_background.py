import threading

from bot.services.concurrency.background import MOST_WAITING, Background


def test_jobs_past_a_short_queue_are_refused_until_it_drains():
    background, gate, finished = Background(), threading.Event(), threading.Semaphore(0)
    assert background.offer(gate.wait)
    taken = [background.offer(finished.release) for _ in range(MOST_WAITING + 3)]
    gate.set()
    assert taken == [True] * MOST_WAITING + [False] * 3
    assert all(finished.acquire(timeout=30) for _ in range(MOST_WAITING))
    assert background.offer(finished.release)
    assert finished.acquire(timeout=30)
    background.close()


def test_a_job_that_fails_gives_up_its_place():
    background, finished = Background(), threading.Semaphore(0)

    def fail():
        finished.release()
        raise ValueError

    for _ in range(2 * MOST_WAITING):
        assert background.offer(fail)
        assert finished.acquire(timeout=30)
    background.close()
