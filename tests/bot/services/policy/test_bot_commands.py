import pytest

from bot.services.policy.cleaning import conversation_in


@pytest.mark.parametrize(
    "command",
    [
        *("!play song", "!play is this the real life", "!Bot", "!grub | ann", "!!grub", ";;p x"),
        *("t!rank", "m?skip", "pk!x", "tul!register Ann", "?ban ann for being so rude", ".HELP"),
        *("$btc", "$wa", ".fm", "-p some song", ";p song", ",av", "%trivia start", "^help"),
        *("+thank <@1> for all the help", ".remindme in 2 hours to eat", "/roll 2d6", "=stats ann"),
        "/msg nickserv identify my password",
    ],
)
def test_a_command_for_another_bot_is_dropped(command):
    assert conversation_in(command) == ""


@pytest.mark.parametrize(
    "content",
    [
        *(".NET is what I use", "$AAPL went up today", "^this is right", ".NET", "$GME", "^this"),
        *(".env is ignored", ".deb files never work here", ".img files?", "$aapl went up"),
        *("/home is full", "-nods firmly-", "=D", "=p seemed fun", ";p", "$scope isn't there"),
        *("hi!how are you", "why?because", "no!never", ".click сам по себе функция"),
    ],
)
def test_conversation_that_starts_like_one_is_kept(content):
    assert conversation_in(content) == content
