import pytest

from tests.corpus_engine.readers.helpers import CASES, said


def test_a_blank_line_after_every_line_parts_no_paragraph():
    text = (CASES / "double-spaced.txt").read_text()
    assert said(text) == [(None, " ".join(text.split()))]


@pytest.mark.parametrize("gap", ["\n\n", "\n\n\n\n"])
def test_its_paragraphs_end_at_a_wider_gap_or_else_at_a_short_line(gap):
    paragraph = (CASES / "double-spaced.txt").read_text().strip() + "\n\nIt slept."
    assert said(gap.join([paragraph] * 3)) == [(None, " ".join(paragraph.split()))] * 3
