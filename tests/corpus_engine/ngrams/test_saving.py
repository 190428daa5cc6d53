import gzip
import io
import stat
import struct
import zlib
from pathlib import Path
from random import Random

import numpy as np
import pytest

from corpus_engine import (
    Document,
    EngineError,
    Model,
    ReadOptions,
    Tokenization,
    UnreadableFileError,
    read,
    read_paths,
)
from corpus_engine.ngrams import snapshot
from corpus_engine.readers import saved_model
from tests.corpus_engine.helpers import trained, zipf
from tests.corpus_engine.readers.helpers import zipped

FILE = Path("model.smarg")
FORMAT_1 = Path(__file__).parent / "formats" / "1.smarg"
MESSAGE = Document("Is the oven on? No (not now).", "Mira", 1.7e9, "11", "22", None, "telegram")
TEXTS = [MESSAGE, "", "今日は。晴れ。", Document("don’t STOP... at 5!", "Tom"), *zipf(40)]
HEADER = len(saved_model.MAGIC) + 14


def answers(model):
    babbles = [model.babble(seed=seed, like=like).text for seed in (1, 2) for like in (None, "Tom")]
    return model.order, model.summary(), model.sources(), model.held_out_perplexity(), babbles


def saved(model):
    model.save(FILE)
    return FILE.read_bytes()


def checksummed(body):
    return saved_model.MAGIC + struct.pack(">HQI", 1, len(body), zlib.crc32(body)) + body


@pytest.mark.parametrize("is_later_release", [False, True])
@pytest.mark.parametrize(
    "tokens", ["chat", "whitespace", "chars", Tokenization("chat", False, True, 3)], ids=str
)
def test_a_loaded_model_is_the_one_that_was_saved(tokens, is_later_release, monkeypatch):
    model = Model(4, tokens)
    first, last = model.learn(TEXTS, "one"), model.learn(zipf(30, seed=1), "two")
    model.forget([first[5], last[-1]])
    model.save(FILE)
    monkeypatch.setattr(snapshot, "VERSION", snapshot.VERSION + is_later_release)
    loaded = Model.load(str(FILE))
    assert answers(loaded) == answers(model)
    assert loaded.forget(last) == 29
    assert loaded.learn("new") == model.learn("new")


def test_loading_tokenizes_nothing(monkeypatch):
    trained(TEXTS).save(FILE)
    monkeypatch.delattr(Model, "tokenize")
    assert Model.load(FILE).summary().documents == len(TEXTS)


def test_the_first_format_still_opens():
    model, readings = Model.load(FORMAT_1), read_paths([FORMAT_1])
    assert (model.order, model.tokenization) == (2, Tokenization(lowercase=True))
    assert model.sources() == {"chat.csv": 3, "notes.txt": 1}
    assert model.summary().authors == {"Mira": 1, "Mira (2)": 1, "Tom": 1, "notes": 1}
    assert readings[0].documents[0] == Document(
        "Is the oven\nstill on?", "Mira", 1716314520, "1", "7", None, "table"
    )
    assert [reading.is_chat for reading in readings] == [True, False]
    fresh = Model(2, model.tokenization)
    for reading in readings:
        fresh.learn(reading.documents, reading.name)
    assert model.babble(seed=1) == fresh.babble(seed=1)
    assert model.perplexity("Don’t ask. The oven") == fresh.perplexity("Don’t ask. The oven")


def test_forgotten_text_is_not_saved():
    model = trained(TEXTS)
    secret = Document("xylophone", "Zebedee", id="987654321", author_id="123456789")
    ids = model.learn(secret, "diary")
    secrets = (b"xylophone", b"Zebedee", b"diary", b"987654321", b"123456789")
    assert all(secret in saved(model) for secret in secrets)
    for each in (Model.load(FILE), model):
        each.forget(ids)
        assert not any(secret in saved(each) for secret in secrets)


def test_a_message_keeps_what_tombstones_and_redaction_go_by():
    model = trained([MESSAGE, Document("hi", "Tom", author_id=np.int64(5)), "nobody's"])
    model.forget(model.learn([MESSAGE] * 9))
    model.save(FILE)
    Model.load(FILE).save(FILE)
    reading = read(FILE.read_bytes())
    assert reading.is_chat
    tom = Document("hi", "Tom", author_id="5", service="table")
    assert reading.documents == [MESSAGE, tom, Document("nobody's")]


def test_learning_and_forgetting_messages_does_not_grow_a_model():
    model, sizes = trained(TEXTS), []
    for _ in range(20):
        model.forget(model.learn([MESSAGE] * 500))
        sizes.append(model.nbytes)
    assert sizes[-1] == sizes[1]


def test_a_failed_save_leaves_the_old_file_and_nothing_else():
    before = saved(trained("old"))
    FILE.chmod(0o600)
    with pytest.raises(EngineError, match="not valid Unicode"):
        trained([Document("new", "\udcff")]).save(FILE)
    assert (FILE.read_bytes(), list(Path().iterdir())) == (before, [FILE])
    assert saved(trained("new")) != before
    assert stat.S_IMODE(FILE.stat().st_mode) == 0o600
    with pytest.raises(EngineError, match=r"Cannot write nowhere.m"):
        Model().save("nowhere/m")


def test_any_cut_or_flipped_byte_is_refused():
    data, start = saved(trained([MESSAGE])), len(saved_model.MAGIC)
    for at in range(start, len(data)):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 0x41]) + data[at + 1 :]):
            with pytest.raises(UnreadableFileError, match=r"damaged|Upgrade"):
                read(damaged)
    with pytest.raises(UnreadableFileError, match="damaged"):
        read(data + b"\n")


@pytest.mark.parametrize("size", [2**45, 2**64 - 1])
def test_an_absurd_size_is_refused_in_a_file_or_a_pipe(size):
    class Pipe(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            return file.readinto(buffer)

    file = io.BytesIO(struct.pack(">HQI", 1, size, 0) + b"rest")
    for source in (io.BytesIO(file.getvalue()), io.BufferedReader(Pipe())):
        with pytest.raises(UnreadableFileError, match="damaged"):
            saved_model.SavedModel(source, "m")


def test_nonsense_under_a_good_checksum_never_crashes():
    body, random, outcomes = saved(trained([MESSAGE, "a b"]))[HEADER:], Random(0), set()
    for _ in range(500):
        changed = bytearray(body)
        changed[random.randrange(len(body))] = random.choice([0, 1, 0x7F, 0x90, 0xDD, 0xFF])
        FILE.write_bytes(checksummed(changed))
        try:
            Model.load(FILE).save("again")
            outcomes.add(bool(read_paths([FILE])))
        except EngineError:
            outcomes.add(False)
    assert outcomes == {True, False}


def test_what_is_not_this_releases_model_is_named():
    data = saved(trained("a b"))
    FILE.write_bytes(data[:7] + b"\x02" + data[8:])
    with pytest.raises(EngineError, match=r"format 2.*Upgrade Smarg"):
        Model.load(FILE)
    FILE.write_text("just text")
    for path, problem in [(FILE, "is not a saved model"), ("gone", "opened"), (5, "not as int")]:
        with pytest.raises(EngineError, match=problem):
            Model.load(path)


def test_an_upload_is_held_to_the_limits_but_a_file_on_disk_is_not():
    data, small = saved(trained(zipf(1500))), ReadOptions(max_bytes=100)
    assert len(read_paths([FILE], small)[0].documents) == 1500
    assert len(read(gzip.compress(data)).documents) == 1500
    for options in (small, ReadOptions(max_documents=1499)):
        with pytest.raises(UnreadableFileError, match="more than"):
            read(data, "m", options)


def test_a_model_beside_its_text_is_skipped():
    Path("a.txt").write_text("a b")
    data = saved(trained("a b"))
    for readings in (read_paths(["."]), [read(zipped({"a.txt": "a b", "m": data}))]):
        assert sum(len(reading.documents) for reading in readings) == 1
        assert "is a saved model" in readings[-1].notes[0]
