from unittest.mock import patch

import pytest

from corpus_engine import lab
from corpus_engine.ngrams.counts import trie
from tests.corpus_engine.helpers import trained, zipf


@pytest.mark.parametrize("order", [1, 2, 4])
def test_reading_in_slices_changes_nothing(order):
    model = trained(zipf(100))

    def results():
        babble = model.babble(style="textbook", words=40, order=order, seed=1)
        return lab.entropy(model, order=order), babble

    whole = results()
    with patch.object(trie, "_SLICE", 7):
        assert results() == whole
