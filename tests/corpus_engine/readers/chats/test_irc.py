import pytest

from corpus_engine import read
from tests.corpus_engine.readers.helpers import (
    THREE_LINES,
    case,
    first_time,
    framed,
    said,
    turns,
    zipped,
)


def test_joins_quits_and_actions_are_counted_and_modes_dropped():
    reading = case("irc.log")
    assert turns(reading) == [(name.lower(), text) for name, text in THREE_LINES]
    assert (reading.skipped, first_time(reading)) == ({"system line": 3}, None)


CLIENTS = {
    "irssi": (
        "--- Log opened Tue Apr 30 23:00:00 2024\n23:01 -!- Tom has joined\n"
        "--- Day changed Wed May 01 2024\n18:01  * Tom waves\n",
        "18:{minute} < {name}> {text}",
    ),
    "WeeChat": (
        "2024-05-01 18:00:00\t-->\tTom has joined\n2024-05-01 18:01:00\t *\tTom waves\n",
        "2024-05-01 18:{minute}:00\t@{name}\t{text}",
    ),
    "HexChat": (
        "**** BEGIN LOGGING AT Sun Dec 31 18:00:00 2023\n\n"
        "Dec 31 18:01:00 *\tTom has joined\nJan 01 18:01:00 -NickServ-\thello\n",
        "May 01 18:{minute}:00 <{name}>\t{text}",
    ),
    "mIRC": (
        "Session Start: Wed May 01 18:00:00 2024\nSession Ident: #pantry\n"
        "[18:00] * Now talking\n[18:01] * Tom waves\n",
        "[18:{minute}] <+{name}> \x0304,01{text}\x0f",
    ),
    "The Lounge": (
        "[2024-05-01T18:00:00.000Z] *** Tom joined\n[2024-05-01T18:01:00.000Z] * Tom waves\n",
        "[2024-05-01T18:{minute}:00.000Z] <{name}> {text}",
    ),
}


@pytest.mark.parametrize("client", CLIENTS)
def test_each_client(client):
    before, frame = CLIENTS[client]
    reading = read(framed(frame, before).encode())
    assert (reading.format, turns(reading)) == ("irc", THREE_LINES)
    assert (reading.skipped, first_time(reading)) == ({"system line": 2}, "2024-05-01 18:02")


@pytest.mark.parametrize("path", ["#pantry/2024-05-01.log", "#pantry_20240501.log", "2024/05/01/a"])
def test_a_days_log_is_dated_by_its_path(path):
    log = framed("[18:{minute}:00] <{name}> {text}")
    assert first_time(read(zipped({path: log}))) == "2024-05-01 18:02"


def test_a_no_break_space_costs_no_message():
    assert said(framed("[18:{minute}]\xa0<{name}>\xa0{text}")) == THREE_LINES


def test_a_log_with_no_stamps_still_loses_its_nicks():
    assert said(framed("<{name}> {text}")) == THREE_LINES
