import pytest

from tests.corpus_engine.readers.helpers import said


@pytest.mark.parametrize(
    "corpus",
    [
        "\tIt/pps is/bez 1/2/cd off/rp ,/, ``/`` Ann/np-tl ''/'' said/vbd ./.\n\nNo/rb ./.",
        "====\n\n[ It/PRP ]\nis/VBZ 1\\/2/CD off/RP ,/, ``/``\n[ Ann/NNP ]\n"
        "''/'' said/VBD ./.\n\nNo/RB ./.",
    ],
)
def test_words_lose_their_tags(corpus):
    assert said(corpus) == [(None, 'It is 1/2 off, "Ann" said.'), (None, "No.")]


def test_paths_are_not_tagged_words():
    assert said("src/main\ndocs/api and/or") == [(None, "src/main"), (None, "docs/api and/or")]
