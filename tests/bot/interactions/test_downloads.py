from types import SimpleNamespace

import pytest

from bot.interactions.downloads import upload


@pytest.mark.parametrize(
    ("filename", "title", "name"),
    [
        ("notes.txt", None, "notes.txt"),
        ("a1b2.csv", "Чат семьи", "Чат семьи.csv"),
        ("my_chat.jsonl.gz", "my chat.jsonl", "my chat.jsonl.gz"),
        ("my_chat.txt", "my chat.TXT", "my chat.TXT"),
        ("my_chat", "my chat", "my chat"),
    ],
)
def test_an_upload_is_named_by_its_title_and_keeps_its_extension(filename, title, name):
    assert upload(SimpleNamespace(filename=filename, title=title, size=1)).name == name
