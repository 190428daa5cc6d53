import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.views.text import clip, length, listing, plain


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("*a* _b_ ~~c~~ `d` ||e|| \\", r"\*a\* \_b\_ \~\~c\~\~ \`d\` \|\|e\|\| \\"),
        ("# a\n> b\n - c\n-# d\n1. e", "\\# a\n\\> b\n \\- c\n\\-# d\n1\\. e"),
        ("[click](https://a.org/x_y)", r"\[click](<https://a.org/x_y>)"),
        ("see https://a.org/a_(b).", "see <https://a.org/a_(b)>."),
        ("**https://a.org/a*b|c**", r"\*\*<https://a.org/a*b|c>\*\*"),
        ("<:big_cat:1> <@2> a-b #1 > 2. 3", "<:big_cat:1> <@2> a-b #1 > 2. 3"),
    ],
)
def test_markdown_becomes_text(text, escaped):
    assert plain(text) == escaped


@given(st.text("a😀* ", max_size=60), st.integers(2, 40))
def test_clip_keeps_a_prefix_within_the_limit(text, limit):
    clipped = clip(plain(text), limit)
    assert length(clipped) <= limit
    assert plain(text).startswith(clipped.removesuffix("…"))
    assert not clipped.endswith("\\…")


def test_a_listing_counts_what_it_leaves_out():
    assert listing(["aaaaaaaa", "bbbbbbbb", "cccccccc"], 5, ", ", 30) == (
        "aaaaaaaa, bbbbbbbb, and 3 more"
    )
