import gzip
import json
import os
import textwrap
import tracemalloc
from operator import attrgetter
from pathlib import Path

import pytest

from corpus_engine import ReadOptions, UnreadableFileError, read
from corpus_engine.readers import collector, streaming
from tests.corpus_engine.readers.helpers import zipped

SAID = [f"the ladle number {n} is in the kettle with {n % 7} crabs" for n in range(12_000)]
LINES = "\n".join(SAID) + "\n"
PROSE = "\n\n".join(textwrap.fill(" ".join(SAID[at : at + 9]) + ".") for at in range(0, 12_000, 9))
START, END = (f"*** {mark} OF THE PROJECT GUTENBERG EBOOK X ***" for mark in ("START", "END"))
JSONL = "".join(
    json.dumps({"id": n, "author": "Ann" if n % 2 else "ANN", "text": text, "bot": not n % 9})
    + "\n"
    for n, text in enumerate(SAID)
)
CSV = "author,text\n" + "".join(f'a{n % 3},"{text},\n""é"""\n' for n, text in enumerate(SAID))
STREAMED = {
    "lines": LINES.encode(),
    "old Mac lines": LINES.replace("\n", "\r").encode(),
    "UTF-8 that starts as ASCII": f"{LINES}{'где же мой половник ' * 50}".encode(),
    "a code page that starts as ASCII": f"{LINES}{'где же мой половник ' * 50}".encode("cp1251"),
    "UTF-16": LINES.encode("utf-16"),
    "UTF-16 with no mark": LINES.encode("utf-16-le"),
    "prose": PROSE.encode(),
    "prose with a closing line": f"{PROSE}\n\n{END}\nDonate.".encode(),
    "double-spaced prose": PROSE.replace("\n", "\n\n").encode(),
    "a book": f"Title\n{START}\nProduced by Ann\n\n{PROSE}\n{END}\n{LINES}".encode(),
    "JSON Lines": JSONL.encode("utf-8-sig"),
    "gzip": gzip.compress(JSONL.encode()),
    "CSV": CSV.encode(),
}
HELD = {
    "a list": json.dumps([{"text": text} for text in SAID]).encode(),
    "TSV": "".join(f"a\t{text}\n" for text in SAID).replace("a\t", "author\ttext\na\t", 1).encode(),
    "a chat": "".join(f"21/05/2024, 18:02 - Mira: {text}\n" for text in SAID).encode(),
    "a zip": zipped({"a.txt": LINES}),
    "a package": b"ID,Timestamp,Contents,Attachments\n"
    + "".join(f"{n},{2 * 10**9 - n},{text},\n" for n, text in enumerate(SAID)).encode(),
}


@pytest.fixture(autouse=True)
def small_steps(monkeypatch, away_from_real_settings):
    monkeypatch.setattr(streaming, "LOOKAHEAD", 10_000)
    monkeypatch.setattr(streaming, "_LEAST_KEPT", 550_000)
    monkeypatch.setattr(collector, "_STREAMED_DOCUMENTS", 400)


def streamed(data, **options):
    Path("file").write_bytes(data)
    parts = []
    streaming.stream(Path("file"), ReadOptions(**options), parts.append)
    return parts


@pytest.mark.parametrize("kind", STREAMED)
def test_a_stream_has_the_same_documents_and_no_limit(kind):
    parts = streamed(STREAMED[kind], max_bytes=1000)
    assert len(parts) > 2
    fields = attrgetter("text", "author", "id")
    whole = read(STREAMED[kind]).documents
    assert [fields(item) for part in parts for item in part] == list(map(fields, whole))


@pytest.mark.parametrize("kind", HELD)
def test_any_other_format_is_read_whole_and_keeps_its_limit(kind):
    assert streamed(HELD[kind]) == [read(HELD[kind]).documents]
    with pytest.raises(UnreadableFileError, match=r"more than 0\.001 MB\. Only .* can be streamed"):
        streamed(HELD[kind], max_bytes=1000)


def test_memory_does_not_grow_with_the_file_or_its_authors(monkeypatch):
    monkeypatch.setattr(collector, "_STREAMED_NAMES", 400)

    def peak(rows):
        lines = (f"person {n},1/2/24 9:05 {n},{SAID[0]}\n" for n in range(rows))
        Path("file").write_text("author,time,text\n" + "".join(lines))
        tracemalloc.start()
        streaming.stream(Path("file"), ReadOptions(), len)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(45_000) < 1.2 * peak(15_000)


@pytest.mark.skipif(not Path("/dev/fd").exists(), reason="needs /dev/fd")
def test_a_pipe_is_read():
    source, sink = os.pipe()
    os.write(sink, LINES[:30_000].encode()), os.close(sink)
    parts = []
    streaming.stream(Path(f"/dev/fd/{source}"), ReadOptions(), parts.extend)
    os.close(source)
    assert [item.text for item in parts] == LINES[:30_000].strip().split("\n")


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (f"{JSONL}{{oops\n".encode(), "line 12,001"),
        (gzip.compress(LINES.encode())[:-20], "damaged gzip"),
        (LINES.encode() + b"x" * 900_000, "has a line of over"),
        (b"\n" * 20_000, "is empty"),
        (b"%PDF-1.4\n" + bytes(20_000), "is a PDF"),
    ],
    ids=["JSON", "gzip", "line", "blank", "PDF"],
)
def test_a_fault_anywhere_is_named(data, problem, monkeypatch):
    monkeypatch.setattr(streaming, "_LONGEST_LINE", 300_000)
    with pytest.raises(UnreadableFileError, match=problem):
        streamed(data)
