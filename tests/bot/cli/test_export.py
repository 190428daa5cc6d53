import csv
import io
from collections import Counter

from tests.corpus_engine.helpers import zipf


def test_the_counts_are_those_of_the_padded_sentences_commonest_first(smarg):
    lines = zipf(50, words=20)
    out = smarg("export", "-", "--counts", "--tokens", "whitespace", typed="\n".join(lines))[1]
    padded = [["<s>", *line.split(), "</s>"] for line in lines]
    counts = Counter(
        (n, " ".join(words[at : at + n]))
        for words in padded
        for n in (1, 2, 3)
        for at in range(len(words) - n + 1)
    )
    ranked = sorted(counts, key=lambda key: (key[0], -counts[key], key[1]))
    expected = [[str(n), ngram, str(counts[n, ngram])] for n, ngram in ranked]
    assert list(csv.reader(io.StringIO(out))) == [["order", "ngram", "count"], *expected]


def test_a_counted_word_stays_text(smarg):
    text = "=A1 <s> a\x1bb " + "and so on " * 20
    out = smarg("export", "-", "--counts", "--tokens", "whitespace", typed=text)[1]
    assert {"1,'=A1,1", "1,\\<s>,1", "1,a<U+001B>b,1"} < set(out.splitlines())


def test_counts_take_no_smoothing(smarg):
    assert "not smoothed" in smarg("export", "-", "--counts", "--sigma", "1", typed="a")[2]
