import pytest

from corpus_engine import ReadOptions, UnreadableFileError, read
from tests.corpus_engine.readers.helpers import (
    THREE_LINES,
    first_time,
    framed,
    said,
    turns,
)


@pytest.mark.parametrize(
    "frame",
    [
        "(18:{minute}:00) {name}: {text}",
        "[2024-05-01 18:{minute}] {name} | {text}",
        "2024-05-01 18:{minute}:00 {name}: {text}",
        "2024-05-01T18:{minute}:00Z,{name},{text}",
        "2024-05-01 18:{minute} [{name}] {text}",
        "2024-05-01 18:{minute}:00 {name}\n{text}\n",
        "2024. 5. 1. 오후 6:{minute}, {name} : {text}",
        "May 1, 2024 at 6:{minute} PM | {name} - {text}",
        "[{name}] [오후 6:{minute}] {text}",
        "{name} (6:{minute} PM): {text}",
        "{name}, [01.05.2024 18:{minute}]\n{text}\n",
        "{name} — Today at 6:{minute} PM\n{text}",
        "{name}\t18:{minute}\t{text}",
        "{name} 18:{minute}: {text}",
        "* 18:{minute}\n{name}: {text}",
    ],
)
def test_a_log_is_read_by_its_own_frame(frame):
    log = framed(frame, "Chat with Tom\nExported by Mira\n--- Wednesday, May 1, 2024 ---\n")
    reading = read(log.encode(), "chat.txt")
    assert (reading.format, reading.is_chat, turns(reading)) == ("log", True, THREE_LINES)
    assert first_time(reading) == "2024-05-01 18:02"
    as_it_is = read(log.encode(), "chat.txt", ReadOptions(lines=True))
    assert [text for _, text in turns(as_it_is)] == [*filter(None, log.split("\n"))]


@pytest.mark.parametrize(
    "frame",
    [
        "[00:{minute}.000 --> 00:09.000] {text}",
        "0:{minute}\n{text}",
        "2024-05-{minute}: {text}",
        "2024-01-02 09:{minute}:11 - INFO: {text}",
        "17145865{minute} {text}",
    ],
)
def test_stamps_with_no_names_are_dropped(frame):
    assert said(framed(frame)) == [(None, text) for _, text in THREE_LINES]


def test_a_line_with_no_stamp_goes_on_and_one_with_no_name_is_a_notice():
    log = framed("[18:{minute}] {name}: {text}", "[18:00] Tom joined\n") + "10:30 suits me"
    reading = read(log.encode())
    assert turns(reading) == [*THREE_LINES[:2], ("Mira", "thank you\n10:30 suits me")]
    assert reading.skipped == {"system line": 1}


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (framed("18:{minute} {name} {text}"), "where a name ends"),
        (framed("[18:{minute}] {text}") + framed("(19:{minute}) {text}"), "more than one way"),
    ],
)
def test_a_frame_that_cannot_be_made_out_is_refused(log, cause):
    with pytest.raises(UnreadableFileError, match=f"{cause}.*--lines"):
        said(log)


@pytest.mark.parametrize(
    "lines",
    [
        [f"1:{verse} And so it was" for verse in range(1, 32)],
        [f"Genesis 1:{verse} And so it was" for verse in range(1, 32)],
        ["meet at 10:30 then", "or 11:00 is fine", "the train leaves 12:15 sharp"],
        ["1.2.3 Added a thing", "1.2.4 Mended it", "10.10.10.1 is the router"],
        [*["my build fails like this"] * 12, *[f"[20:27:0{n}] step {n}" for n in range(9)]],
        ["10:30 suits me", "11:00 is late", "fine", "see you", "bye", "ok"],
    ],
)
def test_text_that_merely_has_numbers_is_plain(lines):
    assert said("\n".join(lines)) == [(None, line) for line in lines]
