import subprocess
import sys
from pathlib import Path

import pytest

from corpus_engine import Model
from corpus_engine.library.shelves import Library
from tests.bot.helpers import PETS, jsonl


@pytest.fixture(autouse=True)
def files(away_from_real_settings):
    Path("pets.jsonl").write_bytes(PETS)
    Path("lines.txt").write_text("One. Two\nthree\n")
    Path("empty.txt").touch()


def test_inspect(result):
    found = result("inspect", "pets.jsonl", "--texts")
    assert (found["format"], found["documents"], found["tokens"]) == ("jsonl", 8, 60)
    assert (found["authors"], found["skipped"]) == ({"Ann": 4, "Bob": 4}, {})
    assert found["texts"][0] == "I love my big cat so much."


def test_lines_makes_each_line_one_sentence(result):
    assert result("inspect", "lines.txt")["sentences"] == 3
    assert result("inspect", "lines.txt", "--lines")["sentences"] == 2


def test_babble(result):
    arguments = ("babble", "pets.jsonl", "--count", 6, "--seed", 1, "--like", "Bob", "--words", 4)
    samples = result(*arguments)["samples"]
    assert samples == result(*arguments)["samples"]
    assert all(len(sample["text"].split()) == 4 for sample in samples)
    assert {sample["like"] for sample in samples} == {"Bob"}
    assert len({sample["text"] for sample in samples}) > 1


def test_babble_replies_as_the_model_does(result):
    model = Model()
    model.learn(Library().read("lighthouse").documents)
    options = ("--reply-to", "honestly, whose ladle?", "--count", 3, "--seed", 1)
    samples = result("babble", "library:lighthouse", *options)["samples"]
    assert [(sample["text"], sample["about"]) for sample in samples] == [
        (model.reply(options[1], seed=seed).text, "ladle") for seed in (1, 2, 3)
    ]


def test_perplexity_of_a_text_a_file_and_the_held_out_part(result):
    model = Model(order=2)
    model.learn(["One. Two", "three"])
    scored = result("perplexity", "lines.txt", "--text", "Two four", "--order", 2)
    assert scored["perplexity"] == model.perplexity("Two four").perplexity
    assert (scored["tokens"], scored["unknown"]) == (3, 1)
    assert result("perplexity", "lines.txt", "--test", "pets.jsonl")["tokens"] == 68
    assert result("perplexity", "pets.jsonl")["tokens"] == 16


def test_whowrote(result):
    assert result("whowrote", "pets.jsonl", "--text", "I love it.")["ranking"][0]["author"] == "Ann"
    Path("test.jsonl").write_bytes(jsonl(("Ann", "I love it."), ("Ann", "the dog barks lol")))
    scores = result("whowrote", "pets.jsonl", "--test", "test.jsonl")
    assert (scores["accuracy"], scores["top3"], scores["predictions"]) == (0.5, 1, ["Ann", "Bob"])


def test_soda(result):
    found = result("soda", "--didnt-say", "soda", "--didnt-say", "coke")
    assert found["words"]["pop"] == 1
    assert found["states"]["Illinois"] == pytest.approx(0.5902, abs=5e-5)


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("inspect pets.jsonl", "4  Ann"),
        ("perplexity pets.jsonl", "modified Kneser-Ney · order 3 · chat tokens"),
        ("whowrote pets.jsonl --text lol", "Bob"),
        ("whowrote pets.jsonl --test pets.jsonl", "100.0%"),
        ("soda --said pop", "Illinois (59.0%)"),
    ],
)
def test_output_for_people(smarg, line, shown):
    assert shown in smarg(*line.split())[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("babble missing.txt", "missing.txt cannot be opened"),
        ("babble pets.jsonl --reply-to hi --about cat", "Leave out --prompt, --about"),
        ("babble empty.txt", "empty.txt is empty"),
        ("babble pets.jsonl --order 6", "1 to 5"),
        ("babble pets.jsonl --order three", "--order"),
        ("whowrote lines.txt --text hi", "two authors"),
        ("whowrote pets.jsonl", "--text or --test"),
        ("whowrote pets.jsonl --test lines.txt", "needs an `author`"),
        ("perplexity pets.jsonl --text a --test lines.txt", "only one of"),
        ("run", "DISCORD_TOKEN is not set"),
    ],
)
def test_bad_input_is_one_line_on_stderr(smarg, line, cause):
    status, out, err = smarg(*line.split())
    assert status != 0
    assert out == ""
    assert cause in err
    assert err.count("\n") == 1


def test_a_corpus_cannot_drive_the_terminal(smarg):
    Path("evil.jsonl").write_bytes(jsonl(("\x1b[2JAnn", "\x1b]0;title\x07 hi \x9b")))
    for line in ("inspect evil.jsonl --texts", "babble evil.jsonl --tokens whitespace"):
        out = smarg(*line.split())[1]
        assert "title" in out
        assert not set(out) & set("\x1b\x07\x9b")


def test_help_and_soda_leave_the_heavy_imports_alone():
    script = """if True:
        import sys
        from bot.cli import main
        main(["--help"]), main(["soda"])
        sys.exit(", ".join({"numba", "numpy", "discord"} & sys.modules.keys()) or None)
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_library_name_goes_wherever_a_path_does(result, smarg):
    assert result("inspect", "library:lighthouse", "lines.txt")["documents"] == 829
    assert result("perplexity", "pets.jsonl", "--test", "library:cartographer")["tokens"] > 2000
    assert "no library corpus" in smarg("babble", "library:nonesuch")[2]


def test_babble_about_a_word_with_remarks_on_stderr(smarg, result):
    [sample] = result("babble", "pets.jsonl", "--about", "DOG", "--chaos", 0.5)["samples"]
    assert "dog" in sample["text"]
    assert "chaos 0.5" in sample["method"]
    status, out, err = smarg("babble", "pets.jsonl", "--about", "zzz", "--count", 2)
    assert (status, len(out.splitlines())) == (0, 2)
    assert "2 of 2: I have not seen that word" in err


def test_naming_no_smoothing_babbles_in_the_textbook_style(result):
    [sample] = result("babble", "library:lighthouse", "--smoothing", "none")["samples"]
    assert "textbook" in sample["method"]
