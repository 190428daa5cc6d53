import gzip
from html.parser import HTMLParser
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_engine import ReadOptions, UnreadableFileError, read

PIECES = [
    *("<p>", "</P>", "<b>", "</b >", "<br/>", "<a href=\"a>b\" c=d e = 'f>'>", "<!-- <p>no -->"),
    *("<?php no ?>", "<script>if (a<b) '</p>'</script>", "<STYLE media=x>p>b {}</STYLE>"),
    *("word", "é", " ", "\n", "a < b", ">", "&amp;", "&lt;p&gt;", "&nbsp;", "&#x1F600;", "R&D "),
]


def texts(markup, **options):
    reading = read(markup.encode(), options=ReadOptions(**options))
    return [document.text for document in reading.documents]


class Reference(HTMLParser):
    text = ""

    def handle_data(self, data):
        self.text += "" if self.cdata_elem else data


@given(st.lists(st.sampled_from(PIECES), max_size=30), st.integers(1, 60))
def test_the_text_is_what_the_standard_library_finds_wherever_a_block_ends(pieces, block):
    page, reference = f"<html>x{''.join(pieces)}</html>", Reference()
    reference.feed(page)
    with patch("corpus_engine.readers.documents.markup.BLOCK", block):
        found = texts(page)
    assert found == texts(page)
    assert "".join("".join(found).split()) == "".join(reference.text.split())


def test_cdata_is_html_in_a_feed_and_otherwise_just_text():
    items = ["<p>One <b>fish</b></p><p>Two &amp; three</p>", "a<b &amp; c>d"]
    feed = "".join(f"<item><![CDATA[{item}]]></item>" for item in items)
    assert texts(f"<rss>{feed}</rss>") == ["One fish", "Two & three", "a<b &amp; c>d"]


@pytest.mark.parametrize("opening", ["<a ", "<a b='", "<!--", "<script>", "<![CDATA[<p>"])
def test_markup_that_is_never_closed_costs_only_what_follows(opening):
    assert texts(f"<html><p>kept</p>{opening * 50_000}") == ["kept"]


def test_too_many_paragraphs_are_refused():
    page = gzip.compress(b"<html>" + b"<p>a" * 1_000_001, 1)
    with pytest.raises(UnreadableFileError, match="1,000,000 paragraphs"):
        read(page, options=ReadOptions(max_bytes=5_000_000))
