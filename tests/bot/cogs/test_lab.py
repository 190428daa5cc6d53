import re

import pytest

from bot.interactions import responding
from tests.bot.helpers import PETS, jsonl, text_of

EXPERIMENTS = [
    ("lab tune", {}, "development"),
    ("lab tune", {"classroom": True}, "cannot be compared"),
    ("lab compare", {"order": 5, "lowercase": True}, "order 5: - **none ∞**"),
    ("lab entropy", {"stem": 4, "other_corpus": "cartographer"}, "cartographer: 2,"),
    ("lab reverse", {"text": "No further questions will be asked."}, "P(No \\| ⟨start⟩)"),
    ("lab next", {"text": "in the lamp"}, "**room** 8"),
    ("lab next", {"text": "in the lamp", "smoothing": "mixture"}, "weights: Kneser-Ney"),
    ("lab compare", {"tokens": "chars", "order": 8}, "weights: Kneser-Ney"),
    ("lab next", {"text": "the sea", "partial": True}, "**seagull**"),
    ("lab next", {"text": "seagul", "tokens": "chars", "order": 7}, "**l**"),
    ("perplexity", {"text": "a zebra", "smoothing": "good-turing"}, "Never seen: zebra"),
    ("soda", {"said": "one syllable", "table": "us"}, "McConchie"),
]


@pytest.mark.parametrize(("command", "options", "shown"), EXPERIMENTS)
async def test_an_experiment_answers_with_a_described_chart(server, command, options, shown):
    await server.moderate("train library", name="lighthouse")
    result = await server.ask(command, **options)
    assert not result.ephemeral
    assert shown in text_of(result)
    [picture] = result.response.attachments
    assert picture.description
    assert result.response.embeds[0].image.url


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("babble", {"seed": 1, "style": "textbook", "words": 9}),
        ("perplexity", {"classroom": True, "tokens": "whitespace", "sigma": 1.0}),
        ("whowrote", {"text": "lol"}),
        ("lab compare", {}),
        ("lab classes", {}),
    ],
)
async def test_a_member_can_use_their_own_file_which_is_not_kept(server, command, options):
    own = text_of(await server.ask(command, file=("pets.jsonl", PETS), **options))
    assert "from pets.jsonl" in own
    assert (await server.ask(command, **options)).ephemeral
    await server.train()
    trained = text_of(await server.ask(command, **options))
    assert own.replace("from pets.jsonl · ", "") == trained


async def test_a_member_can_use_a_library_corpus(server):
    [choice] = await server.member.autocomplete(server.channel, "lab tune", "corpus", "light")
    assert "from lighthouse" in text_of(await server.ask("babble", corpus=choice["value"]))


async def test_slow_work_shows_progress_and_then_only_its_answer(server, monkeypatch):
    finishes_soon, asked = responding._finishes_soon, []

    async def not_at_first(task):
        asked.append(task)
        return len(asked) > 1 and await finishes_soon(task)

    monkeypatch.setattr(responding, "_finishes_soon", not_at_first)
    result = await server.ask("lab compare", corpus="cartographer")
    edits = [request.json for request in server.env.http_requests if request.method == "PATCH"]
    assert edits[0]["content"].startswith(("Building", "Working"))
    assert not result.response.content
    assert len(result.response.attachments) == 1


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("lab tune", {"order": 6}, "1 to 5"),
        ("babble", {"order": 6}, "1 to 5"),
        ("lab next", {"lambdas": "1,1,1"}, "add up to 3"),
        ("lab entropy", {"tokens": "chars", "stem": 2}, "needs words"),
        ("lab compare", {"corpus": "lighthouse", "file": ("a.txt", b"a")}, "only one of"),
        ("perplexity", {"classroom": True, "text": "a"}, "Give no text"),
        ("soda", {"file": ("t.csv", b"state,a,b\nx,.5,.2")}, "add up to 0.7"),
    ],
)
async def test_bad_input_is_explained_privately(server, command, options, cause):
    await server.train()
    result = await server.ask(command, **options)
    assert result.ephemeral
    assert cause in text_of(result)


async def test_long_and_marked_up_text_fits_every_reply(server):
    words = [f"{n}" + "_😀`" * 30 for n in range(40)]
    await server.train(jsonl(*(("a", " ".join(words[n:] + words[:n])) for n in range(40))))
    table = "\n".join(["state," + ",".join(words[:8]), *(f"{w},1,0,0,0,0,0,0,0" for w in words)])
    results = [
        await server.ask("lab compare", order=5, tokens="whitespace"),
        await server.ask("lab compare", order=8, tokens="chars"),
        await server.ask("lab reverse", text="_* " * 160, order=5),
        await server.ask("lab next", tokens="whitespace"),
        await server.ask("lab entropy", order=5, stem=3, other_file=("_" * 200, PETS)),
        await server.ask(
            "perplexity", text=" ".join(chr(0xE0100 + n) + f"_{n}" * 9 for n in range(99))
        ),
        await server.ask("soda", file=("t.csv", table.encode())),
    ]
    for result in results:
        assert not result.ephemeral, text_of(result)
        assert len(text_of(result).encode("utf-16-le")) <= 2 * 6000


async def test_entropy_is_private_if_either_text_is_an_uploaded_chat(server):
    chat = ("chat.txt", b"1/2/24, 9:00 - Ann: one two three four\n")
    result = await server.ask("lab entropy", corpus="cartographer", other_file=chat)
    assert result.ephemeral
    assert "chat.txt: 4 tokens" in text_of(result)


async def test_classes_are_listed_or_looked_up_by_a_word(server):
    await server.moderate("train library", name="lighthouse")
    assert "- It · He" in text_of(await server.ask("lab classes"))
    one = text_of(await server.ask("lab classes", word="LADLE", count=25))
    assert all(part in one for part in ("**ladle** is in a class of", "seagull", "25 classes"))
    assert "too rare" in text_of(await server.ask("lab classes", word="xylophone"))


async def test_a_cards_source_is_in_its_footer_as_it_is_spelled(server):
    [card] = (await server.ask("lab next", file=("my_pets.jsonl", PETS))).response.embeds
    assert card.footer.text.startswith("from my_pets.jsonl · ")
    assert "pets" not in card.description


async def test_the_comparisons_headline_figures_are_in_its_table(server):
    [card] = (await server.ask("lab compare", corpus="lighthouse", order=4)).response.embeds
    named = re.findall(r"(\S+) at order (\d), with perplexity ([\d,]+\.\d+)", card.description)
    assert len(named) == 2
    for estimator, order, score in named:
        lines = card.fields[int(order) - 1].value.splitlines()
        assert any(line.startswith(f"- **{estimator} ") and score in line for line in lines)
    assert all(words in card.description for words in ("Lower is better", "a sample"))


async def test_next_shows_a_full_stop_as_a_token(server):
    text = text_of(await server.ask("lab next", corpus="lighthouse", text="in the lamp room"))
    assert re.search(r"^\*\*“\.”\*\* \d+\.\d%$", text, re.MULTILINE)


async def test_authors_explains_its_columns(server):
    text = text_of(await server.ask("lab authors", corpus="lighthouse"))
    assert all(f"**{column}**: " in text for column in ("top 1", "top 3", "F1"))


async def test_a_long_working_is_attached_whole(server):
    short = await server.ask("lab reverse", corpus="lighthouse", text="the lamp room")
    assert "**P(" in text_of(short)
    assert len(short.response.attachments) == 1
    long = await server.ask("lab reverse", corpus="lighthouse", text="the lamp room " * 30)
    _, working = long.response.attachments
    assert (await working.read()).decode().count("P(") == 2 * 91


@pytest.mark.parametrize("command", ["perplexity", "lab tune"])
async def test_the_classroom_protocol_says_which_tokens_match_a_plain_split(server, command):
    options = {"corpus": "cartographer", "classroom": True}
    assert "`tokens:whitespace`" in text_of(await server.ask(command, **options))
    assert "plain split" not in text_of(await server.ask(command, tokens="whitespace", **options))
