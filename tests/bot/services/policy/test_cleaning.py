import pytest

from bot.services.policy.cleaning import conversation_in


@pytest.mark.parametrize(
    ("content", "kept"),
    [
        *(
            (command, "")
            for command in ("!play a song", "?ban x", ".help", "t!rank", "$btc", ";;p x")
        ),
        ("he ||dies\nat the end|| sadly", "he sadly"),
        ("try\n```py\nx = a || b\n```\nthen run", "try\nthen run"),
        ("> you said\nno I didn't", "no I didn't"),
        ("> it ends ||when\nhe dies||\nwow", "wow"),
        ("look\n>>> all\nof this", "look"),
        ("see https://cdn.discordapp.com/attachments/1/2/a.png?ex=1 ha", "see ha"),
        ("||all of it||", ""),
    ],
)
def test_what_is_not_conversation_goes(content, kept):
    assert conversation_in(content) == kept


@pytest.mark.parametrize(
    "content",
    ["...well", "-5 degrees", ">_< ouch", "$5 each", "ok! fine", "use `ls`", "a || b", "?!"],
)
def test_conversation_stays(content):
    assert conversation_in(content) == content
