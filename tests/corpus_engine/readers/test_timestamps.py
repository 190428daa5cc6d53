from datetime import UTC, datetime

import pytest

from corpus_engine import read


def times(*stamps):
    chat = "\n".join(f"{stamp} - Ann: hello" for stamp in stamps)
    found = [document.time for document in read(chat.encode()).documents]
    assert len(found) == len(stamps)
    return [time and f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M}" for time in found]


@pytest.mark.parametrize(
    ("stamps", "first"),
    [
        (["1/2/24, 9:05", "13/2/24, 9:05"], "2024-02-01 09:05"),
        (["1/2/24, 9:05", "1/13/24, 9:05"], "2024-01-02 09:05"),
        (["1/2/24, 9:05", "5/2/24, 9:05", "2/3/24, 9:05"], "2024-02-01 09:05"),
        (["1/2/24, 9:05", "1/5/24, 9:05", "2/3/24, 9:05"], "2024-01-02 09:05"),
        (["01.02.2024, 21:05"], "2024-02-01 21:05"),
        (["2024/2/1, 21:05"], "2024-02-01 21:05"),
        (["3/3/24, 12:05 AM"], "2024-03-03 00:05"),
        (["3/3/24, 9:05\u202fp.\xa0m."], "2024-03-03 21:05"),
        (["2024/3/3 下午9:05"], "2024-03-03 21:05"),
        (["13.2.2024 21.05"], "2024-02-13 21:05"),
    ],
)
def test_the_whole_file_settles_the_order_of_day_and_month(stamps, first):
    assert times(*stamps)[0] == first


def test_dates_that_could_be_either_are_not_guessed():
    assert times("1/2/24, 9:05", "1/3/24, 9:05") == [None, None]
