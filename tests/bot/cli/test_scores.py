import csv
import io
import json
import math
from pathlib import Path

import pytest

from bot.cli import scores
from tests.corpus_engine.helpers import trained

KNOWN = ["the cat sat", "the dog sat. It ran", "a cat ran"]
TESTED = ["the cat ran", "=1+1\nand \x1b[2J\x9b\u202e more", "a dog sat. It sat"]
EACH = ["perplexity", "known.txt", "--test", "-", "--each"]
ROWS = "\n".join(json.dumps({"id": f"m{n}", "text": text}) for n, text in enumerate(TESTED))


@pytest.fixture(autouse=True)
def known(away_from_real_settings, monkeypatch):
    Path("known.txt").write_text("\n".join(KNOWN))
    monkeypatch.setattr(scores, "_CHARACTERS_AT_ONCE", 20)


def test_each_row_is_what_its_document_scores_alone(smarg):
    rows = list(map(json.loads, smarg(*EACH, "--json", typed=ROWS)[1].splitlines()))
    assert [(row["number"], row["id"], row["text"]) for row in rows] == [
        (n + 1, f"m{n}", text) for n, text in enumerate(TESTED)
    ]
    for row, alone in zip(rows, map(trained(KNOWN).perplexity, TESTED), strict=True):
        assert (row["tokens"], row["unknown"]) == (alone.tokens, alone.unknown)
        assert row["perplexity"] == pytest.approx(alone.perplexity)
        assert row["log_probability"] == pytest.approx(-alone.tokens * math.log10(alone.perplexity))


def test_text_stays_text_in_every_form(smarg):
    lines, table, objects = (smarg(*EACH, *f, typed=ROWS)[1] for f in ([], ["--csv"], ["--json"]))
    assert set(lines + table + objects).isdisjoint("\x1b\x9b\u202e")
    figure = f"{trained(KNOWN).perplexity(TESTED[0]).perplexity:.4f}"
    assert (lines.count("\n"), lines.splitlines()[0]) == (3, f"{figure}\tthe cat ran")
    rows = list(csv.DictReader(io.StringIO(table)))
    assert [row["text"][:5] for row in rows] == ["the c", "'=1+1", "a dog"]


def test_an_impossible_text_is_infinite(smarg):
    unsmoothed = [*EACH, "--smoothing", "none"]
    assert smarg(*unsmoothed, typed="zebra")[1] == "inf\tzebra\n"
    assert json.loads(smarg(*unsmoothed, "--json", typed="zebra")[1])["perplexity"] is None


def test_the_limit_on_a_file_does_not_apply(smarg):
    status, out, _ = smarg(*EACH, "--max-mb", 1, typed=f"{'cat ' * 1000}\n" * 300)
    assert (status, out.count("\n")) == (0, 300)


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (["perplexity", "known.txt", "--each"], "needs a --test"),
        ([*EACH, "--smoothing", "mixture"], "caches carry over"),
        ([*EACH, "--plot", "a.png"], "no chart"),
        ([*EACH, "--json", "--csv"], "not both"),
        (EACH, "stdin is empty"),
    ],
)
def test_what_cannot_be_done_is_refused(smarg, line, problem):
    status, out, err = smarg(*line)
    assert (status, out) == (1, "")
    assert problem in err
