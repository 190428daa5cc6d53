import json

from corpus_engine import read


def test_slacks_notices_and_bots_are_counted():
    messages = [
        {"subtype": "channel_join", "text": "<@U1> has joined the channel"},
        {"subtype": "bot_message", "text": "beep"},
        {"subtype": "thread_broadcast", "text": "hi"},
    ]
    reading = read(
        json.dumps([m | {"user": "U1", "ts": "1700000000.1"} for m in messages]).encode()
    )
    assert [document.text for document in reading.documents] == ["hi"]
    assert reading.skipped == {"system line": 1, "from a bot": 1}
