import gzip
import io
import json
import tracemalloc
import zipfile
from dataclasses import replace

import pytest

from bot.errors import UserError
from bot.services.ingest import files
from bot.services.ingest.files import Upload
from bot.services.models.queries import ModelSpec, Query
from tests.bot.helpers import HERE, summary, teach


def zipped(*contents):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for number, content in enumerate(contents):
            archive.writestr(f"{number}.txt", content)
    return data.getvalue()


def each(template, total):
    return "".join(template % number for number in range(total)).encode()


async def ask_about(services, data):
    async def download():
        return data

    subject = Query(HERE, file=Upload("upload", len(data), download))
    return (await services.queries.ask(subject, ModelSpec(), summary)).value


@pytest.fixture
def low_limits(monkeypatch):
    limits = {"max_bytes": 10_000, "max_documents": 10, "max_fields": 100, "max_files": 3}
    monkeypatch.setattr(files, "QUESTION_LIMITS", replace(files.QUESTION_LIMITS, **limits))


async def test_a_small_gzip_of_millions_of_lines_is_refused_in_little_memory(services):
    data = gzip.compress(b"a\n" * 4_000_000)
    tracemalloc.start()
    try:
        with pytest.raises(UserError, match=r"too much to ask a question about.* 1,500,000 lines"):
            await ask_about(services, data)
        assert tracemalloc.get_traced_memory()[1] < 60_000_000
    finally:
        tracemalloc.stop()


FORMATS = {
    "lines": lambda n: each("line %d\n", n),
    "csv": lambda n: b"author,text\n" + each("Ann,row %d\n", n),
    "tsv": lambda n: b"author\ttext\n" + each("Ann\trow %d\n", n),
    "jsonl": lambda n: each('{"text": "row %d"}\n', n),
    "json": lambda n: json.dumps({"a": [{"text": f"row {k}"} for k in range(n)]}).encode(),
    "html": lambda n: b"<html>" + each("<p>block %d", n),
    "whatsapp": lambda n: each("1/2/24, 10:00 - Ann: message %d\n", n),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zipped])
@pytest.mark.parametrize("kind", FORMATS)
async def test_the_limit_on_documents_holds_in_every_format(services, low_limits, kind, pack):
    assert (await ask_about(services, pack(FORMATS[kind](10)))).documents == 10
    with pytest.raises(UserError, match="more than 10 documents"):
        await ask_about(services, pack(FORMATS[kind](11)))


@pytest.mark.parametrize(
    ("data", "refusal"),
    [
        (zipped(each("one %d\n", 6), each("two %d\n", 6)), "10 documents"),
        (zipped("a", "b", "c", "d"), "3 files"),
        (json.dumps([{"text": "hello", "other": [[]] * 60}]).encode(), "100 cells, values or tags"),
        (b"<html>" + b"<b>a" * 100, "100 cells, values or tags"),
        (b"word " * 2001, "0.01 MB"),
        (gzip.compress(b"word " * 2001), "0.01 MB"),
        (zipped(b"one " * 1300, b"two " * 1300), "0.01 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_file_that_is_too_much_for_a_question_can_be_trained_on(
    services, low_limits, data, refusal
):
    with pytest.raises(UserError, match=f"too much to ask a question about.* more than {refusal}"):
        await ask_about(services, data)
    assert (await teach(services, data)).model.documents
