import re
from typing import get_args

import pytest

from bot.views.help import EXERCISES, Page
from corpus_engine.authors.results import Method
from corpus_engine.options import Smoothing, TokenKind
from tests.bot.helpers import text_of


async def test_the_first_page_names_the_others_and_together_they_name_every_command(server):
    result = await server.ask("help")
    assert result.ephemeral
    first = pages = text_of(result)
    assert "exercise" in first
    for name in get_args(Page)[1:]:
        assert name.title() in first
        await server.member.click(result.response, label=name.title())
        assert text_of(result) == text_of(await server.ask("help", page=name))
        pages += text_of(result)
    for command in server.env.bot.tree.get_commands():
        assert command.name == "help" or command.name in pages


async def test_every_choice_is_explained(server):
    text = text_of(await server.ask("help", page="options"))
    for choice in (*get_args(TokenKind), *get_args(Smoothing), *get_args(Method)):
        assert f"- `{choice}` " in text


@pytest.mark.parametrize("channel_learning", [True, False])
async def test_without_the_intent_it_says_that_a_reply_has_to_ping(server, channel_learning):
    assert ("ping" in text_of(await server.ask("help"))) is not channel_learning


def test_the_course_has_the_manuals_exercises(pytestconfig):
    manual = (pytestconfig.rootpath / "docs/exercises.md").read_text()
    assert set(re.findall(r"^## (.*)", manual, re.MULTILINE)) - set(EXERCISES) == {
        "Checking against KenLM"  # which takes the command line
    }


async def test_every_command_of_the_course_works_in_an_untrained_channel(server):
    lines = re.findall(r"`/(.*?)`", text_of(await server.ask("help", page="course")))
    assert len(lines) >= len(EXERCISES)
    commands = {item.qualified_name: item for item in server.env.bot.tree.walk_commands()}
    for line in lines:
        name, *typed = re.split(r" (\w+):", line)
        kinds = {item.display_name: item.type.name for item in commands[name].parameters}
        parse = {"integer": int, "number": float, "boolean": bool, "string": str}
        options = {k: parse[kinds[k]](v) for k, v in zip(typed[::2], typed[1::2], strict=True)}
        result = await server.ask(name, **options)
        assert not result.ephemeral, text_of(result)
