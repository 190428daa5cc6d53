import pytest

from bot.services.quiz_messages import has_name
from bot.services.quiz_questions import _can_be_placed
from corpus_engine.authors.results import Candidate


@pytest.mark.parametrize(
    ("odds", "author", "is_fair"),
    [
        ((0.7, 0.2, 0.05, 0.05), "a", True),
        ((0.7, 0.2, 0.05, 0.05), "b", True),
        ((0.7, 0.2, 0.05, 0.05), "c", False),
        ((0.3, 0.3, 0.2, 0.2), "a", False),
        ((0.55, 0.45), "a", False),
    ],
)
def test_a_message_can_be_placed_if_its_style_points_near_its_author(odds, author, is_fair):
    ranking = [Candidate(name, share, 0) for name, share in zip("abcd", odds, strict=False)]
    assert _can_be_placed(author, ranking) == is_fair


@pytest.mark.parametrize(
    ("name", "text", "is_named"),
    [
        ("Pip", "that is PIP's cake", True),
        ("Pip", "mind the pipes", False),
        ("xX_DexTheGreat99", "dex was here", True),
        ("Jo", "ask jo about it", True),
        ("小明", "我是小明啊", True),
        ("...", "well... no", False),
    ],
)
def test_a_name_is_found_whole_or_by_one_of_its_words(name, text, is_named):
    assert has_name(text, name, None) == is_named
