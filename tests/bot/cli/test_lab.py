import csv
import json
from pathlib import Path

import pytest

from corpus_engine.shipped import shipped

COMMANDS = [
    ("lab tune chat.jsonl", "sigma,tuning,test", "λ = "),
    ("lab compare chat.jsonl", "order,smoothing,perplexity,known_perplexity,sample", "kneser-ney"),
    ("lab entropy chat.jsonl tale.txt --stem 4", "text,stem,order,joint,conditional", "tale.txt"),
    ("lab reverse chat.jsonl --text ladle", "direction,word,context,count,total", "backwards"),
    ("lab next chat.jsonl --text the", "word,probability", "seagull"),
    ("perplexity chat.jsonl --text zebra --smoothing none", "token,bits,unknown", "⟨start⟩ zebra"),
    ("soda --said pop --table us", "kind,name,prior,posterior", "Michigan"),
]


@pytest.fixture(autouse=True)
def files(away_from_real_settings):
    Path("chat.jsonl").write_bytes(shipped("corpora/lighthouse.jsonl"))
    Path("tale.txt").write_bytes(shipped("corpora/cartographer.txt"))


@pytest.mark.parametrize(("line", "header", "shown"), COMMANDS)
def test_every_experiment_has_text_json_csv_and_a_chart(smarg, line, header, shown):
    assert shown in smarg(*line.split(), "--plot", "chart.png")[1]
    assert Path("chart.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads(smarg(*line.split(), "--json")[1], parse_constant=pytest.fail)
    table = smarg(*line.split(), "--csv")[1].splitlines()
    assert table[0].startswith(header)
    assert len({len(row) for row in csv.reader(table)}) == 1


def test_entropy_leads_with_the_first_text_at_the_asked_order_and_stem(smarg):
    Path("a.txt").write_text("ax by ax bz ax")
    found = json.loads(
        smarg("lab", "entropy", "a.txt", "tale.txt", "--stem=1", "--order=2", "--json")[1]
    )
    assert (found["joint"], found["conditional"], len(found["table"])) == (1, 0, 8)


def test_the_classroom_protocol_is_labelled(smarg):
    assert "cannot be compared" in smarg("perplexity", "tale.txt", "--classroom")[1]


def test_leaving_out_is_offered_and_changes_the_score(smarg):
    line = ("perplexity", "chat.jsonl", "--text", "how do you lose a villa")
    assert "--leave-out" in smarg(*line)[1]
    seen, unseen = (json.loads(smarg(*line, "--json", *more)[1]) for more in ([], ["--leave-out"]))
    assert unseen["perplexity"] > seen["perplexity"]


def test_no_cell_is_a_formula(smarg):
    Path("a.txt").write_text("=1+1\n@cmd\n-2\n")
    table = smarg("lab", "next", "a.txt", "--tokens", "whitespace", "--count", 3, "--csv")[1]
    assert {row[0] for row in csv.reader(table.splitlines()[1:])} == {"'=1+1", "'@cmd", "'-2"}


def test_export_writes_a_file_or_standard_output_but_never_over_its_input(smarg):
    assert smarg("export", "tale.txt", "--output", "tale.arpa")[0] == 0
    assert Path("tale.arpa").read_text() == smarg("export", "tale.txt")[1]
    assert Path("tale.arpa").read_text().startswith("\\data\\\nngram 1=")
    assert "one of the inputs" in smarg("export", "tale.txt", "--output", "tale.txt")[2]


def test_classes_as_text_json_and_csv(smarg):
    line = ("lab", "classes", "chat.jsonl", "--word", "ladle")
    assert "seagull" in smarg(*line)[1]
    assert "seagull" in json.loads(smarg(*line, "--json")[1])["classes"][0]["words"]
    assert smarg(*line, "--csv")[1].startswith("words,size,share\nladle ")


def test_only_the_mixture_has_weights(smarg):
    line = ("perplexity", "chat.jsonl", "--smoothing")
    assert "weights        Kneser-Ney" in smarg(*line, "mixture")[1]
    assert "method,weight of Kneser-Ney," in smarg(*line, "mixture", "--csv")[1]
    assert "weight" not in smarg(*line, "kneser-ney", "--csv")[1]
