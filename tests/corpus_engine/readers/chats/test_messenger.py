import json

import pytest

from corpus_engine import read
from tests.corpus_engine.readers.helpers import (
    THREE_LINES,
    case,
    first_time,
    said,
    turns,
)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_messengers_bytes_become_text_again(encoding):
    name, text = (cell.encode().decode(encoding) for cell in ("Zoë", "déjà 😀"))
    message = {"sender_name": name, "timestamp_ms": 1_700_000_000_000, "content": text}
    assert said(json.dumps({"messages": [message]})) == [("Zoë", "déjà 😀")]


def test_instagrams_notices_are_counted_and_the_oldest_message_is_first():
    reading = case("instagram.json")
    assert turns(reading) == [THREE_LINES[0], THREE_LINES[2]]
    assert reading.skipped.total() == 4


@pytest.mark.parametrize(
    ("name", "text", "time", "unit"),
    [
        ("sender_name", "content", "timestamp", 1),
        ("sender_name", "content", "timestamp_ms", 1000),
        ("senderName", "text", "timestamp", 1000),
    ],
)
def test_each_generation_keeps_speech_and_loses_notices(name, text, time, unit):
    speech = ["Mira left the group.", "You sent me the wrong one", "Tom is my name", "my loaf"]
    messages = [
        {text: "Tom hat ein Foto gesendet.", "photos": [{"uri": "a.jpg"}]},
        {text: "Tom a appelé.", "type": "Call"},
        {text: "gone", "isUnsent": True},
        *({text: notice} for notice in ("Tom named the group Bakers.", "You sent a link.")),
        *({text: said} for said in speech[:-1]),
        {text: speech[-1], "photos": [{"uri": "a.jpg"}]},
    ]
    listed = [{name: "Tom Lee", time: 1714586560 * unit} | message for message in messages]
    reading = read(json.dumps({"participants": [], "messages": listed}).encode())
    assert turns(reading) == [("Tom Lee", said) for said in speech]
    assert reading.skipped == {"system line": 3, "media placeholder": 2}
    assert first_time(reading) == "2024-05-01 18:02"
