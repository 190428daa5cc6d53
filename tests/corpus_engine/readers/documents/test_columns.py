import pytest

from corpus_engine import ReadOptions, read
from tests.corpus_engine.readers.helpers import (
    THREE_LINES,
    case,
    framed,
    said,
    turns,
)


def test_a_key_that_plainly_holds_the_speaker_is_used():
    assert case("speaker-key.json").authors() == {"AB": 2, "CD": 1}


@pytest.mark.parametrize(
    "heading", ["Speaker ID", "posted_by", "from_name", "displayName", "Автор"]
)
def test_so_is_such_a_column_and_a_name_before_an_id(heading):
    assert said(framed('7,{name},"{text}"', f"n,{heading},text\n"), "a.csv") == THREE_LINES
    assert said(framed('7,{name},"{text}"', "user_id,who,text\n"), "a.csv") == THREE_LINES


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", framed('{minute},{name},"{text}"', "n,spkr,text\n")),
        ("a.jsonl", framed('{{"n": "{minute}", "spkr": "{name}", "text": "{text}"}}')),
    ],
)
def test_a_key_that_cannot_be_known_is_named(name, text):
    [note] = read(text.encode(), name).notes
    assert "If “spkr” holds the speaker, name it with the author_column option." in note
    named = read(text.encode(), name, ReadOptions(author_column="spkr"))
    assert (turns(named), named.notes) == (THREE_LINES, ())
