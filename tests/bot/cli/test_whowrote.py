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
        ("lab authors pets.jsonl --authors 99", "2 to 50"),
    ],
)
def test_bad_input(smarg, line, cause):
    Path("pets.jsonl").write_bytes(PETS)
    status, out, err = smarg(*line.split())
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err
