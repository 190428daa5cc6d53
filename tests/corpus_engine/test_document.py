from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from corpus_engine import Document, document
from corpus_engine.document import batches, size_of


@given(st.lists(st.text("a", max_size=9).map(Document)), st.integers(1, 30))
def test_batches_hold_everything_and_end_as_soon_as_they_are_full(documents, size):
    with patch.object(document, "_SLICE", 3):
        runs = list(batches(documents, size))
        assert [item for run in runs for item in run] == documents
        assert all(run and size_of(run[:-1]) < size for run in runs)
        assert all(size_of(run) >= size for run in runs[:-1])
