from random import Random

import pytest

from corpus_engine import AuthorModel, Document
from corpus_engine.authors.long import calibration
from corpus_engine.authors.long.calibration import temperature_of

RANDOM = Random(0)
SUBJECTS = [["".join(RANDOM.choices("abcdefghij", k=5)) for _ in range(60)] for _ in range(6)]


def essays(name, subject, ending=".", count=6):
    random = Random(f"{name} {subject}")
    words = [*SUBJECTS[subject], *["the", "of", "and", f"it{ending}"] * 15]
    return [Document(" ".join(random.choices(words, k=400)), name) for _ in range(count)]


# Each shares one subject with the author before, and one with the author after.
COLLEAGUES = [d for n in range(6) for at in (n, n - 1) for d in essays(f"author {n}", at)]


def test_authors_who_differ_only_in_their_subjects_get_a_high_temperature():
    assert temperature_of(COLLEAGUES) > 1.5


def test_authors_who_are_easily_told_apart_keep_their_odds():
    distinct = [d for n, ending in enumerate(".!?;") for d in essays(ending, n, ending, 12)]
    assert temperature_of(distinct) == 1


def test_the_order_of_the_documents_changes_nothing():
    assert temperature_of(COLLEAGUES[::-1]) == temperature_of(COLLEAGUES)


@pytest.mark.parametrize("count", [0, 1])
def test_too_little_to_test_on(count):
    documents = [
        Document("hello", "ann"),
        *essays("bob", 0, count=count),
        *essays("cy", 1, count=1),
    ]
    assert temperature_of(documents) == 1


def test_it_divides_the_scores_and_the_clues_but_keeps_the_order(monkeypatch):
    def ranked(temperature):
        monkeypatch.setattr(calibration, "temperature_of", lambda _: temperature)
        return AuthorModel([*essays("ann", 0), *essays("bob", 1)]).rank(essays("cy", 0)[0].text)

    plain, halved = ranked(1), ranked(2)
    assert [(c.author, c.score / 2) for c in plain.ranking] == [
        (c.author, c.score) for c in halved.ranking
    ]
    assert halved.habits[0].bits == pytest.approx(plain.habits[0].bits / 2)
