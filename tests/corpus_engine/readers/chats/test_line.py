import pytest

from corpus_engine import read
from tests.corpus_engine.readers.helpers import (
    THREE_LINES,
    case,
    first_time,
    framed,
    turns,
)


def test_messages_are_dated_and_a_sticker_is_counted():
    reading = case("line.txt")
    assert (turns(reading), first_time(reading)) == (THREE_LINES, "2024-05-01 18:02")
    assert reading.skipped == {"media placeholder": 1}


@pytest.mark.parametrize("day", ["2024/05/13(月)", "Mon, 05/13/2024", "Sen, 13/05/2024"])
@pytest.mark.parametrize("clock", ["18:{minute}", "6:{minute} PM", "下午06:{minute}"])
def test_any_locale_with_its_notices(day, clock):
    notices = "9:00\t\tTom joined.\n9:00\tTom left.\n9:01\tTom\t☎ 0:12\n9:02\tTom\t[写真]\n"
    reading = read(framed(clock + "\t{name}\t{text}", f"[LINE] 履歴\n\n{day}\n{notices}").encode())
    assert (turns(reading), first_time(reading)) == (THREE_LINES, "2024-05-13 18:02")
    assert reading.skipped == {"system line": 3, "media placeholder": 1}
