import pytest

from corpus_engine import UnreadableFileError
from corpus_engine.soda.tables import read_table

CLEAN = "state,prior,soda,pop\nQuébec,0.25,0.1,0.9\nOhio,0.75,0.5,0.5\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        "prior,,state,soda,pop\n.25,,Québec,.1,.9\n.75,,Ohio,.5,.5".encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace(".", ",").encode("cp1252"),
        "Title,\n\nState, Prior, SODA, Pop,\n,,\nQuébec,25%,10%,90%,\nOhio,75%,50%,50%,".encode(),
        ',,soda,pop,prior\n,"Québec",10,90,25\n,Ohio,50,50,75'.encode(),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(data):
    table = read_table(data, "t.csv")
    assert table.prior == pytest.approx({"Québec": 0.25, "Ohio": 0.75})
    assert table.usage["Québec"] == pytest.approx({"soda": 0.1, "pop": 0.9})


def test_with_no_prior_every_state_is_as_likely():
    assert read_table(b"state,a,b\nx,1,0\ny,.33,.66", "t.csv").prior == {"x": 0.5, "y": 0.5}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0.1,0.9", "0.1,0.7", "Québec .soda, pop. add up to 0.8"),
        ("0.75", "0.5", "the priors add up to 0.75"),
        ("0.5,0.5", "-0.5,1.5", "“-0.5” at Ohio, soda"),
        ("0.5,0.5", "nan,0.5", "“nan” at Ohio"),
        ("0.1,0.9", "0.1,lots", "“lots” at Québec, pop"),
        ("0.5,0.5", "1", "“” at Ohio, pop"),
        (CLEAN, "prior,a,b\n1,1,0", "no column of states"),
        ("Ohio", "québec", "two with the same one"),
        (CLEAN, "hello", "not a table"),
        ("state,prior,soda,pop\n", "", "no header"),
    ],
)
def test_a_bad_table_is_explained(old, new, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read_table(CLEAN.replace(old, new).encode(), "t.csv")
