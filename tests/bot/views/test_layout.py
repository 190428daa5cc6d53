"""Every command's reply. The `server` fixture checks the width of code blocks in every test."""

from itertools import cycle
from random import Random

import pytest
from discord import app_commands

from bot.views.tables import table
from corpus_engine.wording import width
from tests.bot.helpers import jsonl, text_of
from tests.bot.layout import reorderable, sent_texts, too_wide

AUTHORS = ["דנה כהן", "ليلى", "יוסי"]
WORDS = "שלום עולם חתול כלב בית ספר مرحبا عالم قطة كلب بيت كتاب".split()  # noqa: SIM905
TABLE = "state,קולה,סודה,مياه\nחיפה,10,20,30\nالقاهرة,5,5,9".encode()


def chat(seed):
    random = Random(seed)
    lines = (" ".join(random.choices(WORDS, k=random.randint(5, 9))) for _ in range(240))
    return jsonl(*zip(cycle(AUTHORS), lines))


async def test_no_reply_lets_right_to_left_text_reorder_its_figures(server):
    await server.train(chat(0), "שיחה.jsonl", quotable=True)
    by_name = {"author": AUTHORS[0], "like": AUTHORS[0], "name": "שיחה.jsonl", "word": WORDS[0]}
    by_name |= {"text": " ".join(WORDS[:6]), "phrase": WORDS[0], "when": "2h"}
    by_type = {"string": WORDS[1], "user": server.member, "attachment": ("עוד.jsonl", chat(1))}
    for command in server.env.bot.tree.walk_commands():
        if isinstance(command, app_commands.Command):
            options = {
                item.display_name: by_name.get(item.display_name) or by_type[item.type.name]
                for item in command.parameters
                if item.required or item.display_name in by_name
            }
            await server.moderate(command.qualified_name, **options)
            if any(item.name == "file" and not item.required for item in command.parameters):
                file = ("טבלה.csv", TABLE) if command.name == "soda" else by_type["attachment"]
                await server.moderate(command.qualified_name, **options, file=file)
    await server.ask("soda", file=("טבלה.csv", TABLE), said="קולה")
    await server.ask("soda", file=("טבלה.csv", TABLE.replace(b"20", b"")))
    texts = sent_texts(server.env)
    assert sum("חיפה" in text for text in texts) > 4
    assert sum(AUTHORS[0] in text for text in texts) > 4
    assert reorderable(texts) == []


async def test_a_blocked_word_is_still_found_inside_an_isolate(server):
    await server.moderate("settings", block="חיפה")
    result = await server.ask("soda", file=("t.csv", TABLE), said="קולה")
    assert "חיפה" not in text_of(result)


def test_the_checks_can_fail():
    assert too_wide([f"```\n{'北' * 17}\n```"])
    assert reorderable(["שלום 12 34"])


def test_a_table_is_padded_by_display_width():
    rows = [["", "n"], ["北京", 1], ["e\u0301", 22], ["😀", 3], ["שָׁלוֹם", 4], ["a\u202eb", 5]]
    lines = table(rows).splitlines()[1:-1]
    assert set(map(width, lines)) == {8}
    assert "\u202e" not in "".join(lines)


@pytest.mark.parametrize("columns", range(1, 9))
@pytest.mark.parametrize("label", ["Ohio", "unigram-bigram-distance", "北" * 40, "```"])
def test_a_table_of_any_size_fits_and_keeps_each_figure_under_its_heading(columns, label):
    headings, figures = ([f"{name}{n}" for n in range(columns)] for name in ("head", "0.12"))
    block = table([["", *headings], [label, *figures]])
    assert not too_wide([block])
    assert block.count("```") == 2
    ends = {
        cell: line.index(cell) + len(cell) for line in block.splitlines() for cell in line.split()
    }
    assert [ends[heading] for heading in headings] == [ends[figure] for figure in figures]
