import csv
import shutil
from pathlib import Path

import pytest

from corpus_engine.library.shelves import Library
from tests.bot.helpers import PETS

CHAT = "library:lighthouse"
DARLING = "Darling, the acoustics are simply divine..."


def test_gives_a_verdict_its_reasons_and_its_record(smarg):
    out = smarg("whowrote", CHAT, "--text", DARLING, "--accuracy")[1]
    for shown in ("Probably", "Darling", "never evidence", "166 held-out", "most active author"):
        assert shown in out


def test_leaves_a_learned_text_out_unless_told_not_to(result):
    text = Library().read("lighthouse").documents[100].text
    honest, lookup = (result("whowrote", CHAT, "--text", text, *x) for x in ([], ["--as-learned"]))
    assert (honest["left_out"], lookup["left_out"], lookup["learned"]) == (True, False, True)
    assert honest["ranking"][0]["probability"] < lookup["ranking"][0]["probability"]


def test_another_method(result):
    found = result("whowrote", CHAT, "--text", "the zzz", "--method", "overlap")
    assert (found["method"], found["verdict"], found["ranking"][0]["score"]) == (
        "overlap",
        None,
        0.5,
    )


@pytest.mark.parametrize(
    ("text", "verdict"), [("asdf qwer zxcv", "nobody here"), ("and and and and", "Too little")]
)
def test_no_percentages_without_an_answer(smarg, text, verdict):
    out = smarg("whowrote", CHAT, "--text", text)[1]
    assert verdict in out
    assert "%" not in out
    rows = csv.DictReader(smarg("whowrote", CHAT, "--text", text, "--csv")[1].splitlines())
    assert {row["probability"] for row in rows} == {""}


@pytest.fixture
def letters():
    """A subfolder for each of two authors, with two files of five paragraphs in each."""
    chat = Library().read("lighthouse").documents
    for name in ("Pip", "dex"):
        own = [item.text for item in chat if item.author == name]
        Path("letters", name).mkdir(parents=True)
        for number in (0, 1):
            Path("letters", name, f"{number}.txt").write_text("\n\n".join(own[number:10:2]))
    return Path("letters")


@pytest.mark.parametrize("zipped", [False, True])
def test_each_file_is_one_text(result, letters, zipped):
    path = shutil.make_archive("letters", "zip", letters) if zipped else letters
    tested = result("whowrote", CHAT, "--test", path)
    assert (tested["predictions"], tested["left_out"]) == (["Pip", "Pip", "dex", "dex"], 4)
    assert tested["accuracy"] == 1
    found = result("whowrote", CHAT, "--unknown", path)["predictions"]
    assert [item["ranking"][0]["author"] for item in found] == tested["predictions"]
    assert Path(found[3]["file"]).parts[-2:] == ("dex", "1.txt")


def test_a_lone_subfolder_still_names_its_author(result, letters):
    shutil.rmtree(letters / "Pip")
    assert result("whowrote", CHAT, "--test", letters)["accuracy"] == 1


def test_every_unknown_file_is_accounted_for(smarg, result):
    Path("found").mkdir()
    for name, text in {"a": DARLING, "b": DARLING, "c": "asdf qwer zxcv", "d": ""}.items():
        Path("found", f"{name}.txt").write_text(text)
    found = result("whowrote", CHAT, "--unknown", "found")
    assert [item["verdict"] for item in found["predictions"]] == ["sure", "sure", "nobody here"]
    assert [Path(name).name for name in found["skipped"]] == ["d.txt"]
    out = smarg("whowrote", CHAT, "--unknown", "found")[1]
    for shown in ("b.txt", "Probably Marguerite", "nobody here", "Skipped"):
        assert shown in out


def test_each_row_of_a_table_is_one_text(smarg):
    Path("found.csv").write_text('id,text\n7,who left a crab here lol\n8,"=asdf qwer zxcv"\n')
    out = smarg("whowrote", CHAT, "--unknown", "found.csv", "--csv")[1]
    first, second = csv.DictReader(out.splitlines())
    assert (first["row"], first["id"], first["verdict"], first["author"]) == (
        "1",
        "7",
        "sure",
        "dex",
    )
    assert first["ranking"].startswith("dex; ")
    assert (second["start"], second["author"], second["probability"]) == (
        "'=asdf qwer zxcv",
        "",
        "",
    )


def test_lab_authors(smarg, result):
    found = result("lab", "authors", CHAT, "--authors", 3, "--plot", "chart.png")
    assert (found["scores"][0]["method"], len(found["confusion"])) == ("style", 3)
    assert Path("chart.png").read_bytes().startswith(b"\x89PNG")
    assert "by whom euclidean named" in smarg("lab", "authors", CHAT, "--method", "euclidean")[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("whowrote pets.jsonl --text a --method svm", "bigram-distance"),
        ("whowrote pets.jsonl --test pets.jsonl --accuracy", "--accuracy goes with"),
        ("whowrote pets.jsonl --unknown pets.jsonl --text a", "Give one of"),
        ("whowrote pets.jsonl --unknown missing", "cannot be opened"),
        ("lab authors pets.jsonl --authors 99", "2 to 50"),
    ],
)
def test_bad_input(smarg, line, cause):
    Path("pets.jsonl").write_bytes(PETS)
    status, out, err = smarg(*line.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err
