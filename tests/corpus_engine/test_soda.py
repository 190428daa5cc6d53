import pytest

from corpus_engine import EngineError, infer_dialect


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
        "P(California | E) = 0.45×0.25 / 0.305 = 0.3689",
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
