import pytest

from tests.corpus_engine.helpers import trained


@pytest.mark.parametrize(
    ("learned", "said"),
    [
        ("nice one :cake:", "nice one :cake:"),
        (">:( not again -_-", ">:( not again -_-"),
        ("> quoted from above, -", "quoted from above"),
        ("<@1>: have a look at this:", "have a look at this"),
        ("it is at (https://example.com), I think", "it is at, I think"),
        ('no time to lose,"I said', "no time to lose, I said"),
        ("very **loud**", "very loud"),
        ("他说：「你好，", "他说：你好"),
    ],
)
def test_a_sentence_is_tidied(learned, said):
    assert trained(learned).babble(seed=0).text == said


def test_words_stays_exact_when_some_are_taken_out():
    model = trained(["see https://example.com/好 ( now", "a ) b <@1> c"], tokens="whitespace")
    assert {len(model.babble(words=7, seed=seed).text.split()) for seed in range(20)} == {7}


@pytest.mark.parametrize("prompt", [",", "--", "> -"])
def test_a_prompt_of_punctuation_is_left_alone(prompt):
    assert trained("one cat").babble(prompt, seed=0).text.startswith(prompt)
