import csv

import pytest

from corpus_engine import EngineError, infer_dialect
from corpus_engine.soda.tables import built_in


def near(**probabilities):
    return pytest.approx(probabilities, abs=5e-5)


def test_no_evidence():
    assert infer_dialect().words == near(soda=0.4, pop=0.305, coke=0.295)


def test_didnt_say_soda():
    assert infer_dialect(didnt_say="soda").words == near(pop=0.5083, coke=0.4917, soda=0)


def test_said_pop():
    states = infer_dialect(said=" Pop").states
    assert states == near(Illinois=0.5902, California=0.3689, Texas=0.0410)
    assert next(iter(states)) == "Illinois"


def test_evidence_combines():
    assert infer_dialect(didnt_say="soda, coke").states == infer_dialect(said="pop").states
    texan = infer_dialect(didnt_say=["coke"], state="texas")
    assert texan.words == near(soda=2 / 3, pop=1 / 3, coke=0)
    assert texan.states == near(Texas=1, California=0, Illinois=0)


def test_the_working_shows_bayes_rule():
    assert infer_dialect(said="pop").working[:2] == [
        "P(E) = 0.45×0.25 + 0.3×0.6 + 0.25×0.05 = 0.305",
        "P(Illinois | E) = 0.3×0.6 / 0.305 = 0.5902",
    ]


@pytest.mark.parametrize(
    ("evidence", "cause"),
    [
        ({"said": "pop", "didnt_say": "pop"}, "probability 0"),
        ({"didnt_say": "soda,pop,coke"}, "probability 0"),
        ({"said": "fizz"}, "soda, pop, coke"),
        ({"state": "Ohio"}, "California, Illinois, Texas"),
    ],
)
def test_bad_evidence_is_explained(evidence, cause):
    with pytest.raises(EngineError, match=cause):
        infer_dialect(**evidence)


@pytest.mark.parametrize("evidence", [{"said": "One syllable"}, {"didnt_say": "2-syllables"}])
def test_syllables_are_evidence(evidence):
    assert infer_dialect(**evidence).words == near(pop=0.5083, coke=0.4917, soda=0)


def test_the_us_table_gives_the_surveys_own_shares(corpora):
    with (corpora / "popvssoda_by_state.csv").open() as file:
        pop = {row["state"]: int(row["pop"]) for row in csv.DictReader(file)}
    expected = {state: answers / sum(pop.values()) for state, answers in pop.items()}
    assert infer_dialect("pop", table=built_in("us")).states == pytest.approx(expected, abs=1e-5)


def test_a_large_table_keeps_its_working_short_and_its_credit():
    result = infer_dialect("coke", table=built_in("US"))
    assert result.answer.startswith("Likeliest state: Texas")
    assert len(result.states) == 51
    assert len(result.working) == 6
    assert "48 more" in result.working[0]
    assert "McConchie" in result.table.credit
