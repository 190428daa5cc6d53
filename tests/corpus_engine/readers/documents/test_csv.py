import pytest

from corpus_engine import ReadOptions, UnreadableFileError, read
from tests.corpus_engine.readers.helpers import said


def test_an_unquoted_tsv_keeps_its_quotes_and_bots_are_counted():
    reading = read(b'author\ttext\tbot\nAnn\t"well" no\t\nB\tbeep\tTRUE')
    assert (reading.documents[0].text, reading.skipped) == ('"well" no', {"from a bot": 1})


def test_a_named_column_must_exist():
    with pytest.raises(UnreadableFileError, match="no column called “who”"):
        read(b"a,text\n1,hi", "t.csv", ReadOptions(author_column="who"))


def test_a_title_is_not_a_header_and_a_stray_quote_merges_no_rows():
    assert said("Review,,\nauthor,text,date\nAnn,hi,x", "a.csv") == [("Ann", "hi")]
    assert said('author\ttext\nAnn\t"well\nCy\tit is 5"') == [("Ann", '"well'), ("Cy", 'it is 5"')]
    for table in ("line,speaker,words\n1,Ann,hi\n2,Bo,no", "Ann,hello\nBob,text\nCy,bye"):
        with pytest.raises(UnreadableFileError, match="no column that looks like text"):
            said(table, "a.csv")
