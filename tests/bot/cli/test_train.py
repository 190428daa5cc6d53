import json
import textwrap
from pathlib import Path
from types import SimpleNamespace

import pytest

from corpus_engine import Model, read
from corpus_engine.ngrams import snapshot
from tests.bot.helpers import HERE, exported, model_text, text_of

CHAT = Path(__file__).parents[3] / "data/corpora/lighthouse.jsonl"
TEXT = ["chat.jsonl", "book.txt", "namesakes.csv"]


@pytest.fixture(autouse=True)
def files(away_from_real_settings):
    rows = CHAT.read_text().splitlines()
    Path("chat.jsonl").write_text("\n".join(rows[:200]))
    said = [json.loads(row)["text"] for row in rows[200:320]]
    paragraphs = (textwrap.fill(" ".join(said[at : at + 6]) + ".") for at in range(0, 120, 6))
    Path("book.txt").write_text("\n\n".join(paragraphs))
    Path("namesakes.csv").write_text("author,author_id,text\nBob,1,one  ladle\nBob,2,two ladles")


@pytest.mark.parametrize(
    "command",
    [
        "babble --seed 1 --count 5 --like Pip",
        "babble --seed 1 --like Bob",
        "babble --seed 1 --style textbook --order 2",
        "babble --seed 1 --tokens chars --order 6",
        "dialogue --seed 1",
        "export",
        "export --counts --lowercase",
        "inspect --texts --json",
        "lab authors --json",
        "lab classes --count 5",
        "lab next --text the --stem 3",
        "perplexity --json",
        "perplexity --smoothing mixture --json",
        "perplexity --text ladle --json",
        "whowrote --text darling --json",
    ],
)
def test_a_saved_model_gives_what_its_text_gives(smarg, command):
    assert "contains their text" in smarg("train", *TEXT, "-o", "m")[2]
    expected = smarg(*command.split(), *TEXT)
    for name in TEXT:
        Path(name).unlink()
    assert expected[0] == 0
    assert smarg(*command.split(), "m") == expected


def test_a_later_release_gives_the_same(smarg, monkeypatch):
    smarg("train", *TEXT, "-o", "m")
    monkeypatch.setattr(snapshot, "VERSION", snapshot.VERSION + 1)
    for command in (["export"], ["perplexity"], ["babble", "--seed", "1", "--like", "Bob (2)"]):
        assert smarg(*command, "m") == smarg(*command, *TEXT)


@pytest.mark.parametrize(
    ("saved", "given", "meant"),
    [
        ("--order 2 --lowercase --stem 4 --lines", "", "--order 2 --lowercase --stem 4 --lines"),
        ("--order 2 --lowercase", "--order 4 --no-lowercase", "--order 4"),
        ("--order 2 --stem 4", "--tokens whitespace", "--order 2 --stem 4 --tokens whitespace"),
        ("--order 2 --stem 4", "--tokens chars", "--tokens chars"),
        ("--order 8 --tokens chars", "--tokens chat", ""),
        ("", "--lines", "--lines"),
    ],
)
def test_saved_options_are_defaults(result, smarg, saved, given, meant):
    smarg("train", "chat.jsonl", "-o", "m", *saved.split())
    test = ["perplexity", "--test", "book.txt"]
    assert result(*test, "m", *given.split()) == result(*test, "chat.jsonl", *meant.split())


def test_lines_cannot_be_had_from_saved_paragraphs(smarg):
    smarg("train", "book.txt", "-o", "m")
    assert "saved without --lines" in smarg("babble", "m", "--lines")[2]


def test_more_text_can_be_added_in_place_but_text_is_never_overwritten(result, smarg):
    smarg("train", "book.txt", "-o", "m", "--order", "2")
    assert smarg("train", "m", "chat.jsonl", "-o", "m")[0] == 0
    for command in ("inspect", "perplexity"):
        assert result(command, "m") == result(command, "book.txt", "chat.jsonl", "--order", "2")
    assert "one of the inputs" in smarg("train", "book.txt", "-o", "./book.txt")[2]
    before = Path("m").read_bytes()
    assert smarg("train", "m", "-", "-o", "m", typed="")[0] == 1
    assert Path("m").read_bytes() == before


ANN, BOB = SimpleNamespace(id=10**17, name="ann"), SimpleNamespace(id=10**17 + 1, name="bob")
EXPORT = exported((10**18, ANN, "xylophone"), (10**18 + 1, BOB, "mail bob@example.com ||x|| now"))


@pytest.mark.parametrize("saver", ["smarg train", "Model.save"])
async def test_an_import_is_cleaned_and_honours_tombstones(services, beside, monkeypatch, saver):
    monkeypatch.setenv("SMARG_DATABASE_KEY", "off")
    if saver == "smarg train":
        await beside("train", "-", "-o", "m", typed=EXPORT)
    else:
        (model := Model()).learn(read(EXPORT).documents)
        model.save("m")
    await beside("erase", ANN.id)
    where = ["--channel", HERE.channel_id, "--server", HERE.guild_id]
    assert (await beside("import", "-", *where, typed=Path("m").read_bytes()))[0] == 0
    assert await model_text(services) == ["mail now"]


async def test_an_upload_is_known_for_the_file_that_it_was_made_from(server, beside):
    await beside("train", "book.txt", "-o", "m")
    assert "from prose" in text_of(await server.train(Path("m").read_bytes(), "m"))
    assert "already" in text_of(await server.train(Path("book.txt").read_bytes()))
    assert "damaged" in text_of(await server.train(Path("m").read_bytes()[:-1], "m"))
