import sys
from random import Random

from bot.services.models.sample import Sample
from bot.storage.tables.documents import Page
from corpus_engine import Document


def sample_of(documents, size):
    sample = Sample(size)
    for start in range(0, len(documents), 7):
        some = documents[start : start + 7]
        sample.add(Page([int(document.text) for document in some], some))
    return sample


def sampled(documents, size):
    return list(sample_of(documents, size).chosen()[0])


def test_dated_documents_keep_the_newest_whatever_their_order():
    documents = [Document(str(n), "ann", n) for n in reversed(range(100))]
    assert sampled([*documents, Document("0", None, 999)], 3) == [97, 98, 99]


def test_undated_documents_are_thinned_evenly():
    assert sampled([Document(str(n), "ann") for n in range(100)], 10) == list(range(0, 100, 16))


def test_a_sample_that_survives_a_removal_equals_a_fresh_one():
    random, survived = Random(0), []
    for _ in range(300):
        dated = random.choice([0, 0.5, 1])
        times = [random.randrange(50) if random.random() < dated else None for _ in range(40)]
        documents = [Document(str(n), "ann", time) for n, time in enumerate(times)]
        size, gone = (
            random.choice([20, 30, 50]),
            set(random.sample(range(40), random.randint(1, 4))),
        )
        sample = sample_of(documents, size)
        survived.append(sample.remove(gone))
        rest = [document for document in documents if int(document.text) not in gone]
        assert not survived[-1] or list(sample.chosen()[0]) == sampled(rest, size)
    assert 100 < sum(survived) < 300


def test_long_dated_documents_are_not_held_past_the_limit_on_characters():
    sample = Sample(documents=1000, characters=1000)
    texts = [f"{n:050}" for n in range(200)]
    unheld = sys.getrefcount(texts[100])
    sample.add(Page(list(range(200)), [Document(texts[n], "ann", n) for n in range(200)]))
    held = sys.getrefcount(texts[100])
    assert held == unheld
    assert list(sample.chosen()[0]) == list(range(180, 200))
    assert sample.remove({199})
    assert list(sample.chosen()[0]) == list(range(179, 199))
    assert not sample.remove({198, 197})


def test_the_order_of_the_pages_changes_nothing():
    random = Random(0)
    documents = [Document(str(n), "ann", random.choice([None, n // 3])) for n in range(200)]
    backwards = sample_of(documents[::-1], 10)
    assert backwards.chosen() == sample_of(documents, 10).chosen()
    assert 55 < backwards.earliest() <= min(d.time or 99 for d in backwards.chosen()[0].values())
