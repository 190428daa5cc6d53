import pytest

from tests.corpus_engine.readers.helpers import CASES


@pytest.mark.parametrize(
    ("name", "kind", "documents", "authors"),
    [
        ("irc.log", "irc", 3, {"mira": 2, "tom": 1}),
        ("line.txt", "line", 3, {"Mira": 2, "Tom": 1}),
        ("subtitles.srt", "subtitles", 2, {}),
        ("slack", "slack", 2, {"mira": 1, "tom": 1}),
        ("instagram.json", "messenger", 2, {"Mira": 2}),
        ("whatsapp-no-space.txt", "whatsapp", 3, {"Mira": 2, "Tom": 1}),
        ("speaker-key.json", "json", 3, {"AB": 2, "CD": 1}),
        ("double-spaced.txt", "prose", 1, {}),
    ],
)
def test_each_case_is_recognised(result, name, kind, documents, authors):
    found = result("inspect", CASES / name)
    assert (found["format"], found["documents"], found["authors"]) == (kind, documents, authors)


def test_an_unreadable_file_is_named_by_every_command(smarg, tmp_path):
    (tmp_path / "a.txt").write_text("hello there")
    (tmp_path / "b.json").write_text('[{"text"')
    assert "b.json is not valid JSON" in smarg("inspect", tmp_path)[1]
    status, _, errors = smarg("babble", tmp_path)
    assert (status, "b.json is not valid JSON" in errors) == (0, True)
