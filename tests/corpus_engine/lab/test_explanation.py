import pytest

from corpus_engine import lab
from corpus_engine.library import read_library
from tests.corpus_engine.helpers import SMOOTHED, trained

CHAT = [document.text for document in read_library("lighthouse").documents]


def test_the_tokens_add_up_and_the_culprits_are_named():
    model, text = trained(CHAT), "The seagull is a xylophone. I have ladle."
    result = lab.explain(model, text)
    assert result.perplexity == model.perplexity(text).perplexity
    assert sum(item.bits for item in result.surprises) / 12 == pytest.approx(result.cross_entropy)
    assert result.unknown_words == ["xylophone"]
    assert next(iter(result.most_surprising)) == "ladle"


@pytest.mark.parametrize("estimator", SMOOTHED, ids=str)
def test_a_learned_message_is_scored_as_if_it_had_not_been(estimator):
    model = trained(CHAT)
    before = model.perplexity(CHAT[0], estimator=estimator)
    result = lab.explain(model, CHAT[0], estimator=estimator)
    assert result.left_out
    fresh = trained(CHAT[1:]).perplexity(CHAT[0], estimator=estimator)
    assert result.perplexity == pytest.approx(fresh.perplexity)
    assert model.perplexity(CHAT[0], estimator=estimator) == before


def test_part_of_a_message_is_not_that_message_and_the_only_one_stays_in():
    assert not lab.explain(trained(["One. Two.", "x"]), "Two.").learned
    only = lab.explain(trained("One. Two."), "One. Two.")
    assert (only.learned, only.left_out, only.stranger_than) == (True, False, None)


def test_the_verdict_is_calibrated_on_unseen_messages():
    model = trained([text for place, text in enumerate(CHAT) if place % 8])
    ranks = [lab.explain(model, text).stranger_than for text in CHAT[::8]]
    assert 0.4 < sum(ranks) / len(ranks) < 0.6
    assert lab.explain(model, "quantum blockchain synergy").stranger_than > 0.95
    assert lab.explain(model, "The seagull is in the lamp room.").stranger_than < 0.05


def test_the_order_of_the_project_reports_toy_perplexities():
    model = trained("we are all working on a project together on our computers", order=1)
    related, unrelated = "we are working on our computers", "rage against the dying of the light"
    assert model.perplexity(related).perplexity < model.perplexity(unrelated).perplexity
