import pytest

from corpus_engine.text.unsafe import unsafe_spans, without_unsafe


@pytest.mark.parametrize(
    "unsafe",
    [
        *("@everyone", "@here", "<@1>", "<@!1>", "<@&1>", "@every<@1>one"),
        *("https://a.example/b?c=(d)", "HTTP://x", "steam://run/1", "www.example", "a.com"),
        *("discord.gg/abc", "DISCORD.com/invite/abc", "bit.ly/x", "ann@example.org", "a.cz/b"),
    ],
)
def test_pings_links_and_invites_go(unsafe):
    assert without_unsafe(f"see {unsafe} now") == "see now"


@pytest.mark.parametrize(
    "text", ["@ann", "<#1> <:cat:1> <a:cat:1>", "node.js main.py", "3.14/2 e.g. U.S.", "ok.come"]
)
def test_their_lookalikes_stay(text):
    assert unsafe_spans(text) == []


def test_a_text_built_to_make_ping_after_ping_is_dropped():
    assert without_unsafe("hi " + "@he" * 50 + "@here" + "re" * 50) == ""


def test_a_link_leaves_the_punctuation_after_it():
    assert without_unsafe("(https://example.com), 看https://example.com。好") == "(), 看。好"
