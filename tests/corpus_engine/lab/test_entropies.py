import math
import string

import pytest

from corpus_engine import lab
from tests.corpus_engine.helpers import trained, udhr


@pytest.mark.parametrize(
    ("language", "known"),
    [
        ("eng", [10.4279, 0.4786, 10.4050, 0.5347, 10.4027, 0.5578]),
        ("fin", [10.3229, 0.1889, 10.2916, 0.2919, 10.2859, 0.3147]),
    ],
)
def test_known_answers(corpora, language, known):
    rows = [row for row in lab.entropy(udhr(corpora, language), stems=[5, 4]) if row.order == 3]
    found = [bits for row in rows for bits in (row.joint, row.conditional)]
    assert found == pytest.approx(known, abs=5e-5)


def test_each_letter_four_times_has_the_greatest_entropy():
    [row] = lab.entropy(trained(string.ascii_lowercase * 4, 1, "chars"))
    assert row.joint == row.conditional == pytest.approx(math.log2(26))


def test_the_arithmetic_runs_across_documents_and_stems_merge_words():
    rows = lab.entropy(trained(["ax by", "ax bz ax"], order=2), stems=[1])
    by_key = {(row.stem, row.order): (row.joint, row.conditional) for row in rows}
    assert by_key[None, 2] == pytest.approx((2, 0.5))
    assert by_key[1, 2] == pytest.approx((1, 0))
