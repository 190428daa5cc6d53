import gzip
import re
import subprocess
import sys
from pathlib import Path

import pytest

from corpus_engine import Document, ReadOptions, UnreadableFileError, read, read_paths
from corpus_engine.readers.containers import merged
from tests.corpus_engine.readers.helpers import zipped

CHANNEL = '[{"ID": 1, "Timestamp": "2020-01-01 00:00:00", "Contents": "hi"}]'
PACKAGE = {"Nachrichten/c123456789012345678/messages.json": CHANNEL, "Konto/user.json": "{}"}


def test_files_and_subfolders_name_their_authors_and_the_rest_is_counted():
    files = {
        "books/ann.txt": "one",
        "books/bob/1.txt": "two",
        "books/bob/cover.png": b"\x89PNG\r\n\x1a\n" + bytes(99),
        "books/bob/empty.txt": "",
        "books/signed.csv": "author,text\nCy,three",
        "__MACOSX/books/._ann.txt": "junk",
    }
    reading = read(zipped(files), "books.zip")
    assert reading.documents == [
        Document("one", "ann"),
        Document("two", "bob"),
        Document("three", "Cy", service="table"),
    ]
    assert reading.skipped == {"file with no readable text": 1, "empty file": 1}


def test_a_zipped_chat_is_still_a_chat_and_its_overlaps_are_dropped():
    old = "1/2/24, 9:00 - Ann: a\n"
    reading = read(zipped({"1.txt": old, "2.txt": old + "1/2/24, 9:01 - Ann: b\n"}))
    assert reading.is_chat
    assert [document.text for document in reading.documents] == ["a", "b"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (PACKAGE, "whole Discord data package.*messages.json"),
        ({"x/export_results.html": "<html>"}, "whole Telegram account"),
        ({"x/result.json": '{"chats": {"list": [{}]}}'}, "whole Telegram account"),
        ({"word/document.xml": "<w/>"}, "is a Word file"),
        ({"a.png": b"\x89PNG\r\n\x1a\n"}, "no text to learn"),
        ({}, "no files"),
        ({"a.jsonl": '{"text": "a"}\n{'}, "a.jsonl in a.zip cannot be read at line 2"),
    ],
)
def test_refusals(files, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(zipped(files), "a.zip")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("b.json", '[{"text": "b"', "is not valid JSON"),
        ("b.csv", "author,text\nBo,well, no", "cannot be read at line 2"),
        ("b.zip", "PK\x03\x04 cut short", "another archive|damaged zip"),
        ("b.pdf", "%PDF-1.7\nplain enough", "is a PDF"),
    ],
)
def test_one_unreadable_file_is_skipped_named_and_counted(tmp_path, name, content, cause):
    files = {"a.txt": "one", name: content, "c.txt": "two"}
    for path, text in files.items():
        (tmp_path / path).write_text(text)
    for reading in (read(zipped(files), "all.zip"), merged(read_paths([tmp_path]), "")):
        assert [document.text for document in reading.documents] == ["one", "two"]
        assert reading.skipped.total() == 1
        [note] = reading.notes
        assert re.search(f"{name} .*({cause})", note)


def test_a_damaged_entry_costs_only_itself():
    data = zipped({"a.txt": "one " * 99, "b.txt": "two"})
    reading = read(data[:36] + bytes(4) + data[40:], "all.zip")
    assert [document.text for document in reading.documents] == ["two"]
    assert reading.notes == ("a.txt in all.zip is damaged. Zip it again.",)


def test_a_whole_account_refuses_the_files_beside_it():
    with pytest.raises(UnreadableFileError, match="whole Telegram account"):
        read(zipped({"a.txt": "a", "result.json": '{"chats": {"list": [{}]}}'}))


def test_stamped_notes_are_credited_to_their_file_unless_sent_in_a_chat():
    notes = "2024-05-01 rain all day\n2024-05-02 sun at last"
    assert read(zipped({"ann.txt": notes})).authors() == {"ann": 2}
    assert read(zipped({"ann.txt": notes, "c.txt": "1/2/24, 9:00 - Bo: a"})).authors() == {"Bo": 1}


def test_a_file_may_overlap_any_earlier_one():
    days = {"a": (1, 2), "b": (3, 4), "c": (4, 5), "d": (1, 6)}
    logs = {k: "".join(f"[2024-05-0{n} 09:00] <ann> {n}\n" for n in v) for k, v in days.items()}
    assert [document.text for document in read(zipped(logs)).documents] == list("123456")


def test_a_cut_off_zip_is_called_damaged():
    with pytest.raises(UnreadableFileError, match="damaged zip"):
        read(zipped({"a.txt": "hello"})[:-30])


def test_an_unpacked_data_package_is_refused_but_its_one_channel_is_read(tmp_path):
    for name, content in PACKAGE.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(content)
    with pytest.raises(UnreadableFileError, match="whole Discord data package"):
        read_paths([tmp_path])
    assert read_paths([tmp_path / "Nachrichten"])[0].documents[0].text == "hi"


BOMBS = {
    "more than 100 MB": lambda: gzip.compress(bytes(10**7), 1) * 300,
    "holds more than 100 MB": lambda: zipped({f"{n}.txt": "a" * 10**7 for n in range(11)}),
    "20,000 files": lambda: zipped({f"{n}.txt": "a" for n in range(20_001)}),
    "5,000,000 lines": lambda: gzip.compress(b"a\n" * 10**7, 1),
    "5,000,000 characters": lambda: gzip.compress(b"a " * 10**7, 1),
    "not valid JSON": lambda: b"[" * 10**6,
}
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from corpus_engine import read_paths
read_paths(sys.argv[1:])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
@pytest.mark.parametrize("cause", BOMBS)
def test_past_a_limit_the_refusal_comes_within_a_cap_on_memory_and_time(cause):
    Path("bomb.json" if "JSON" in cause else "bomb").write_bytes(BOMBS[cause]())
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, *Path().glob("bomb*")], capture_output=True
    )
    assert cause in done.stderr.decode().splitlines()[-1]


def test_a_chats_attachments_and_a_corpus_readme_are_not_learned():
    chat = {"_chat.txt": "1/2/24, 9:00 - Ann: a\n", "Mum.vcf": "TEL:1", "notes.txt": "private"}
    assert [document.text for document in read(zipped(chat)).documents] == ["a"]
    corpus = zipped({"README.txt": "About", "corpus/ann/1.txt": "a", "corpus/bob/1.txt": "b"})
    assert read(corpus).authors() == {"ann": 1, "bob": 1}
    assert read(corpus, options=ReadOptions(author="Cy")).authors() == {"Cy": 2}


def test_two_people_can_say_the_same_thing_at_the_same_time():
    rows = "date,text\n2024-01-01,happy new year"
    assert read(zipped({"ann.csv": rows, "bob.csv": rows})).authors() == {"ann": 1, "bob": 1}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_folders_files_share_one_limit(tmp_path, pack):
    for name in "ab":
        (tmp_path / name).write_bytes(pack(name.encode() * 600))
    assert len(read_paths([tmp_path], ReadOptions(max_bytes=1200))) == 2
    with pytest.raises(UnreadableFileError, match="holds more than"):
        read_paths([tmp_path], ReadOptions(max_bytes=1199))


def test_a_zipped_table_with_no_text_is_not_learned_as_lines():
    files = {"ann.txt": "hi", "sizes.csv": "width,height\n1,2", "none.json": "[]"}
    assert read(zipped(files), "a.zip").documents == [Document("hi", "ann")]
