import zlib
from itertools import product

import numpy as np
import pytest

from corpus_engine import Document, EngineError, Model
from corpus_engine.ngrams.snapshot import VERSION, SnapshotError
from tests.corpus_engine.helpers import trained, zipf


def test_a_snapshot_holds_nothing_that_was_forgotten():
    model = trained(zipf(20))
    ids = model.learn(Document("xylophone", "Zebedee"), "diary")
    secrets = (b"xylophone", b"Zebedee", b"diary")
    assert all(secret in model.to_bytes() for secret in secrets)
    model.forget(ids)
    assert not any(secret in model.to_bytes() for secret in secrets)


def test_a_damaged_snapshot_is_refused():
    data = trained("a b c").to_bytes()
    for damaged in (b"", data[:-1], data[:40] + bytes([data[40] ^ 1]) + data[41:]):
        with pytest.raises(SnapshotError):
            Model.from_bytes(damaged)


def test_a_snapshot_keeps_large_and_falling_ids_across_its_blocks():
    model, ids = Model(), [2**62, 5, *range(10, 70_010), 0]
    model.add(model.tokenize([f"n{number}" for number in ids]), "x", np.array(ids))
    restored = Model.from_bytes(model.to_bytes())
    assert restored.forget([2**62, 0, 70_009, 6]) == model.forget([2**62, 0, 70_009]) == 3
    assert restored.to_bytes() == model.to_bytes()


def test_a_forged_snapshot_is_refused_or_is_a_sound_model():
    data, refused = trained([Document("a b. C", "Ann"), "", "b"]).to_bytes(), 0
    for at, byte in product(range(4, len(data)), (0, 1, 2, 4, 0x7F, 0x80, 0xFF)):
        body = data[4:at] + bytes([byte]) + data[at + 1 :]
        try:
            model = Model.from_bytes(zlib.crc32(body, VERSION).to_bytes(4) + body)
        except EngineError:
            refused += 1
        else:
            summary = model.summary()
            assert model.token_count == summary.tokens + 2 * summary.sentences
            assert model.perplexity("a b").perplexity < 100
    assert refused
