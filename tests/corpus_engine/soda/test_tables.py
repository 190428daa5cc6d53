import pytest

from corpus_engine import UnreadableFileError
from corpus_engine.soda.tables import built_in, load_table, read_table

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
        "state,soda,pop\nQuébec,4,36\nOhio,60,60".encode(),
        'state,soda,pop,Total\nQuébec,400,"3,600",4000\nOhio,"6,000",6 000,1'.encode(),
        "state,soda,pop\nQuébec,4,36\nOhio,60,60\nTOTAL,64,96".encode(),
        "state,prior,soda,pop\nQuébec,0.25,1,9\nOhio,0.75,2,2".encode(),
        "state,prior,soda,pop\nQuébec,4000,.1,.9\nOhio,12000,.5,.5".encode(),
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
        ("0.1,0.9", "0.1,0.7", "row 2 .Québec. add up to 0.8"),
        ("0.75", "0.5", "the priors add up to 0.75"),
        ("0.5,0.5", "-0.5,1.5", "“-0.5” in row 3 .Ohio., under soda"),
        ("0.5,0.5", "nan,0.5", "“nan” in row 3"),
        ("0.1,0.9", "0.1,lots", "“lots” in row 2 .Québec., under pop"),
        ("0.5,0.5", "1", "blank cell in row 3 .Ohio., under pop"),
        (CLEAN, "prior,a,b\n1,1,0", "no column of states"),
        ("Ohio", "québec", "québec twice, in rows 2 and 3"),
        ("\nOhio", "\n\n\n", "no state in row 5"),
        ("soda,pop", "pop,Pop", "two columns called pop"),
        ("prior,soda", "prior,", "column with no name in row 1"),
        (CLEAN, "state,a,b\nx,30,9\ny,0,0", "row 3 .y. add up to 0"),
        (CLEAN, "state,a,b\nx,30,9\ny,,7", "blank cell in row 3 .y., under a"),
        (CLEAN, "state,a,b\nx,30,9\ny,n/a,7", "“n/a” in row 3"),
        (CLEAN, "state,prior,total\nx,1,1", "no column for a word"),
        (CLEAN, "PK\x03\x04xl/workbook.xml", "save it as CSV"),
        (CLEAN, "hello", "not a table"),
        ("state,prior,soda,pop\n", "", "no header"),
    ],
)
def test_a_bad_table_is_explained(old, new, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read_table(CLEAN.replace(old, new).encode(), "t.csv")


def test_the_surveys_counts_give_the_built_in_table(corpora):
    table, known = load_table(str(corpora / "popvssoda_by_state.csv")), built_in("us")
    assert table.prior == pytest.approx(known.prior, abs=1e-6)
    assert table.usage["Texas"] == pytest.approx(known.usage["Texas"], abs=1e-6)
    assert "counts" in table.credit
