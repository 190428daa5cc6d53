import numpy as np
import pytest

from corpus_engine import Document, Model
from corpus_engine.ngrams.snapshot import SnapshotError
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
