import gzip
import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_engine import Document, ReadOptions, UnreadableFileError, read, read_paths
from corpus_engine.library.shelves import Library

TALE = [document.text for document in Library().read("cartographer").documents]
FRENCH = "Le café était déjà fermé, et nous sommes allés à la plage.\nC’est “très” près d’ici.\n"


def texts(data, *arguments, **options):
    return [
        document.text
        for document in read(data, *arguments, options=ReadOptions(**options)).documents
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \n\n"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, newline):
    clean, saved = read(FRENCH.encode()), read(FRENCH.replace("\n", newline).encode(encoding))
    assert [document.text for document in saved.documents] == FRENCH.splitlines()
    assert saved.digest() == clean.digest()


@pytest.mark.parametrize("text", ["😀😀 ¯\\_(ツ)_/¯", "# coding: latin-1 é", "[Alice] {hi}", "x"])
def test_odd_text_is_still_text(text):
    assert texts(text.encode()) == texts(gzip.compress(text.encode())) == [text]


def test_hard_wrapped_prose_is_read_by_the_paragraph():
    wrapped = "\n\n".join(textwrap.fill(text, 72, break_on_hyphens=False) for text in TALE).encode()
    assert texts(wrapped) == TALE
    assert len(texts(wrapped, lines=True)) > 3 * len(TALE)


def test_chat_is_read_by_the_line_even_when_lines_are_alike():
    chat = [document.text for document in Library().read("lighthouse").documents]
    alike = [f"this is message number {n} and it is about as long as the rest" for n in range(50)]
    for lines in (chat, alike):
        assert texts("\n".join(lines).encode()) == lines


def test_json_lines():
    rows = [
        {"author": " Ann\nB ", "text": "hi", "time": "1970-01-01T01:00:00", "id": 7},
        {"author": 5, "text": 42, "time": "1970-01-01T01:00:00+01:00", "other": []},
        {"text": "no author", "time": "last Tuesday"},
        {"text": "in milliseconds", "time": 1_700_000_000_000},
        {"author": "Ann", "text": " "},
        {"author": "Ann", "text": None},
    ]
    reading = read("\n\n".join(map(json.dumps, rows)).encode("utf-16"), "chat.txt")
    assert reading.format == "jsonl"
    assert reading.documents == [
        Document("hi", "Ann B", 3600, "7", service="table"),
        Document("42", "5", 0, service="table"),
        Document("no author", stamp="last Tuesday", service="table"),
        Document("in milliseconds", time=1_700_000_000, service="table"),
    ]
    assert reading.skipped == {"no text": 2}


@given(st.lists(st.text(st.characters(codec="utf-8")), min_size=1), st.booleans())
def test_any_text_survives_json_lines(messages, escaped):
    messages = [f"a{message}z".replace("\xa0", " ") for message in messages]
    lines = [json.dumps({"text": message}, ensure_ascii=escaped) for message in messages]
    assert texts("\n".join(lines).encode()) == messages


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"", "is empty"),
        ("a.txt", "\ufeff \r\n\n".encode(), "is empty"),
        ("a.txt", bytes(range(256)) * 4, "is not text"),
        ("a.txt", b"%PDF-1.7\nplain enough", "is a PDF"),
        ("a.txt", b'{"text": "a"}\n\n{"text": "b', "line 3"),
        ("a.jsonl", b'{"said": "a"}', "columns are: said"),
        ("a.json", b'[\n {"text": "a"},\n]', "not valid JSON"),
        ("a.txt", "\u200b \u200b".encode(), "nothing to learn"),
        ("a.csv", b"who,what\nann,hi", "columns are: who, what"),
        ("a.csv", b"author,text\nann,hi\nbo,well, no", "line 3: it has 3 cells"),
        ("a.csv", b'author,text\nann,"hi\nbo,no', "line 3"),
        ("a.txt", b"\x89PNG\r\n\x1a\n" + bytes(99), "is an image"),
        ("a.txt", b"\r\n\\data\\\r\nngram 1=1\r\n\r\n\\1-grams:\r\n0\t<s>\r\n", "ARPA"),
        ("a.txt", b"{\\rtf1\\ansi hello}", "Rich Text"),
        ("a.txt", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "Word or Excel"),
        ("a.html", b'<html><div class="chatlog__message">hi</div>', "Export it as JSON"),
        (
            "a.json",
            b'{"about": "", "chats": {"list": [{"messages": []}]}}',
            "whole Telegram account",
        ),
        ("a.gz", gzip.compress(gzip.compress(b"a")), "another archive"),
        ("a.gz", gzip.compress(b"hello")[:-6], "damaged gzip"),
        ("a.gz", gzip.compress(b"a" * 2_000_000), "more than 1 MB"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(name, data, cause):
    with pytest.raises(UnreadableFileError, match=f"^{name} .*{cause}"):
        read(data, name, ReadOptions(max_bytes=1_000_000))


def test_files_and_subfolders_name_their_authors_and_repeats_are_read_once(tmp_path):
    (tmp_path / "bob").mkdir()
    files = {"ann.txt": "one", "bob/1.txt": "two", "bob/2.txt": "one", ".hidden": "three"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    readings = read_paths([tmp_path])
    found = [document for reading in readings for document in reading.documents]
    assert found == [Document("one", "ann"), Document("two", "bob")]
    assert readings[-1].skipped == {"repeated file": 1}


def test_one_author_however_the_name_was_typed():
    names = ["Zoé", "zoe\u0301", " ZOÉ ", "Ｚｏé", "\u200b"]
    lines = "\n".join(json.dumps({"author": name, "text": "hi"}) for name in names)
    assert read(lines.encode()).authors() == {"Zoé": 4}


def test_half_an_emoji_or_a_stray_byte_order_mark_costs_no_message():
    data = rb'{"text": "a \ud83d"}' + "\n\ufeff".encode() + rb'{"text": "\ud83d\ude00 \\ud83d"}'
    assert texts(data) == ["a", "😀 \\ud83d"]


def test_too_many_lines_are_refused_before_they_are_read():
    with pytest.raises(UnreadableFileError, match="5,000,000 lines"):
        read(gzip.compress(b"a\n" * 5_000_001))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_decides_its_encoding(encoding):
    assert texts(("plain enough\n" * 300_000 + FRENCH).encode(encoding))[-2:] == FRENCH.splitlines()
