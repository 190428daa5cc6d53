import gzip
import os
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from tests.corpus_engine.readers.helpers import zipped

CHAT = b"author,text\n" + b"Ann,the cat sat on it\nBob,a dog ran off\n" * 30
TABLE = b"state,soda,pop\nOhio,.2,.8\nUtah,.6,.4"


@pytest.fixture(autouse=True)
def chat(away_from_real_settings):
    Path("chat").write_bytes(CHAT)


@pytest.mark.parametrize(
    ("line", "data"),
    [
        ("babble {} --seed 1", CHAT),
        ("export {} -o -", gzip.compress(CHAT)),
        ("inspect {}", zipped({"a.txt": "one", "b.txt": "two"})),
        ("lab entropy {} chat", CHAT),
        ("perplexity chat --test {}", CHAT),
        ("soda --table {} --said pop", TABLE),
        ("whowrote {} --text cat", CHAT),
        ("whowrote chat --unknown {}", zipped({"a.txt": "the cat", "b.txt": "a dog"})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_standard_input_and_pipes_are_read_as_a_file_is(smarg, line, data):
    Path("stdin").write_bytes(data)
    expected = smarg(*line.format("stdin").split())
    Path("stdin").unlink()
    assert expected[0] == 0
    assert smarg(*line.format("-").split(), typed=data) == expected
    if Path("/dev/fd").exists():
        source, sink = os.pipe()
        os.write(sink, data), os.close(sink)
        Path("stdin").symlink_to(f"/dev/fd/{source}")
        assert smarg(*line.format("stdin").split()) == expected
        os.close(source)


@pytest.mark.parametrize(
    "line",
    [
        "babble - -",
        "import - - --channel 1",
        "lab entropy - -",
        "perplexity - --test -",
        "whowrote - --unknown -",
    ],
)
def test_standard_input_cannot_be_used_twice(smarg, line):
    assert "only once" in smarg(*line.split(), typed=CHAT)[2]


def test_a_file_called_dash_can_still_be_named(result):
    Path("-").write_bytes(CHAT)
    assert result("inspect", "./-")["documents"] == 60


def test_a_table_is_known_without_its_name(smarg):
    out = smarg("inspect", "-", "--texts", typed="text,label\nthe cat,1\na dog,0")[1]
    assert out.endswith("\n\nthe cat\na dog\n")
    fenced = "```json\n" + '{"text": "the cat"}\n' * 3
    assert "at line 1" in smarg("inspect", "-", typed=fenced)[2]
    assert smarg("inspect", "-", "--lines", typed=fenced)[0] == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_gets_one_line(smarg):
    with Path("/dev/full").open("w") as full, redirect_stdout(full):
        status, _, err = smarg("perplexity", "chat", "--test", "chat", "--each")
    assert (status, err) == (1, "smarg: Cannot write the output: No space left on device.\n")
