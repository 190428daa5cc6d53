"""Slurs are learned like any other word, and never said."""

import re

import pytest

from bot.cogs import lab
from tests.bot.helpers import jsonl, text_of

SLUR, OTHER = "faggot", "tranny"
CHAT = jsonl(
    *(
        (name, f"you are a {word} and the {pet} is {mood} today")
        for name, mood in ((f"{SLUR}99", "sad"), ("Bob", "glad"))
        for word in (SLUR, SLUR, OTHER, "fucking")
        for pet in ("cat", "newt", "owl", "yak")
    )
)
COMMANDS = [
    *(("babble", {"seed": seed, "style": "natural"}) for seed in range(3)),
    *(("babble", {"seed": seed, "style": "textbook"}) for seed in range(3)),
    ("babble", {"style": "invented", "words": 30}),
    ("babble", {"tokens": "chars", "order": 8, "style": "textbook"}),
    ("babble", {"smoothing": "kneser-ney", "words": 30}),
    ("babble", {"prompt": f"a {SLUR}"}),
    ("babble", {"about": SLUR}),
    ("babble", {"like": f"{SLUR}99"}),
    ("babble", {"like": "nobody"}),
    ("dialogue", {"first": f"{SLUR}99", "about": SLUR}),
    ("stats", {"of": "channel"}),
    ("lab compare", {}),
    ("lab next", {"text": "you are a"}),
    ("lab reverse", {"text": f"a {SLUR}"}),
    ("lab authors", {}),
    ("lab classes", {}),
    ("lab classes", {"word": SLUR}),
    ("perplexity", {"text": f"you are a {SLUR[1]}{SLUR[0]}{SLUR[2:]}"}),
    ("perplexity", {"text": f"you are a {SLUR}"}),
    ("whowrote", {"text": f"a {SLUR} is sad"}),
    ("train status", {}),
]


def says_one(text):
    return SLUR in text or OTHER in text


@pytest.fixture
async def server(server):
    await server.train(CHAT, "chat.jsonl")
    return server


async def test_no_command_says_one(server):
    for name, options in COMMANDS:
        result = await server.moderate(name, **options)
        pictures = [item.description or "" for item in result.response.attachments]
        assert not says_one("".join([text_of(result), *pictures])), (name, options)
        if "seed" in options:
            assert "fucking" in text_of(result)
    offered = await server.member.autocomplete(server.channel, "babble", "like", "")
    assert [item["name"] for item in offered] == ["me", "Bob"]


async def test_no_chart_is_given_one(server, monkeypatch):
    drawn, draw = [], lab.charts.prediction_chart
    monkeypatch.setattr(lab.charts, "prediction_chart", lambda r: drawn.append(r) or draw(r))
    await server.ask("lab next", text="you are a")
    assert list(drawn[0].words)[:3] == ["[blocked]", "[blocked] (2)", "fucking"]


@pytest.mark.parametrize("game", ["Who said it?", "Human or bot?"])
async def test_no_quiz_says_one(server, game):
    await server.moderate("train library", name="lighthouse")  # for authors whom it can name
    for _ in range(8):
        quiz = await server.ask("quiz", game=game)
        assert not says_one(text_of(quiz) + str(quiz.response.components))
        assert "•••" not in text_of(quiz)
        await server.member.click(quiz.response, label="Reveal")
        assert not says_one(text_of(quiz))


async def test_a_mention_is_answered_with_swearing_but_no_slur(server):
    await server.say(f"<@{server.env.bot.user.id}> you {SLUR}")
    assert "fucking" in server.channel.history()[-1].content


async def test_a_manager_can_allow_them_and_no_figure_changes(server):
    async def answers():
        asked = [("lab next", {"text": "you are a"}), ("perplexity", {"text": f"a {SLUR}"})]
        asked += [("perplexity", {}), ("train status", {})]
        return "\n".join([text_of(await server.moderate(name, **given)) for name, given in asked])

    assert "**Slurs:** screened out" in text_of(await server.moderate("settings"))
    screened = await answers()
    assert "**Slurs:** allowed" in text_of(await server.moderate("settings", allow_slurs=True))
    allowed = await answers()
    assert SLUR in allowed
    assert re.findall(r"\d+\.\d+|\d\d+", screened) == re.findall(
        r"\d+\.\d+|\d\d+", allowed.replace(f"{SLUR}99", "")
    )
    assert SLUR in text_of(await server.ask("babble", about=SLUR))
    await server.moderate("settings", allow_slurs=False)
    assert await answers() == screened


async def test_a_manager_sees_which_words_are_blocked(server):
    assert f"||{SLUR}||" in text_of(await server.moderate("settings", block=SLUR))
