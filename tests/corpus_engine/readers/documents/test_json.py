import json

from corpus_engine import read
from tests.corpus_engine.readers.helpers import said


def test_a_list_of_texts_inside_a_message_is_not_taken_for_the_messages():
    message = {"replies": [{"text": "inner"}], "text": "outer", "from": "Ann"}
    reading = read(json.dumps({"posts": [message] * 2}).encode())
    assert [(document.author, document.text) for document in reading.documents] == [
        ("Ann", "outer")
    ] * 2


def test_every_list_in_a_json_file_is_read():
    assert said('{"a": [{"text": "x"}], "b": {"c": [{"text": "y"}]}}') == [(None, "x"), (None, "y")]


def test_brackets_in_a_text_are_not_nesting():
    texts = ['\\"[{' * 40_000, "\\", "[" * 200]
    assert said(json.dumps([{"text": text} for text in texts])) == [(None, text) for text in texts]
