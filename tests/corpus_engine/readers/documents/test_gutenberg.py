from corpus_engine import read
from tests.corpus_engine.readers.helpers import said


def test_a_gutenberg_book_loses_its_licence_and_credits():
    book = (
        "Title: T\n\n*** START OF THE PROJECT GUTENBERG EBOOK T ***\n\nProduced by A and\nB.\n\n"
        "It was\ndark.\n\nThe end.\n\nEnd of Project Gutenberg's T\n\n*** END ***\nTerms"
    )
    assert [document.text for document in read(book.encode()).documents] == [
        "It was dark.",
        "The end.",
    ]


def test_gutenbergs_licence_goes_from_html_too():
    start, end = (
        f"\n\n*** {edge} OF THE PROJECT GUTENBERG EBOOK ***\n\n" for edge in ("START", "END")
    )
    page = f"<html><pre>Terms{start}</pre><p>The book.</p><pre>{end}Terms</pre>"
    assert said(page) == [(None, "The book.")]
