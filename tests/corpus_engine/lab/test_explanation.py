import pytest

from corpus_engine import lab
from corpus_engine.library.shelves import Library
from tests.corpus_engine.helpers import SMOOTHED, trained

CHAT = [document.text for document in Library().read("lighthouse").documents]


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


def test_a_whole_sentence_is_left_out_unless_it_is_all_there_is():
    assert lab.explain(trained(["One. Two three.", "x"]), "Two three.").left_out
    assert not lab.explain(trained(["One. Two three.", "x"]), "three.").learned
    only = lab.explain(trained("One. Two."), "One. Two.")
    assert (only.learned, only.left_out, only.stranger_than) == (True, False, None)


def test_the_order_of_the_project_reports_toy_perplexities():
    model = trained("we are all working on a project together on our computers", order=1)
    related, unrelated = "we are working on our computers", "rage against the dying of the light"
    assert model.perplexity(related).perplexity < model.perplexity(unrelated).perplexity


def test_the_colours_price_an_unknown_word_by_its_spelling_but_the_perplexity_does_not():
    model = trained(CHAT)
    wordlike, gibberish = (lab.explain(model, f"The {word}") for word in ("shing", "qzxqj"))
    assert wordlike.perplexity == gibberish.perplexity
    known, unknown, _ = gibberish.surprises
    assert known.spelled_bits == known.bits
    assert unknown.spelled_bits > wordlike.surprises[1].spelled_bits + 10
