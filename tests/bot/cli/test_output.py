import json
import warnings
from pathlib import Path

import pytest

CONTROLS = "\x1b\x07\x08\x9b\u202e"
TEXT = f"the \x1b]0;title\x07 is a{CONTROLS}b and so on"


@pytest.fixture(autouse=True)
def corpus(away_from_real_settings):
    rows = [{"author": f"{at % 2}{CONTROLS}", "text": f"{TEXT} {at}"} for at in range(60)]
    Path("chat.jsonl").write_text("\n".join(map(json.dumps, rows)))


def printed(smarg, *arguments):
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        status, out, err = smarg(*arguments)
    assert status == 0, err
    return "".join([out, err, *(str(warning.message) for warning in warned)])


@pytest.mark.parametrize("tokens", ["whitespace", "chars"])
def test_an_export_has_no_control_characters_for_a_pager_or_a_device(smarg, tokens):
    text = printed(smarg, "export", "chat.jsonl", "--tokens", tokens)
    printed(smarg, "export", "chat.jsonl", "--tokens", tokens, "--output", "model.arpa")
    assert set(text).isdisjoint(CONTROLS)
    assert Path("model.arpa").read_text() == text


@pytest.mark.parametrize("form", [[], ["--json"], ["--csv"]], ids=str)
@pytest.mark.parametrize(
    "command",
    [
        ["inspect", "--texts"],
        ["babble", "--style", "textbook", "--prompt", TEXT],
        ["perplexity", "--text", TEXT],
        ["lab", "next", "--text", "the"],
    ],
    ids=lambda command: command[0],
)
def test_no_report_has_control_characters(smarg, command, form):
    text = printed(smarg, *command, "chat.jsonl", "--tokens", "whitespace", *form)
    assert "title" in text
    assert set(text).isdisjoint(CONTROLS)


def test_a_chart_says_nothing_of_control_characters(smarg):
    options = ["--tokens", "whitespace", "--text", TEXT, "--plot", "chart.png"]
    assert set(printed(smarg, "perplexity", "chat.jsonl", *options)).isdisjoint(CONTROLS)


def test_a_table_lines_up_and_keeps_its_order_in_any_script(smarg):
    Path("t.csv").write_text("state,a,b\n北京,.5,.5\nחיפה,.5,.5\nOhio,.5,.5")
    text = printed(smarg, "soda", "--table", "t.csv")
    for name in ("北京", "\u200eחיפה\u200e", "Ohio"):
        assert f"\n{name}  0.333  0.500  0.500" in text
