from bot.services.authorship import Sample
from corpus_engine import Document


def sampled(documents, size):
    sample = Sample(size)
    for start in range(0, len(documents), 7):
        sample.add(documents[start : start + 7])
    return [int(document.text) for document in sample.documents()]


def test_dated_documents_keep_the_newest_whatever_their_order():
    documents = [Document(str(n), "ann", n) for n in reversed(range(100))]
    assert sampled([*documents, Document("0", None, 999)], 3) == [97, 98, 99]


def test_undated_documents_are_thinned_evenly():
    assert sampled([Document(str(n), "ann") for n in range(100)], 10) == list(range(0, 100, 16))
