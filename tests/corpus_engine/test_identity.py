import json
from pathlib import Path

import pytest

from corpus_engine import ReadOptions, read, read_paths

NAMESAKES = Path(__file__).parents[1] / "cases" / "namesakes.json"


def telegram(*senders):
    messages = [
        {
            "id": n,
            "type": "message",
            "date": "2024-05-01",
            "text": "hi",
            "from": name,
            "from_id": id,
        }
        for n, (name, id) in enumerate(senders)
    ]
    return json.dumps({"messages": messages}).encode()


@pytest.mark.parametrize(
    "data",
    [
        NAMESAKES.read_bytes(),
        telegram(*(("Deleted User", f"user{n}") for n in (1, 2, 1))),
        b"user_id,author,text\n1,Deleted User,a\n2,Deleted User,b\n1,Deleted User,c",
    ],
    ids=["discord", "telegram", "table"],
)
def test_two_ids_with_one_name_are_two_authors(data):
    assert read(data).authors() == {"Deleted User": 2, "Deleted User (2)": 1}
    assert read(data, options=ReadOptions(names_as_written=True)).authors() == {"Deleted User": 3}


def test_one_id_with_two_names_is_one_author():
    assert read(telegram(("Ann", "user1"), ("Annie", "user1"))).authors() == {"Annie": 2}


def test_a_name_is_one_author_within_a_service_and_two_across_services():
    files = {
        "a.txt": b"1/2/24, 9:00 - Bob: one",
        "b.txt": b"1/3/24, 9:00 - Bob: two",
        "c.json": telegram(("Bob", "user1")),
    }
    for name, data in files.items():
        Path(name).write_bytes(data)
    authors = [item.author for reading in read_paths(files) for item in reading.documents]
    assert authors == ["Bob (WhatsApp)", "Bob (WhatsApp)", "Bob (Telegram)"]
