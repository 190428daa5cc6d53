import re

import pytest

from corpus_engine import EngineError, Estimator
from tests.corpus_engine.helpers import trained, zipf

UNSAFE = re.compile(r"@everyone|@here|<@[!&]?\d+>|://|discord\.gg")
RISKY = [
    "<@12> look at https://example.com/a before you go",
    "@everyone join discord.gg/abc before you sleep",
    "every one of you look at <@&34> or @here now",
    "@ everyone and @every day, http:/ /x and discord. gg",
    "you go to sleep before the cat does",
]
WAYS = [
    {},
    {"words": 40},
    {"chaos": 1},
    {"about": "look"},
    {"style": "textbook"},
    {"style": "textbook", "words": 40},
    {"estimator": Estimator("laplace"), "words": 10},
]


@pytest.mark.parametrize("options", WAYS, ids=str)
@pytest.mark.parametrize("tokens", ["chat", "whitespace", "chars"])
def test_no_ping_link_or_blocked_phrase_comes_out(tokens, options):
    model, blocked = trained(RISKY, tokens=tokens), re.compile(r"\bcat\b|you\s+go").search
    for seed in range(12):
        prompt = ("", "@", "you")[seed % 3]
        text = model.babble(prompt, seed=seed, safe=True, forbidden=blocked, **options).text
        assert text.removeprefix(prompt).strip()
        assert not UNSAFE.search(text)
        assert not blocked(text)
        if "words" in options and not prompt:
            assert len(text.split()) == options["words"]


def test_only_the_textbook_style_keeps_links_unasked():
    model = trained("see https://example.com now")
    assert model.babble(style="textbook").text == "see https://example.com now"
    assert model.babble().text == "see now"


def test_a_filter_that_stops_nothing_leaves_a_textbook_draw_alone():
    model = trained(zipf(50))
    for words in (None, 30):
        options = {"style": "textbook", "words": words, "seed": 1}
        assert model.babble(**options, safe=True) == model.babble(**options)


def test_a_blocked_word_in_every_message_is_stepped_round():
    model = trained(["darn the cat is out", "the darn dog is in", "it is a darn bird"])
    for seed in range(10):
        assert "darn" not in model.babble(seed=seed, forbidden=lambda text: "darn" in text).text


def test_invented_words_are_filtered():
    model = trained(RISKY, order=1)
    text = model.babble(style="invented", seed=0, forbidden=lambda text: "e" in text).text
    assert len(text.split()) == 8
    assert "e" not in text


@pytest.mark.parametrize("style", ["natural", "textbook"])
def test_it_is_an_error_if_nothing_can_be_said(style):
    with pytest.raises(EngineError, match="blocked word"):
        trained("darn").babble(style=style, forbidden=lambda text: "darn" in text)


@pytest.mark.parametrize(
    ("options", "remark"),
    [
        ({"prompt": "the darn"}, "blocked word"),
        ({"prompt": "@everyone the"}, "Pings and links"),
        ({"about": "darn"}, "cannot use"),
        ({"about": "<@12>"}, "cannot use"),
    ],
)
def test_what_a_member_types_is_filtered_too(options, remark):
    model = trained([*RISKY, "the darn cat"])
    result = model.babble(**options, seed=0, forbidden=lambda text: "darn" in text)
    assert "darn" not in result.text
    assert not UNSAFE.search(result.text)
    assert remark in result.remarks[0]
